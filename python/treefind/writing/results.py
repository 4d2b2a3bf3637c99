"""Writes a result in the format that the file's extension names."""

from __future__ import annotations

import json

from treefind.graph import Graph
from treefind.reading.options import PathLike
from treefind.writing.exports import Located
from treefind.writing.files import output_format, write_lines
from treefind.writing.graphs import write_graph, write_marked


def write_result(result: Located, path: PathLike, graph: Graph | None = None) -> None:
    """GraphML and GML hold the whole graph with attributes, and an edge list the copy alone."""
    graph = graph or getattr(result, "network", None)
    inputs = [reading.file for reading in graph.readings] if graph else []
    match output_format(path):
        case "graphml" | "gml":
            write_marked(result.marked(graph), path)
        case "edgelist":
            write_graph(Graph(result.marks()[1]), path, inputs)
        case "json":
            write_lines([json.dumps(result.to_dict(), allow_nan=False)], path, inputs)
        case kind:
            write_lines(result.table().lines(kind or "tsv"), path, inputs)
