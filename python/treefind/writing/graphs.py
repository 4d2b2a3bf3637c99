"""Writes a graph in the format that the file's extension names."""

from __future__ import annotations

from collections.abc import Iterable

from treefind import _core
from treefind.graph import Graph
from treefind.reading.options import PathLike
from treefind.writing.files import writing


def write_graph(graph: Graph, path: PathLike | None, inputs: Iterable[PathLike] = ()) -> None:
    """Write `graph` to `path`, whole or not at all, or with `None` or `-` to standard output."""
    with writing(path, [*inputs, *(reading.file for reading in graph.readings)]) as file:
        _core.write_edge_list(graph.core, graph.name_set, file.write)
