"""The G(n, λ/n) that a graph is held against."""

from __future__ import annotations

import math

from treefind import _core
from treefind.errors import ParameterError
from treefind.model.graph import Graph
from treefind.model.requests import Settings
from treefind.nulls.census import Census
from treefind.nulls.er import tuning
from treefind.runtime.caching import cached_property
from treefind.stats import shapes

SMALL_GRAPH_EDGES = 100_000
"""Up to here, a shape is searched for even where no copy could be significant."""
NOWHERE = _core.Posterior([])

_PATH_STEPS = 30_000_000
_GIANT_PATH_STEPS = 2_000_000


class ErModel:
    """n and λ are as given, or else estimated from the graph as if nothing were planted."""

    def __init__(self, graph: Graph, settings: Settings) -> None:
        self.graph = graph.core
        self.seed = settings.seed
        self.by_paper = settings.method == "paper"
        self.known_degree = settings.mean_degree
        self.census = Census.of(graph)
        self.nodes, self.mean_degree = self.background(0)
        if self.known_degree is not None and self.known_degree > self.nodes:
            raise ParameterError(
                f"`mean_degree={self.known_degree:g}` is above the {self.nodes} nodes of the graph"
            )

    def background(self, planted: int) -> tuple[int, float]:
        """n and λ, if a tree of this size is planted."""
        if self.known_degree is None or self.census.complete:
            nodes, mean_degree = self.census.background(planted)
            return nodes, self.known_degree or mean_degree
        others = max(self.census.touched - planted, 0) / -math.expm1(-self.known_degree)
        return max(planted + round(min(others, 1e15)), 2), self.known_degree

    def ln_embeddings(self, size: int) -> float:
        """The log of the expected embeddings of a tree, which the likelihood ratio divides by."""
        if self.known_degree is None:
            return shapes.ln_embeddings_given_edges(self.nodes, self.census.edges, size)
        return shapes.ln_embeddings(self.nodes, self.known_degree, size)

    def edge_weight(self, planted: int) -> float:
        """The factor by which one more edge raises the likelihood ratio of a tree of this size."""
        nodes, mean_degree = self.background(planted)
        return nodes / (mean_degree * max(nodes - planted, 1))

    @cached_property
    def longest_path(self) -> tuple[_core.Embedding | None, bool]:
        """The longest path that was found, and whether it is proved the longest."""
        if self.mean_degree < tuning.PATHS_TELL_BELOW:
            return _core.longest_path(self.graph, _PATH_STEPS)
        is_even = self.census.chance_wedges.z(self.census.wedges) < -tuning.EVEN_DEVIATIONS
        may_show = is_even and self.mean_degree < tuning.LONG_PATHS_TELL_BELOW
        if self.census.edges <= SMALL_GRAPH_EDGES or may_show:
            return _core.longest_path(self.graph, _GIANT_PATH_STEPS)
        return None, False

    def trimmed(self, found: _core.Embedding, size: int | None, start: int = 0) -> _core.Embedding:
        if size is None:
            return found
        nodes = found.nodes[start : start + size]
        return _core.Embedding(self.graph, nodes, found.parents[: len(nodes)])
