"""Chooses the columns of an edge table, and refuses where the choice would be a guess."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

from treefind.errors import InputError
from treefind.reading.cells import column, is_count, is_date, is_number, is_time, shared, word
from treefind.reading.options import Column, ReadOptions
from treefind.reading.source import Row
from treefind.reading.vocabulary import is_measure, node_columns
from treefind.text import some

_PICK = "pass --source and --target"


@dataclass(frozen=True)
class Columns:
    """Positions from 0. `is_guess` is set when neither the user nor a header named the nodes'."""

    source: int
    target: int
    time: int | None
    layer: int | None
    is_guess: bool

    @property
    def roles(self) -> dict[str, int]:
        return {
            role: position
            for role in ("source", "target", "time", "layer")
            if (position := getattr(self, role)) is not None
        }


def find_column(wanted: Column, flag: str, header: list[str] | None, width: int) -> int:
    """The position of the column with this name, in any letter case, or this number."""
    if not isinstance(wanted, str) or is_count(wanted):
        if not 1 <= int(wanted) <= width:
            raise InputError(f"{flag} {wanted} is no column: they are numbered from 1 to {width}")
        return int(wanted) - 1
    if header is None:
        raise InputError(
            f"{flag} {wanted!r} is not in a header: pass the column's number, counted from 1"
        )
    for spelling in (str, word):
        names = [spelling(name) for name in header]
        if names.count(spelling(wanted)) == 1:
            return names.index(spelling(wanted))
    problem = "names several columns" if word(wanted) in map(word, header) else "is no column"
    raise InputError(f"{flag} {wanted!r} {problem}: the header has {some(header, 30)}")


def choose_columns(header: list[str] | None, rows: list[Row], options: ReadOptions) -> Columns:
    width = max(2, len(header or ()), *(len(row.cells) for row in rows))
    flags = {
        "--source": options.get("source"),
        "--target": options.get("target"),
        "--time": options.get("time"),
        "--layer-column": options.get("layer_column"),
    }
    given = {
        flag: find_column(wanted, flag, header, width)
        for flag, wanted in flags.items()
        if wanted is not None
    }
    for (flag, position), (other, same) in combinations(given.items(), 2):
        if position == same:
            raise InputError(f"{flag} and {other} both name column {position + 1}")
    source, target, time, layer = map(given.get, flags)
    if source is not None and target is not None:
        return Columns(source, target, time, layer, is_guess=False)

    named = [at for at in node_columns(header or []) or () if at not in given.values()]
    free = [at for at in range(width) if at not in given.values()]
    is_guess = len(named) < (source is None) + (target is None)
    candidates = _likely_nodes(free, header, rows) if is_guess else named
    if source is None and target is None and is_guess:
        _refuse_if_doubtful(candidates, rows, has_layers=layer is not None)
    if len(candidates) < (source is None) + (target is None):
        raise InputError(f"there are no two columns left for the nodes: {_PICK}")
    if source is None:
        source = candidates.pop(0)
    if target is None:
        target = candidates[0 if is_guess else -1]
    return Columns(source, target, time, layer, is_guess)


def _likely_nodes(free: list[int], header: list[str] | None, rows: list[Row]) -> list[int]:
    """The free columns, without the empty ones and those that a header shows to be no nodes."""
    free = free[:50]
    if len(used := [at for at in free if column(rows, at)]) >= 2:
        free = used
    if not header or len(free) <= 2:
        return free
    names = dict(enumerate(header))
    likely = [at for at in free if not is_measure(names.get(at, ""))]
    if len(likely) < 2 or (len(likely) > 2 and likely[:2] != free[:2]):
        raise InputError(f"cannot tell which of {some(header, 30)} are the nodes: {_PICK}")
    return likely


