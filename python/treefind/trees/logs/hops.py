"""Tells a finding hop by hop: each with its row of the log, and the reasons that it stands out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TypeAlias, cast

from treefind import _core
from treefind.model.lazy import Lazy
from treefind.model.times import LogRow, moment, span_text
from treefind.results.attacks import Direction, LoggedFinding, LoggedHop
from treefind.results.trees import Finding
from treefind.results.verdicts import Edges, ShapeTest
from treefind.trees.logs.sight import Rows, Sight
from treefind.trees.logs.state import rows_at

SHAPES = {"chain": "path", "tree": "connected", "sweep": "star", "flood": "star"}
_DIRECTIONS: dict[str, Direction] = {"sweep": "out", "flood": "in"}
_FIRST_CONTACTS = {
    "newcomer": "first contact, with a node that was never seen before",
    "stranger": "first contact between these two",
    "reversed": "first contact in this direction",
}
_LISTED_HOPS = 10_000
"""A larger sweep or flood makes each hop when it is asked for, since that takes 2 kB."""

_Step: TypeAlias = tuple[LogRow, float, str, list[int | None]]
"""A hop's row, its evidence, how its ends knew each other, and the times that `_timing` takes."""


def outline(sight: Sight, attack: _core.Attack) -> tuple[tuple[str, ...], Edges]:
    """The nodes of an attack, and its edges as they lead away from the first node."""
    if attack.form in _DIRECTIONS:
        nodes = tuple(sight.rows.graph.names(attack.star()[0]))
        return nodes, tuple((nodes[0], leaf) for leaf in nodes[1:])
    edges = tuple(row[:2] for row, *_ in _steps(sight, attack, placed=False))
    return tuple(dict.fromkeys(chain.from_iterable(edges))), edges


def timed_finding(sight: Sight, attack: _core.Attack, test: ShapeTest) -> LoggedFinding:
    """`test` has the attack's `outline`."""
    form = attack.form
    hops = _star_hops(sight, attack, test) if form in _DIRECTIONS else _onward_hops(sight, attack)
    direction = _DIRECTIONS.get(form) if sight.rows.table.is_directed else None
    return LoggedFinding(
        SHAPES[form], test.p_value or 0.0, test.size, test.nodes, hops, direction=direction
    )


def _star_hops(sight: Sight, attack: _core.Attack, test: ShapeTest) -> Sequence[LoggedHop]:
    rows = sight.rows(attack.star()[1])
    among = f"one of {len(rows):,} first contacts of {test.nodes[0]} in this window"

    def hop(at: int) -> LoggedHop:
        row, evidence, contact, _ = _step(attack, at, rows[at])
        return _hop(row, evidence, (contact, among))

    hops = Lazy(hop, len(rows))
    return hops if len(hops) > _LISTED_HOPS else tuple(hops)


def _onward_hops(sight: Sight, attack: _core.Attack) -> Sequence[LoggedHop]:
    arrivals: dict[str, int] = {}
    hops = []
    for row, evidence, contact, before in _steps(sight, attack):
        hops.append(_hop(row, evidence, (contact, *_timing(row, arrivals.get(row.source), before))))
        arrivals[row.target] = row.time
    return tuple(hops)


def _steps(sight: Sight, attack: _core.Attack, placed: bool = True) -> Iterator[_Step]:
    rows = rows_at(sight.state.recent_rows | {sight.start: sight.rows}, attack.rows(), placed)
    return (_step(attack, at, row) for at, row in enumerate(rows))


def _step(attack: _core.Attack, at: int, row: LogRow) -> _Step:
    """In an undirected log, a row is turned the way that the attack took."""
    is_flipped, evidence, contact, before = attack.hop(at)
    known = _FIRST_CONTACTS.get(contact)
    known = known or f"these two were last in contact {_since(before[0], row)} before"
    turned = row._replace(source=row.target, target=row.source) if is_flipped else row
    return turned, evidence, known, before


def _since(time: int | None, row: LogRow) -> str | None:
    return None if time is None else span_text(row.time - time)


def _timing(row: LogRow, arrival: int | None, before: list[int | None]) -> Iterator[str]:
    since_sent, since_seen = (_since(time, row) for time in before[1:])
    if arrival is not None:
        yield f"{span_text(row.time - arrival)} after {row.source} was reached"
    yield f"{row.source} had sent nothing " + (f"for {since_sent}" if since_sent else "before")
    if since_seen:
        yield f"{row.target} had been quiet for {since_seen}"


def untimed_finding(rows: Rows, finding: Finding, p_value: float) -> LoggedFinding:
    """Of the rows behind an edge, it takes one that goes on from the hop before, if any does."""
    arrivals: dict[int, int] = {}
    chosen = {}
    for hop in finding.hops:
        near, far = cast(list[int], rows.graph.numbers([hop.source, hop.target]))
        events = {row: rows.table.event(row) for row in rows.table.rows_of(near, far)}
        onward = (
            row
            for row, (source, _, time) in events.items()
            if time >= arrivals.get(near, time) and (source == near or not rows.table.is_directed)
        )
        row = next(onward, min(events))
        arrivals[far] = events[row][2]
        chosen[row] = hop
    told = zip(rows(sorted(chosen)), sorted(chosen.items()), strict=True)
    hops = tuple(_hop(row, hop.evidence, hop.reasons) for row, (_, hop) in told)
    direction: Direction | None = None
    if finding.shape == "star" and rows.table.is_directed:
        sent = sum(hop.source == finding.nodes[0] for hop in hops)
        direction = "out" if 2 * sent >= len(hops) else "in"
    return LoggedFinding(
        finding.shape, p_value, finding.size, finding.nodes, hops, direction=direction
    )


def _hop(row: LogRow, evidence: float, reasons: tuple[str, ...]) -> LoggedHop:
    place = row.file, row.line, row.fields
    return LoggedHop(row.source, row.target, evidence, reasons, moment(row.time), *place)
