"""From the tests that detected something to findings: one for each structure."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from treefind import _core
from treefind.model.graph import Graph
from treefind.model.shapes import Shape
from treefind.nulls.protocol import Evidence, NullMaker
from treefind.results.trees import Finding, Hop
from treefind.results.verdicts import ShapeTest
from treefind.trees.trials import Trial, strength

# Two plants may cross at a node or two, while another view of one plant shares far more.
_SHARED_BY_CHANCE = 0.1


class Discovery(NamedTuple):
    """One test of a trial."""

    trial: Trial
    place: int

    @property
    def shape(self) -> Shape:
        return self.trial.request.shapes[self.place]

    @property
    def test(self) -> ShapeTest:
        return self.trial.tests[self.place]

    @property
    def evidence(self) -> Evidence:
        return self.trial.evidence[self.place]

    def finding(self) -> Finding:
        test = self.test
        return Finding(test.shape, test.p_value or 0.0, test.size, test.nodes, self._hops())

    def _hops(self) -> tuple[Hop, ...]:
        """Under a null that tells no edges apart, they share the evidence equally."""
        edges, evidence = self.test.edges, self.evidence
        if evidence.explain is None:
            return tuple(
                Hop(*edge, strength(evidence) / len(edges), (evidence.note,)) for edge in edges
            )
        return tuple(
            Hop(*edge, sum(term[1] for term in terms), tuple(term[2] for term in terms if term[2]))
            for edge, terms in zip(edges, evidence.explain(), strict=True)
        )


def discoveries(trial: Trial, make_null: NullMaker | None) -> Iterator[Discovery]:
    """Each structure once, by the test that explains it best.

    With `make_null`, the edges of each are taken out and all tests run again, so that no plant
    hides another. A test that points at no copy counts only as the first.
    """
    taken: set[str] = set()
    may_hold_star = True

    def telling_nodes(one: Discovery) -> tuple[str, ...]:
        """Once a large star is out, its leaves may well be in other plants too."""
        return one.test.nodes[: 1 if make_null and one.shape.kind == "star" else None]

    def is_new(one: Discovery) -> bool:
        if one.shape.kind == "star" and not may_hold_star:
            return False
        nodes = telling_nodes(one)
        by_chance = _SHARED_BY_CHANCE * len(nodes) if make_null else min(len(nodes), 1)
        return bool(one.test.detected) and (not taken or len(taken & {*nodes}) < by_chance)

    while found := next(filter(is_new, (Discovery(trial, at) for at in trial.by_strength())), None):
        yield found
        if (copy := found.evidence.found) is None:
            return
        taken.update(telling_nodes(found))
        # A star that shows once a tree is out is then a server whose peers have lost edges to it.
        if getattr(trial.null, "compares_hubs", False):
            may_hold_star &= any(test.shape == "star" and test.detected for test in trial.tests)
        if make_null is not None:
            graph = trial.graph
            rest = graph.with_edges(
                _without_edges_among(graph, copy.nodes)
                if found.evidence.spans_overlay
                else _core.without_copy(graph.core, copy, with_rows=True)
            )
            trial = Trial(rest, trial.request, make_null(rest, trial.request.settings))


def _without_edges_among(graph: Graph, nodes: list[int]) -> _core.Graph:
    """What a spanning tree leaves of an overlay would still outweigh a smaller plant."""
    import numpy as np

    edges = graph.core.edges()
    is_among = np.isin(edges, nodes).all(axis=1)
    if (table := graph.core.table) is None:
        return _core.Graph(graph.nodes, edges[~is_among])
    return table.without(edges[is_among].ravel().tolist()).graph(graph.nodes)
