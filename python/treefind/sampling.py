"""Graphs with a known plant: drawn from the paper's model, or made from the user's own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Unpack

from treefind import _core
from treefind.errors import ParameterError
from treefind.graph import Graph
from treefind.inputs import GraphLike, ReadOptions, as_graph
from treefind.parameters import check_seed, whole_number
from treefind.records import Result
from treefind.results import Edges, named_copy
from treefind.shapes import PLACEMENTS, Shape, one_shape
from treefind.threads import using_threads
from treefind.writing.exports import Located, Marks
from treefind.writing.tables import Table

MAX_SAMPLED_EDGES = 500_000_000


@dataclass(frozen=True)
class Truth(Result, Located):
    """What was planted. It iterates over the names of the nodes, root first."""

    shape: str | None
    size: int
    arity: int | None
    height: int | None
    nodes: tuple[str, ...] = field(repr=False)
    edges: Edges = field(repr=False)

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[str]:
        return iter(self.nodes)

    def table(self) -> Table:
        parents = {child: parent for parent, child in self.edges}
        return Table(["node", "parent"], [[node, parents.get(node)] for node in self.nodes])

    def marks(self) -> Marks:
        return {"in_copy": dict.fromkeys(self.nodes, True)}, self.edges


class Planted(NamedTuple):
    graph: Graph
    truth: Truth


def sample_planted(
    nodes: int,
    mean_degree: float,
    shape: str | None = None,
    *,
    size: int | None = None,
    arity: int | None = None,
    height: int | None = None,
    pattern: GraphLike | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Planted:
    """Draw G(nodes, mean_degree / nodes), and plant a shape on random nodes if one is given.

    Examples
    --------
    >>> graph, truth = sample_planted(nodes=1000, mean_degree=0.5, shape="tree", height=3)
    >>> graph.nodes, len(truth)
    (1000, 15)
    """
    nodes = whole_number("--nodes", nodes, 1, _core.MAX_NODES)
    if not 0 <= mean_degree <= nodes:
        raise ParameterError(f"--mean-degree must be from 0 to {nodes} nodes, not {mean_degree}")
    if nodes * mean_degree / 2 > MAX_SAMPLED_EDGES:
        raise ParameterError(
            f"that graph would have {nodes * mean_degree / 2:.3g} edges, and the limit is "
            f"{MAX_SAMPLED_EDGES}: lower --nodes or --mean-degree"
        )
    options = (shape, size, arity, height, pattern)
    with using_threads(threads):
        planted = None if all(option is None for option in options) else one_shape(*options)
        drawn = None if planted is None else planted.pattern()
        core, found = _core.sample_planted(nodes, mean_degree / nodes, drawn, check_seed(seed))
    return _with_truth(Graph.numbered(core), planted, found)


def plant(
    graph: GraphLike,
    shape: str | None = None,
    *,
    size: int | None = None,
    arity: int | None = None,
    height: int | None = None,
    pattern: GraphLike | None = None,
    placement: str = "uniform",
    seed: int = 0,
    threads: int | None = None,
    **options: Unpack[ReadOptions],
) -> Planted:
    """Join random nodes of `graph` into a copy of a shape.

    The nodes are drawn uniformly, or with `placement="degree"` in proportion to their degree.

    Examples
    --------
    >>> len(plant(Graph([], nodes=10), "path", size=4).truth)
    4
    """
    if placement not in PLACEMENTS:
        raise ParameterError(f"--placement must be uniform or degree, not {placement!r}")
    with using_threads(threads):
        planted = one_shape(shape, size, arity, height, pattern)
        drawn, host = planted.pattern(), as_graph(graph, **options)
        core, found = _core.plant(host.core, drawn, placement == "degree", check_seed(seed))
    return _with_truth(host.with_edges(core), planted, found)


def _with_truth(graph: Graph, shape: Shape | None, found: _core.Found) -> Planted:
    if shape is None:
        return Planted(graph, Truth(None, 0, None, None, (), ()))
    copy = named_copy(graph, found)
    return Planted(graph, Truth(shape.kind, found.size, shape.arity, shape.height, *copy))
