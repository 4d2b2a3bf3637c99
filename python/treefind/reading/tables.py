"""Reads edge tables: settles their layout from a sample, and has the core stream the rest."""

from __future__ import annotations

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

from treefind.errors import InputError
from treefind.graph import Graph, Reading
from treefind.reading.cells import column, filled, is_count, is_number
from treefind.reading.columns import Columns, choose_columns
from treefind.reading.headers import Table, find_table
from treefind.reading.options import ReadOptions, comment_marks, given_delimiter
from treefind.reading.part import DIRECTIONS, TWO_SIDES, Part, ignored_columns
from treefind.reading.separators import separator_name
from treefind.reading.source import Row, Source
from treefind.text import counted


@dataclass(frozen=True)
class Layout:
    """What the core needs in order to stream a table. Its fields are explained there."""

    columns: Columns
    delimiter: str | None = None
    comments: list[str] = field(default_factory=list)
    skip: int = 0
    repeated_header: list[str] | None = None
    width: int | None = None
    many_targets: bool = False
    two_sides: bool = False
    keys: list[str] = field(default_factory=list)


def read_table(source: Source, options: ReadOptions) -> Part:
    table = find_table(source.head, options)
    header, rows = table.header, table.rows
    is_picked = options.get("source") is not None and options.get("target") is not None
    is_numbered = all(is_count(str(options.get(end))) for end in ("source", "target"))
    if not is_picked:
        _refuse_other_shapes(table)
    columns = choose_columns(header, rows, options)
    ends = [columns.source, columns.target]
    _refuse_mixed_numbers(rows, ends)
    width = max(len(header) if header else _usual_width(rows), max(columns.roles.values()) + 1)
    remarks = b"\n".join(re.findall(rb"(?m)^[#%].*", source.head[:4096]))
    layout = Layout(
        columns,
        table.delimiter,
        comment_marks(options),
        table.skip,
        repeated_header=[header[at] for at in ends]
        if _may_repeat(table, ends) and header
        else None,
        width=None if is_numbered or (is_picked and not header) else width,
        two_sides=re.match(rb"% *bip\b", remarks) is not None,
    )
    notes = [*table.notes, *ignored_columns(header, width, columns)]
    if re.search(rb"(?i)\b(directed|asym)\b", remarks):
        notes.append(DIRECTIONS)
    if layout.two_sides:
        notes.append(TWO_SIDES)
    kind = "Zeek log" if remarks.startswith(b"#separator") else "edge table"
    return _stream(source, layout, kind, header, notes, table.titles)


def read_sif(source: Source, options: ReadOptions) -> Part:
    """Cytoscape's lines of a node, a relation and any number of targets."""
    delimiter = given_delimiter(options.get("delimiter") or ("\t" if b"\t" in source.head else " "))
    layer = None if options.get("layer_column") is None else 1
    columns = Columns(0, 2, None, layer, is_guess=False)
    layout = Layout(columns, delimiter, comment_marks(options), many_targets=True)
    return _stream(source, layout, "SIF", None, [])


def read_json_lines(source: Source, options: ReadOptions) -> Part:
    objects = [_parsed(line) for line in source.head.splitlines()[:100]]
    keys = list(dict.fromkeys(key for entry in objects for key in entry))
    rows = [
        Row(line, [str(entry.get(key, "")) for key in keys[:50]])
        for line, entry in enumerate(objects, 1)
    ]
    if len(keys) < 2:
        raise InputError("its first lines are not JSON objects with a key for each of two nodes")
    found = choose_columns(keys, rows, options)
    # The core extracts only the keys in use.
    used = [keys[at] for at in found.roles.values()]
    time, layer = (None if at is None else used.index(keys[at]) for at in (found.time, found.layer))
    layout = Layout(Columns(0, 1, time, layer, found.is_guess), comments=["{"], keys=used)
    return _stream(source, layout, "JSON Lines", used, ignored_columns(keys, len(keys), found))


def _parsed(line: bytes) -> dict[str, Any]:
    """The object's values under dotted keys. The core reports a line that is none."""
    try:
        return _flat(json.loads(line))
    except (ValueError, AttributeError, RecursionError):
        return {}


