"""Small HTML tables for notebooks."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from itertools import islice
from typing import Any

from treefind.graph import Graph
from treefind.text import counted, printable
from treefind.writing.tables import Table

SHOWN_ROWS = 20


def table_html(caption: str, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    def line(tag: str, cells: Sequence[Any]) -> str:
        return "<tr>" + "".join(f"<{tag}>{cell_html(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in islice(rows, SHOWN_ROWS))
    more = len(rows) - SHOWN_ROWS
    footer = f"<p>and {counted(more, 'more row')}</p>" if more > 0 else ""
    # The classes keep MathJax from reading a name with $ as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{cell_html(caption)}</p>'
        f"<table><thead>{line('th', columns)}</thead><tbody>{body}</tbody></table>{footer}</div>"
    )


def result_html(kind: str, values: dict[str, Any], table: Table) -> str:
    if len(table.rows) == 1 and len(table.columns) > 8:
        return table_html(kind, ["", ""], list(zip(table.columns, table.rows[0], strict=True)))
    keys = [
        key for key in ("shape", "detected", "p_value", "null", "size", "note") if key in values
    ]
    facts = [f"{key}: {_plain(values[key])}" for key in keys if values[key] not in (None, "")]
    return table_html(f"{kind} ({', '.join(facts)})", *table)


def graph_html(graph: Graph) -> str:
    """The graph's sizes, and its nodes of highest degree."""
    degrees = graph.core.degrees()
    hubs = (~degrees).argsort(kind="stable")[:5].tolist()
    rows = list(zip(graph.names(hubs), degrees[hubs].tolist(), strict=True))
    return table_html(repr(graph), ["node", "degree"], rows)


def _plain(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3g}"
    return "" if value is None else str(value)


def cell_html(value: Any) -> str:
    return escape(printable(_plain(value)))
