"""What the degrees of a graph say about the G(n, λ/n) behind it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from treefind import _core
from treefind.model.graph import Graph
from treefind.runtime.caching import cached_property
from treefind.stats import large_trees
from treefind.stats.roots import first
from treefind.stats.shapes import pairs

# Between whole numbers that a light tail fills one by one, so wide a gap is no chance.
_HUB_GAP = 1.5


@dataclass(frozen=True)
class DegreeCounts:
    """`counts` has the nodes of each degree, with those of degree 0 only if `complete`."""

    counts: list[int]
    complete: bool

    @cached_property
    def degrees(self) -> list[tuple[int, int]]:
        """Each degree above 0 that occurs, in ascending order, with its number of nodes."""
        return [(degree, count) for degree, count in enumerate(self.counts) if degree and count]

    @cached_property
    def touched(self) -> int:
        return sum(count for _, count in self.degrees)

    @cached_property
    def edges(self) -> int:
        return sum(degree * count for degree, count in self.degrees) // 2

    @cached_property
    def wedges(self) -> int:
        return sum(pairs(degree) * count for degree, count in self.degrees)

    @property
    def max_degree(self) -> int:
        return self.degrees[-1][0] if self.degrees else 0

    @cached_property
    def hubs(self) -> list[int]:
        """The degrees that stand apart from all lower ones, as those of planted stars do."""
        above_mean = [
            degree for degree, _ in self.degrees if (degree + 1) * self.touched > 2 * self.edges
        ]
        gaps = [low for low, high in pairwise(above_mean) if high >= _HUB_GAP * low + 2]
        lowest = min(gaps, default=self.max_degree)
        return [degree for degree, count in self.degrees if degree > lowest for _ in range(count)]

    def background(self, planted: int = 0) -> tuple[int, float]:
        """The n and λ of the graph without a planted tree of this size."""
        nodes = self.touched + self.counts[0]
        if not self.complete:
            nodes = round(large_trees.nodes_behind(self.touched, self.edges, planted))
        nodes = max(nodes, 2)
        return nodes, 2 * max(self.edges - max(planted - 1, 0), 0.5) / (nodes - 1)

    @cached_property
    def chance_wedges(self) -> large_trees.Wedges:
        """How the wedges are distributed without a plant."""
        if self.complete:
            return large_trees.wedges_given_nodes(self.background()[0], self.edges)
        return large_trees.wedges_given_touched(self.touched, self.edges)

    def wedges_with(self, planted: int, wedges_per_node: float, nodes: int) -> float:
        """The expected wedges with a tree planted among `nodes`. A path has one for each node."""
        shift = 2 * self.edges**2 * (1 / nodes - 1 / self._nodes)
        return self.chance_wedges.mean + shift + planted * (wedges_per_node - 2 * planted / nodes)

    def planted_size(self, wedges_per_node: float) -> int:
        """The size of the tree that would account for the wedges, up to a quarter of the nodes."""

        def is_enough(size: int) -> bool:
            return self.wedges_with(size, wedges_per_node, self.background(size)[0]) >= self.wedges

        most = max(self.touched // 4, 2)
        return first(is_enough, 2, most) or most

    @cached_property
    def _nodes(self) -> int:
        return self.background()[0]


@dataclass(frozen=True)
class Census(DegreeCounts):
    """The degrees of a graph, and on demand its components and short cycles."""

    graph: _core.Graph

    @staticmethod
    def of(graph: Graph) -> Census:
        return Census(_core.degree_counts(graph.core), graph.lists_isolated, graph.core)

    @cached_property
    def profile(self) -> _core.Profile:
        return _core.Profile(self.graph)

    @cached_property
    def long_path(self) -> _core.Embedding:
        """One that is quickly found."""
        return _core.longest_path(self.graph, 0)[0]
