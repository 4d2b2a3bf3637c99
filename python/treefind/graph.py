"""A simple undirected graph with named nodes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from treefind import _core


class Graph:
    """A simple undirected graph. `core` holds the edges, between nodes numbered from 0."""

    def __init__(self, edges: Any, nodes: int | None = None) -> None:
        import numpy as np

        pairs = np.ascontiguousarray(edges, dtype=np.uint32).reshape(-1, 2)
        self.core = _core.Graph(nodes or int(pairs.max()) + 1, pairs)

    @classmethod
    def numbered(cls, core: _core.Graph) -> Graph:
        """The graph whose nodes are named by their numbers."""
        graph = cls.__new__(cls)
        graph.core = core
        return graph

    def with_edges(self, core: _core.Graph) -> Graph:
        """The same nodes, with the edges of `core`."""
        return Graph.numbered(core)

    @property
    def nodes(self) -> int:
        return self.core.node_count

    @property
    def edges(self) -> int:
        return self.core.edge_count

    @property
    def lists_isolated(self) -> bool:
        """Whether `nodes` is known to count the nodes without an edge, as a bare list does not."""
        return True

    def names(self, numbers: Iterable[int]) -> list[str]:
        return [str(number) for number in numbers]
