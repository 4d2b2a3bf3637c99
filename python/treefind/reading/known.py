"""The groups that the user knows for some nodes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from treefind.errors import InputError
from treefind.graph import Graph
from treefind.names import names_of
from treefind.reading.cells import MISSING
from treefind.reading.keyed import read_keyed
from treefind.reading.options import ReadOptions
from treefind.reading.source import is_file, opened
from treefind.text import folded, some


def read_known(given: Any, graph: Graph, options: ReadOptions) -> dict[int, int | str]:
    """The label of each listed node, by its number. Labels that differ only in case are one."""
    if is_file(given):
        with opened(given, options.get("encoding")) as source:
            table = read_keyed(source, graph, options, "known groups")
            if max(table.cells.widths(), default=0) < 2:
                raise InputError("needs two columns: a node's name, and then its group")
            is_last = table.key + 1 == max(table.cells.widths())
            labels = table.cells.column(table.key + (-1 if is_last else 1))
            return _by_number(table.names(), labels, graph)
    if not isinstance(given, Mapping) and not hasattr(given, "items"):
        raise InputError("--known must be a file, or a dict from names to groups")
    pairs = [pair for pair in given.items() if pair[1] is not None and pair[1] == pair[1]]
    return _by_number(
        names_of([pair[0] for pair in pairs]), [str(pair[1]) for pair in pairs], graph
    )


def _by_number(names: list[str], labels: list[str], graph: Graph) -> dict[int, int | str]:
    numbers = graph.numbers(names)
    if strangers := [name for name, number in zip(names, numbers, strict=True) if number is None]:
        raise InputError(
            f"--known names {some(strangers)}, which the network lacks: write the names as the "
            "edges have them, or add those nodes with --node-list"
        )
    spellings: dict[str, str] = {}
    known: dict[int, str] = {}
    for name, number, label in zip(names, numbers, labels, strict=True):
        if number is not None and label.lower() not in MISSING:
            key = folded(label).removesuffix(".0")
            spellings[key] = min(spellings.get(key, label), label)
            if known.setdefault(number, key) != key:
                raise InputError(f"--known gives {name!r} two groups: keep one")
    if not known:
        raise InputError("--known gives no node a group")
    are_numbers = all(
        key.removeprefix("-").isdecimal() and key == str(int(key)) for key in spellings
    )
    return {node: int(key) if are_numbers else spellings[key] for node, key in known.items()}