def _flat(entry: dict[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in entry.items():
        inner = _flat(value) if isinstance(value, dict) else {"": value}
        flat |= {f"{key}.{name}" if name else key: item for name, item in inner.items()}
    return {key: value for key, value in flat.items() if key.isprintable()}


def _stream(
    source: Source,
    layout: Layout,
    kind: str,
    header: list[str] | None,
    notes: list[str],
    titles: int = 0,
) -> Part:
    built, layers, tally = source.core.edges(layout)
    if not built[1] and tally.comments and not (tally.declared_nodes or (0,))[0] and not header:
        raise InputError(
            f"holds no edges, only {counted(tally.comments, 'comment line')}: if names start "
            "with # or %, pass --comment none"
        )
    if tally.record_like_comments > (header is not None and not layout.skip):
        notes.append(
            f"skipped {counted(tally.record_like_comments, 'comment line')} in the form of an "
            "edge: if names start with # or %, pass --comment none"
        )
    labels = dict(enumerate(header or ()))
    reading = Reading(
        source.name,
        kind,
        source.core.compression,
        separator=None if layout.keys else separator_name(layout.delimiter),
        header=None if layout.keys else header,
        columns={role: labels.get(at) or str(at + 1) for role, at in layout.columns.roles.items()},
        title_lines=titles,
        comment_lines=tally.comments,
    )
    declared, is_exact = tally.declared_nodes or (0, False)
    graph = Graph.built(built, lists_isolated=is_exact and declared >= len(built[1]))
    graph = graph.replace(readings=(reading,)).noting(*notes)
    return Part(graph, {name: graph.with_edges(core) for name, core in layers}, declared)


def _may_repeat(table: Table, ends: list[int]) -> bool:
    """A header in a comment comes back as a comment."""
    if not table.header or max(ends) >= len(table.header):
        return False
    return not table.is_commented


def _usual_width(rows: list[Row]) -> int:
    """The most common number of cells, before any `{...}` or remark, and the lower in a tie."""
    widths = Counter(
        next((i for i, cell in enumerate(cells[2:], 2) if cell[:1] in ("{", "#")), len(cells))
        for _, cells in rows
    )
    return min(widths, key=lambda width: (-widths[width], width), default=2)


def _refuse_mixed_numbers(rows: list[Row], ends: list[int]) -> None:
    """pandas turns a column of ids into floats, and then no target would meet its source."""
    for whole, pointed in permutations(column(rows, end) for end in ends):
        are_pointed = all(cell.endswith(".0") for cell in pointed)
        twins = {cell[:-2] for cell in pointed}.intersection(whole)
        if are_pointed and twins and all(map(is_count, whole)):
            raise InputError(
                f"one column has the node {min(twins)} and the other {min(twins)}.0: write both "
                "columns as integers"
            )


def _refuse_other_shapes(table: Table) -> None:
    """Adjacency lists and matrices would pass for edges with further columns."""
    rows = table.rows
    plain = [row for row in rows if not any(cell[:1] in ("{", "#") for cell in row.cells[2:])]
    widths = {filled(row.cells) for row in plain}
    is_ragged = len(widths - {1}) > 2 or (len(widths - {1}) == 2 and max(widths) > min(widths) + 1)
    if is_ragged and not table.header and all(is_count(c) for row in plain for c in row.cells if c):
        longest = max(plain, key=lambda row: filled(row.cells))
        raise InputError(
            f"line {longest.line}: rows of {min(widths)} to {max(widths)} numbers look like "
            "adjacency lists, as in METIS: write one edge on each line, or pass --source 1 "
            "--target 2 if the further numbers are no nodes"
        )
    if _is_matrix(rows) or _is_matrix([Row(line, cells[1:]) for line, cells in rows]):
        raise InputError(
            f"line {rows[0].line}: this looks like an adjacency matrix: save it as an edge list "
            "or as Matrix Market, or pass --source 1 --target 2 if the rows are edges"
        )


def _is_matrix(rows: list[Row]) -> bool:
    """Whether the rows are numbers, and either symmetric or too wide or too poor to be edges."""
    width = len(rows[-1].cells) if rows else 0
    if width < 3 or len(rows) > width + 1 or any(len(row.cells) != width for row in rows[1:]):
        return False
    rows = rows[-width:]
    if not all(is_number(cell) for row in rows[:20] for cell in row.cells):
        return False
    if len(rows) < width:
        return width > 50
    is_symmetric = all(row.cells == column(rows, at) for at, row in enumerate(rows))
    return (
        width > 8
        or len({cell for row in rows for cell in row.cells}) <= 2
        or (is_symmetric and len({row.cells[at] for at, row in enumerate(rows)}) == 1)
    )
