"""What `detect` and `reconstruct` do for trees: the verdict, and the nodes of what is found."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from treefind.errors import ParameterError
from treefind.model.graph import Graph
from treefind.model.requests import TreeRequest
from treefind.model.text import counted
from treefind.nulls.history.model import Past
from treefind.nulls.protocol import Location, Null, NullMaker
from treefind.nulls.registry import pick_null
from treefind.results.detection import Detection
from treefind.results.trees import Copy, Finding, Reconstruction, Row, named_copy
from treefind.results.verdicts import Choice, why_nothing
from treefind.runtime.caching import cached_property
from treefind.runtime.progress import progress
from treefind.trees.findings import Discovery, discoveries
from treefind.trees.trials import Trial

_SPANS = "this tree spans the pattern, whose cycles are not sought"


class TreeMethod:
    """With `make_null`, the tests run again on what each finding leaves of the graph."""

    def __init__(
        self,
        graph: Graph,
        request: TreeRequest,
        null: Null,
        choice: Choice,
        make_null: NullMaker | None = None,
    ) -> None:
        self._graph, self._request, self._choice = graph, request, choice
        self._trial, self._make_null = Trial(graph, request, null), make_null

    @staticmethod
    def of(graph: Graph, request: TreeRequest, past: Past | None) -> TreeMethod:
        """Under the null that is asked for, and for the shapes that fit in the graph."""
        fitting = tuple(shape for shape in request.shapes if (shape.size or 0) <= graph.nodes)
        if not fitting:
            raise ParameterError(
                f"a shape of {request.shapes[0].size} nodes does not fit in a graph of "
                f"{graph.nodes}: ask for a smaller one"
            )
        make_null, choice = pick_null(graph, request, past)
        null = make_null(graph, request.settings)
        return TreeMethod(graph, replace(request, shapes=fitting), null, choice, make_null)

    def test(self) -> Detection:
        return self._verdict([(one.place, one.finding()) for one in self._discoveries])

    def locate(self, assume_present: bool) -> Reconstruction:
        is_sized = any(shape.size for shape in self._request.shapes)
        listed = self._discoveries[: 1 if is_sized else None]
        if not listed and assume_present:
            listed = [Discovery(self._trial, self._trial.by_strength()[0])]
        if not listed:
            return self._nothing()
        with progress("Weighing the nodes"):
            locations = [one.trial.null.locate(one.shape, one.evidence) for one in listed]
        rows = [
            _rows(self._graph, location, one.shape.size, number)
            for number, (one, location) in enumerate(zip(listed, locations, strict=True), 1)
        ]
        shape, test, location, size = listed[0].shape, listed[0].test, locations[0], len(rows[0])
        notes = [location.note, _others(len(listed) - 1), _difference(listed, rows)]
        return Reconstruction(
            null=self._choice.name,
            null_reason=self._choice.reason,
            network=self._graph,
            shape=shape.kind,
            detected=test.detected,
            p_value=test.p_value,
            size=size,
            arity=shape.arity,
            height=shape.sized(size).height,
            exact=all(location.posterior.exact for location in locations),
            note="; ".join(filter(None, notes)),
            nodes=tuple(row for each in rows for row in each),
            copies=tuple(
                Copy(one.shape.kind, one.shape.arity, named_copy(self._graph, at.found)[1])
                for one, at in zip(listed, locations, strict=True)
            ),
        )

    @cached_property
    def _discoveries(self) -> list[Discovery]:
        return list(islice(discoveries(self._trial, self._make_null), self._request.max_findings))

    def _verdict(self, findings: list[tuple[int, Finding]]) -> Detection:
        alpha, seed, tests = self._request.alpha, self._request.settings.seed, self._trial.tests
        if (drawn := self._request.pattern) and drawn.nodes <= min(drawn.edges, self._graph.nodes):
            tests = [replace(tests[0], note=f"{tests[0].note}; {_SPANS}"), *tests[1:]]
        detection = Detection.of(self._graph, self._choice, alpha, seed, tests, dict(findings[:1]))
        if not findings and self._trial.is_in_doubt:
            return replace(detection, detected=None, p_value=None)
        return replace(detection, findings=tuple(finding for _, finding in findings))

    def _nothing(self) -> Reconstruction:
        """The answer if there is no finding."""
        detection, kinds = self._verdict([]), {shape.kind for shape in self._request.shapes}
        telling = (test for test in detection.tests if test.status is detection.status)
        obstacles = "; ".join(f"{test.label}: {test.note}" for test in telling)
        return Reconstruction(
            shape=kinds.pop() if len(kinds) == 1 else None,
            detected=detection.detected,
            p_value=detection.p_value,
            null=detection.null,
            null_reason=detection.null_reason,
            size=0,
            arity=None,
            height=None,
            exact=False,
            note=why_nothing(detection.p_value, detection.alpha, obstacles, detection.status),
            nodes=(),
            network=self._graph,
        )


def _others(count: int) -> str:
    return f"the nodes of {counted(count, 'further finding')} follow" if count else ""


def _difference(listed: list[Discovery], rows: list[tuple[Row, ...]]) -> str:
    """Why the nodes are not quite those that `detect` shows, if they are not."""
    pairs = zip(listed, rows, strict=True)
    shown = [
        ({*one.test.nodes}, {row.node for row in each}) for one, each in pairs if one.test.nodes
    ]
    added, left_out = sum(len(b - a) for a, b in shown), sum(len(a - b) for a, b in shown)
    if not (listed[0].test.detected and (added or left_out)):
        return ""
    return (
        f"detect shows one copy, and this list goes by all the likely ones: it adds "
        f"{counted(added, 'node')} and leaves out {left_out:,}"
    )


def _rows(graph: Graph, location: Location, size: int | None, finding: int) -> tuple[Row, ...]:
    size = size or location.size or round(location.posterior.expected_size)
    copy = location.found.nodes if location.found else []
    parents = location.found.parents if location.found else []
    parent_of = {node: copy[parent] for node, parent in zip(copy, parents, strict=True)}
    if location.chosen is None:
        ranked = dict(location.posterior.top(size))
    else:
        pairs = zip(location.chosen, location.posterior.of(location.chosen), strict=True)
        ranked = dict(sorted(pairs, key=lambda pair: -pair[1]))
    # Asked for more nodes than have any chance, fill up with those that have none.
    for candidates in (copy, range(graph.nodes)):
        unlisted = (node for node in candidates if node not in ranked)
        ranked |= dict.fromkeys(list(islice(unlisted, size - len(ranked))), 0.0)
    above = graph.names(parent_of.get(node, node) for node in ranked)
    return tuple(
        Row(name, probability, node in parent_of, None if parent == name else parent, finding)
        for (node, probability), name, parent in zip(
            ranked.items(), graph.names(ranked), above, strict=True
        )
    )