def _refuse_if_doubtful(candidates: list[int], rows: list[Row], *, has_layers: bool) -> None:
    """The first two columns are the nodes, unless the values say that others may be."""
    cells = {at + 1: values for at in candidates[:12] if (values := column(rows, at))}
    if len(cells) < 3:
        return
    first, second, third, *_ = cells
    line = f"line {rows[0].line}"
    otherwise = f"If the nodes do come first, pass --source {first} --target {second}"
    if not has_layers and _is_multiplex(list(cells.values())):
        raise InputError(
            f"{line}: the columns look like `layer node node`: pass --layer-column {first}, or "
            f"--source {second} --target {third} for all layers as one graph. {otherwise}"
        )
    if pair := _other_nodes(cells):
        raise InputError(
            f"{line}: columns {pair[0]} and {pair[1]} look like the nodes: "
            f"pass --source {pair[0]} --target {pair[1]}. {otherwise}"
        )
    for one, other in [(first, second), (second, first)]:
        if all(map(is_time, cells[one])) and not any(map(is_time, cells[other])):
            raise InputError(f"{line}: column {one} looks like a time, not a node: {_PICK}")


def _other_nodes(cells: dict[int, list[str]]) -> tuple[int, int] | None:
    """Two columns that look more like the ends of edges than the first two do."""
    first, second, third, *_ = cells
    are_linked = shared(cells[first], cells[second]) > 0
    if _follow_a_number(cells[first], cells[second], cells[third]):
        return second, third
    for one, other in list(combinations(cells, 2))[1:]:
        names = {*cells[one], *cells[other]}
        if shared(cells[one], cells[other]) < 0.2 or len(names) < (3 if one <= second else 6):
            continue
        if not all(_is_amount(name) for name in names):
            if not are_linked:
                return one, other
        # Weights and ratings share values with numbered nodes too, so numbers need more evidence.
        elif (one, other) == (second, third) and not are_linked:
            if len(cells[first]) > 2 and not all(map(is_count, cells[first])):
                return one, other
    return None


def _follow_a_number(first: list[str], second: list[str], third: list[str]) -> bool:
    """Whether two columns of a kind stand after a row number, a layer or a time."""
    if not all(map(_is_amount, first)) or len(set(third)) <= 10 or all(map(is_date, third)):
        return False
    if not any(map(_is_amount, second + third)):
        return True
    if not _is_counter(first) or not all(map(is_count, second + third)):
        return False
    # A path is two counters, and what follows them is a weight.
    if _is_counter(second) and not _is_counter(third):
        return False
    is_same_kind = all(map(is_time, second)) == all(map(is_time, third))
    return is_same_kind and 2 * max(map(int, third)) >= max(map(int, second))


def _is_amount(cell: str) -> bool:
    return is_number(cell) and cell.count(".") < 2


def _is_counter(cells: list[str]) -> bool:
    start = int(cells[0]) if is_count(cells[0]) else 0
    return cells == [str(start + row) for row in range(len(cells))]


def _is_multiplex(cells: list[list[str]]) -> bool:
    """Whether a few layers, numbered from 0 or 1, stand before two columns of numbered nodes."""
    if not all(is_count(cell) for part in cells[:3] for cell in part):
        return False
    layers, sources, targets = ({int(cell) for cell in part} for part in cells[:3])
    loops = sum(map(str.__eq__, cells[1], cells[2]))
    if (
        min(layers) > 1
        or max(layers) - min(layers) >= len(layers)
        or 10 * loops > len(cells[1])
        or 3 * len(targets) < len(sources)
        or any(map(is_time, cells[2]))
    ):
        return False
    overlap = len(sources & targets) / min(len(sources), len(targets))
    are_few = 4 * len(layers) <= len(targets)
    # The usual form has a weight as its fourth column. Any other needs more evidence.
    if len(cells) != 4 or all(map(is_time, cells[3])):
        is_star = len(layers) == 1 and len(sources) == len(cells[1])
        return are_few and overlap >= 0.25 and not is_star
    if 3 * len(layers) > 2 * len(sources | targets):
        return False
    return are_few or (len(layers) <= len(targets) and overlap > 0)
