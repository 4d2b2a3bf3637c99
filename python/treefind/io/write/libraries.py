"""Hands a graph, and what was found in it, to igraph, networkx and pandas."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import Any

from treefind.errors import ParameterError
from treefind.model.graph import Graph
from treefind.results.base import Located, Result
from treefind.results.scans import Scan


def _optional(library: str) -> Any:
    try:
        return import_module(library)
    except ModuleNotFoundError:
        raise ModuleNotFoundError(f"this needs {library}: pip install {library}") from None


@dataclass(frozen=True)
class Marked:
    """A graph with attributes: for each, a value for every node, or a mark on some edges.

    If `directed`, an edge that leads both ways is two.
    """

    graph: Graph
    node_values: dict[str, list[Any]] = field(default_factory=dict)
    edge_marks: dict[str, Iterable[tuple[str, str]]] = field(default_factory=dict)
    directed: bool = False

    @staticmethod
    def of(shown: Graph | Located, graph: Graph | None = None) -> Marked:
        """Nodes that a result does not name get probability 0, and else False."""
        if isinstance(shown, Graph):
            return Marked(shown)
        values, planted = shown.marks()
        graph = graph or getattr(shown, "network", None)
        planted = list(planted)
        named = {name for by_node in values.values() for name in by_node}
        graph = graph or Graph(planted, nodes=named)
        if None in graph.numbers(named):
            raise ParameterError("the graph lacks nodes of this result: pass the one it came from")
        names = graph.names()
        columns = {}
        for attribute, by_node in values.items():
            default = {"probability": 0.0, "finding": 0}.get(attribute, False)
            columns[attribute] = [by_node.get(name, default) for name in names]
        return Marked(graph, columns, {"planted": planted})

    @cached_property
    def pairs(self) -> Any:
        import numpy as np

        if not self.directed:
            return self.graph.edge_array()
        rows = self.graph.edge_rows()
        return np.unique(rows[rows[:, 0] != rows[:, 1]], axis=0)

    def edge_values(self) -> dict[str, list[bool]]:
        """For each mark and each layer, whether each edge has it."""
        import numpy as np

        graph = self.graph
        marked: dict[str, Any] = {
            name: np.array(graph.numbers(end for pair in pairs for end in pair), np.int64)
            for name, pairs in self.edge_marks.items()
        }
        if graph.is_multilayer:
            layers = enumerate(graph.layers, 1)
            marked |= {f"layer{number}": layer.edge_array() for number, layer in layers}

        def keys(pairs: Any) -> Any:
            return np.sort(pairs.reshape(-1, 2), axis=1) @ np.array([graph.nodes, 1])

        every = keys(self.pairs)
        return {name: np.isin(every, keys(pairs)).tolist() for name, pairs in marked.items()}

    def to_igraph(self) -> Any:
        import igraph

        return igraph.Graph(
            n=self.graph.nodes,
            edges=zip(*self.pairs.T.tolist(), strict=True),
            directed=self.directed,
            vertex_attrs={"name": self.graph.names(), **self.node_values},
            edge_attrs=self.edge_values(),
        )

    def to_networkx(self) -> Any:
        graph = _optional("networkx").Graph()
        nodes, edges = self.records()
        graph.add_nodes_from((node.pop("id"), node) for node in nodes)
        graph.add_edges_from((edge.pop("source"), edge.pop("target"), edge) for edge in edges)
        return graph

    def records(self) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        """The nodes and the edges as dicts, as in node-link JSON."""
        nodes = {"id": self.graph.names(), **self.node_values}
        edges = {**_ends(self.graph, self.pairs), **self.edge_values()}
        return _rows(nodes), _rows(edges)


def to_pandas(shown: Graph | Result | Scan) -> Any:
    if isinstance(shown, Graph):
        return _edge_frame(shown)
    columns, rows = shown.table()
    return _optional("pandas").DataFrame(rows, columns=columns)


def _edge_frame(graph: Graph) -> Any:
    """With layers, an edge has a row for each layer that it is in."""
    pandas = _optional("pandas")
    if not graph.is_multilayer:
        return pandas.DataFrame(_ends(graph, graph.edge_array()))
    layers = zip(graph.layer_names, graph.layers, strict=True)
    frames = [_edge_frame(layer).assign(layer=name) for name, layer in layers]
    return pandas.concat(frames, ignore_index=True)


def _ends(graph: Graph, pairs: Any) -> dict[str, Any]:
    import numpy as np

    sources, targets = np.array(graph.names(), object)[pairs.T]
    return {"source": sources, "target": targets}


def _rows(columns: dict[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
