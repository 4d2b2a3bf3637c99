"""Is something hidden in a graph, and which nodes?"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Unpack

from treefind.baselines import BaselineLike, as_past
from treefind.community_options import PAPERS_METHODS, SearchOptions, each, split, wants_communities
from treefind.errors import ParameterError
from treefind.executors import ExecutorLike, using_executor
from treefind.graph import Graph
from treefind.inputs import GraphLike, as_graph, as_network
from treefind.nulls import Choice, Evidence, Location, Null, Settings, pick_null
from treefind.parameters import check_alpha
from treefind.results import Detection, Reconstruction, Row, ShapeTest, named_copy
from treefind.shapes import CONNECTED, Shape, requested_shapes
from treefind.threads import using_threads

if TYPE_CHECKING:
    from treefind.communities.inquiry import Inquiry
    from treefind.community_results import Communities
    from treefind.decorated.search import Search


def detect(
    graph: GraphLike,
    shape: str | Iterable[str] | None = None,
    *,
    size: int | None = None,
    arity: int | None = None,
    height: int | None = None,
    pattern: GraphLike | None = None,
    null: str = "auto",
    baseline: BaselineLike | None = None,
    mean_degree: float | Iterable[float] | None = None,
    alpha: float = 0.01,
    method: str = "auto",
    seed: int = 0,
    threads: int | None = None,
    executor: ExecutorLike | None = None,
    **options: Unpack[SearchOptions],
) -> Detection:
    """Test for a path, a star, a binary or ternary tree and any large tree, or for those named.

    `alpha` bounds the chance of any false alarm: each p-value is adjusted for all that was tried.
    A `baseline` is an earlier graph of the same nodes to compare with, or a list, the oldest first.
    With layers or `shape="communities"` it tests for groups instead. That needs no parameter,
    unless the `method` is "cycles" or "walks": these take `epsilon` for each layer, and `mu`.

    Examples
    --------
    >>> from treefind import sample_planted
    >>> graph, _ = sample_planted(nodes=10_000, mean_degree=0.5, shape="path", size=30)
    >>> report = detect(graph)
    >>> report.null, [test.shape for test in report.tests if test.detected]
    ('er', ['path'])
    """
    sizes = size, arity, height, pattern
    with using_threads(threads), using_executor(executor):
        trial = _trial(
            graph, shape, sizes, null, baseline, mean_degree, alpha, method, seed, options
        )
        detection = trial.detection
    locate = using_threads(threads)(partial(trial.reconstruction, True))
    return replace(detection, _locate=locate) if detection.detected else detection


def reconstruct(
    graph: GraphLike,
    shape: str | Iterable[str] | None = None,
    *,
    size: int | None = None,
    arity: int | None = None,
    height: int | None = None,
    pattern: GraphLike | None = None,
    null: str = "auto",
    baseline: BaselineLike | None = None,
    mean_degree: float | Iterable[float] | None = None,
    alpha: float = 0.01,
    method: str = "auto",
    assume_present: bool = False,
    seed: int = 0,
    threads: int | None = None,
    executor: ExecutorLike | None = None,
    **options: Unpack[SearchOptions],
) -> Reconstruction | Communities:
    """List the nodes of the strongest finding of `detect`, each with its probability.

    Without a finding it lists none, unless `assume_present`. With a `size` it lists that many.
    For communities it lists every node with its group. It chooses their number unless `groups`
    gives it, and `known` fixes the groups of some nodes.

    Examples
    --------
    >>> from treefind import overlap, sample_planted
    >>> graph, truth = sample_planted(nodes=10_000, mean_degree=0.5, shape="path", size=60)
    >>> found = reconstruct(graph)
    >>> found.shape, overlap(found, truth) > 0.9
    ('path', True)
    """
    sizes = size, arity, height, pattern
    with using_threads(threads), using_executor(executor):
        trial = _trial(
            graph, shape, sizes, null, baseline, mean_degree, alpha, method, seed, options
        )
        return trial.reconstruction(assume_present)


def _trial(
    graph: GraphLike,
    shape: str | Iterable[str] | None,
    sizes: tuple[int | None, int | None, int | None, GraphLike | None],
    null: str,
    baseline: BaselineLike | None,
    mean_degree: float | Iterable[float] | None,
    alpha: float,
    method: str,
    seed: int,
    options: SearchOptions,
) -> Trial | Search | Inquiry:
    """The search for trees or for communities, whichever is asked for."""
    reading, own = split(options)
    network, degrees = as_network(graph, **reading), each(mean_degree)
    kinds = [shape] if isinstance(shape, str) else list(shape or ())
    past = as_past(baseline, network, seed, reading)
    if wants_communities(network, kinds, sizes, method, own):
        if past is not None:
            raise ParameterError("--baseline is for trees: communities are sought without one")
        if method in PAPERS_METHODS:
            from treefind.decorated.search import Search

            return Search.of(network, method, degrees, null, alpha, seed, own)
        from treefind.communities.inquiry import Inquiry

        return Inquiry.of(network, method, null, alpha, seed, own, reading)
    if len(degrees) > 1:
        raise ParameterError("trees are sought in one graph: give --mean-degree once")
    settings = Settings(seed, degrees[0] if degrees else None, method, past)
    return Trial.run(as_graph(network), requested_shapes(kinds, *sizes), null, alpha, settings)


@dataclass(frozen=True)
class Trial:
    """The tests of some shapes under one null."""

    graph: Graph
    null: Null
    shapes: tuple[Shape, ...]
    evidence: tuple[Evidence, ...]
    detection: Detection

    @staticmethod
    def run(
        graph: Graph, shapes: tuple[Shape, ...], name: str, alpha: float, settings: Settings
    ) -> Trial:
        check_alpha(alpha)
        if too_large := [shape for shape in shapes if (shape.size or 0) > graph.nodes]:
            if len(too_large) == len(shapes):
                raise ParameterError(
                    f"a shape of {shapes[0].size} nodes does not fit in a graph of {graph.nodes}: "
                    "ask for a smaller one"
                )
            shapes = tuple(shape for shape in shapes if shape not in too_large)
        return Trial.under(*pick_null(graph, name, settings), graph, shapes, alpha, settings.seed)

    @staticmethod
    def under(
        null: Null, choice: Choice, graph: Graph, shapes: tuple[Shape, ...], alpha: float, seed: int
    ) -> Trial:
        evidence = tuple(null.test(shape) for shape in shapes)
        if all(shape.kind != CONNECTED.kind for shape in shapes):
            evidence = tuple(map(partial(_or_any_large_tree, null), shapes, evidence))
        tried = sum(own.ln_p is not None for own in evidence)
        pairs = zip(shapes, evidence, strict=True)
        tests = tuple(_judged(graph, shape, own, tried, alpha) for shape, own in pairs)
        findings = [place for place, test in enumerate(tests) if test.detected]
        p_values = [test.p_value for test in tests if test.p_value is not None]
        detection = Detection(
            graph=graph.summary,
            network=graph,
            null=choice.name,
            null_reason=choice.reason,
            alpha=alpha,
            seed=seed,
            detected=bool(findings) if p_values else None,
            p_value=min(p_values, default=None),
            strongest=_strongest(evidence, findings),
            tests=tests,
        )
        return Trial(graph, null, shapes, evidence, detection)

    def reconstruction(self, assume_present: bool) -> Reconstruction:
        detection = self.detection
        place = detection.strongest
        if place is None and assume_present:
            place = _strongest(self.evidence, range(len(self.shapes)))
        kinds = {shape.kind for shape in self.shapes}
        nothing = Reconstruction(
            shape=kinds.pop() if len(kinds) == 1 else None,
            detected=detection.detected,
            p_value=detection.p_value,
            null=detection.null,
            null_reason=detection.null_reason,
            size=0,
            arity=None,
            height=None,
            exact=False,
            note=_why_nothing(detection),
            nodes=(),
            network=self.graph,
        )
        if place is None:
            return nothing
        shape, test = self.shapes[place], detection.tests[place]
        location = self.null.locate(shape, self.evidence[place])
        size = shape.size or location.size or round(location.posterior.expected_size)
        return replace(
            nothing,
            shape=shape.kind,
            detected=test.detected,
            p_value=test.p_value,
            size=size,
            arity=shape.arity,
            height=shape.sized(size).height,
            exact=location.posterior.exact,
            note=location.note,
            nodes=_rows(self.graph, location, size),
            copy=named_copy(self.graph, location.found)[1],
        )


def _or_any_large_tree(null: Null, shape: Shape, own: Evidence) -> Evidence:
    """A shape that has no test of its own here may still be large enough to show as any tree."""
    falls_short = own.found is not None and own.found.size < (shape.size or 0)
    if own.ln_p is not None or falls_short or (general := null.test(CONNECTED)).ln_p is None:
        return own
    note = f"{own.note}; tried as any large tree instead: {general.note}"
    return replace(general, found=own.found, note=note, conclusive=False)


def _judged(graph: Graph, shape: Shape, evidence: Evidence, tried: int, alpha: float) -> ShapeTest:
    ln_p = None if evidence.ln_p is None else min(evidence.ln_p + math.log(tried), 0.0)
    note = evidence.note
    if ln_p is not None and ln_p > math.log(alpha) and not evidence.conclusive:
        ln_p, note = None, f"undecided: {note}"
    found = shape.sized(evidence.found.size if evidence.found else None)
    nodes, edges = named_copy(graph, evidence.found)
    return ShapeTest(
        shape=shape.kind,
        detected=None if ln_p is None else ln_p <= math.log(alpha),
        p_value=None if ln_p is None else max(math.exp(ln_p), sys.float_info.min),
        ln_p_value=None if ln_p is None else max(ln_p, -sys.float_info.max),
        size=found.size,
        arity=found.arity,
        height=found.height,
        nodes=nodes,
        edges=edges,
        note=note,
    )


def _strongest(evidence: tuple[Evidence, ...], places: Iterable[int]) -> int | None:
    def strength(place: int) -> float:
        own = evidence[place]
        if own.ln_p is None:
            return -math.inf
        return -own.ln_p if own.strength is None else own.strength

    return max(places, key=strength, default=None)


def _why_nothing(detection: Detection) -> str:
    if detection.p_value is None:
        reasons = "; ".join(f"{test.label}: {test.note}" for test in detection.tests)
        return f"nothing could be tested ({reasons})"
    return f"nothing is detected at level {detection.alpha:g} (p = {detection.p_value:.2g})"


def _rows(graph: Graph, location: Location, size: int) -> tuple[Row, ...]:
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
        Row(name, probability, node in parent_of, None if parent == name else parent)
        for (node, probability), name, parent in zip(
            ranked.items(), graph.names(ranked), above, strict=True
        )
    )
