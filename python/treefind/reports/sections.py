"""What all reports say: how the input was read, and what it was compared with."""

from __future__ import annotations

from collections.abc import Iterable

from treefind.description import reading_rows
from treefind.graph import Graph, Reading
from treefind.multilayer import Multilayer
from treefind.reports.page import Html, facts, paragraphs
from treefind.text import counted

READING = "How the input was read"
NULL = "What it was compared with"
_NULLS = {
    "er": "a random graph, in which any two nodes are equally likely to be joined",
    "fitted": "a model fitted to this network, so that its hubs and habits count as normal",
    "history": "the network's own past, so that what it has done before counts as normal",
}


def null_section(null: str, reason: str) -> Html:
    return paragraphs(f"The null is “{null}”: {_NULLS[null]}.", f"Why: {reason}.")


def file_rows(readings: Iterable[Reading]) -> list[tuple[str, str]]:
    return [row for reading in readings for row in reading_rows(reading)]


def reading_section(graph: Graph) -> Html:
    loops, repeats = counted(graph.loops_dropped, "loop"), counted(graph.repeats_dropped, "repeat")
    lines = [
        *file_rows(graph.readings),
        ("Nodes", f"{graph.nodes:,}"),
        ("Edges", f"{graph.edges:,}, undirected and unweighted"),
        ("Dropped", f"{loops}, {repeats}"),
    ]
    if isinstance(graph, Multilayer):
        layers = zip(graph.layer_names, graph.layers, strict=True)
        lines += [("Layer", f"{name}: {counted(layer.edges, 'edge')}") for name, layer in layers]
        lines += [("Covariates", counted(graph.features, "feature"))] * (graph.features > 0)
    return facts(lines + [("Note", note) for note in graph.notes])
