"""Watches a log over time: one verdict for each window, from the windows before it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, Unpack

from treefind import _core
from treefind.detection import Trial
from treefind.errors import InputError, ParameterError
from treefind.graph import Graph
from treefind.inputs import GraphLike
from treefind.names import Built
from treefind.nulls import Choice, Settings
from treefind.nulls.history import HistoryNull, Past
from treefind.parameters import check_alpha, whole_number
from treefind.reading.logs import Account, Cutting, read_windows
from treefind.reading.options import ReadOptions, check_options
from treefind.reading.part import library_of
from treefind.reading.source import is_file
from treefind.results import Detection, ShapeTest
from treefind.shapes import Shape, requested_shapes
from treefind.text import counted
from treefind.threads import using_threads
from treefind.timelines import Timeline
from treefind.times import Duration, duration, moment
from treefind.writing.exports import Reported
from treefind.writing.tables import Table

if TYPE_CHECKING:
    from treefind.pictures.canvas import Picture

HISTORY = 500
WARM_UP = 20
MAX_HISTORY = 10_000_000
MAX_STEPS = 1000
"""How many windows may overlap."""

COLUMNS = ("start", "end", "nodes", "edges", "detected", "p_value", "shape", "size", "found")


@dataclass(frozen=True)
class Window(Detection):
    """The verdict on the rows from `start` up to `end`, which are ISO 8601 in UTC.

    `network` is their graph. In the warm-up `detected` is None. `late_rows` counts the rows of a
    stream that were left out since the window before, because their own had closed.
    """

    start: str
    end: str
    late_rows: int = field(repr=False)

    @property
    def finding(self) -> ShapeTest | None:
        """The strongest of the tests that detected something."""
        return None if self.strongest is None else self.tests[self.strongest]

    def row(self) -> list[Any]:
        """The window's values for `COLUMNS`."""
        best = self.finding
        found = [best.label, best.size, " ".join(best.nodes)] if best else [None] * 3
        sizes = [self.graph.nodes, self.graph.edges]
        return [self.start, self.end, *sizes, self.detected, self.p_value, *found]

    def to_dict(self) -> dict[str, Any]:
        keys = super().to_dict()
        return {"schema": keys["schema"], "start": self.start, "end": self.end} | keys


def timeline(windows: Iterable[Window]) -> Table:
    """One row for each window."""
    return Table(COLUMNS, [window.row() for window in windows])


def scan(
    log: Any,
    shape: str | Iterable[str] | None = None,
    *,
    window: Duration,
    step: Duration | None = None,
    history: int | Duration | None = None,
    grace: Duration = 0,
    time_format: str | None = None,
    ordered: bool = False,
    size: int | None = None,
    arity: int | None = None,
    height: int | None = None,
    pattern: GraphLike | None = None,
    alpha: float = 0.01,
    seed: int = 0,
    threads: int | None = None,
    **options: Unpack[ReadOptions],
) -> Scan:
    """Run `detect` on each window of a log that holds an edge, against the windows before it.

    The result is an iterator. `for window in scan(...)` gets each `Window` as it closes, and keeps
    none. `list(scan(...))` keeps them all, and `scan(...).to_pandas()` a table of them.

    `log` is a path or a list of paths, a data frame, or triples of two names and a time, in any
    order. `-` is a sorted stream on standard input, whose windows stay open for `grace` after
    their end. A window starts every `step`. `history` is the windows to remember, as their number
    or a length of time. The first 20 are not tested, or the first `history` if that is fewer.
    `alpha` bounds the chance of a false alarm in one window. With `ordered`, a copy counts only if
    its edges can be followed in time from its first node.

    Examples
    --------
    >>> day = 86_400
    >>> log = [(f"pc{pc}", f"server{pc % 9}", at * day) for at in range(30) for pc in range(300)]
    >>> log += [(f"pc{pc}", f"pc{pc + 1}", 25 * day + pc) for pc in range(11)]
    >>> for window in scan(log, window="1d"):
    ...     if window.detected:
    ...         print(window.start, window.finding.shape, window.finding.size)
    1970-01-26T00:00:00Z path 12
    """
    check_options(options)
    check_alpha(alpha)
    shapes = requested_shapes(shape, size, arity, height, pattern)
    cutting = _cutting(window, step, grace, ordered)
    past = Past(_kept_windows(history, cutting.window), Settings(seed).seed)
    is_several = isinstance(log, list | tuple) and log and all(map(_is_log, log))
    with using_threads(threads):
        windows, account = read_windows(
            list(log) if is_several else [log], cutting, time_format, options
        )
    return Scan(windows, cutting.window, shapes, alpha, Settings(seed, past=past), threads, account)


class Scan(Reported):
    """The windows of a log, which can be gone through once.

    `readings` and `notes` say how the log was read. `late_rows` counts the rows of a stream that
    came too late. `plot` and `report` go through the windows that are left.
    """

    def __init__(
        self,
        windows: _core.Windows,
        length: int,
        shapes: tuple[Shape, ...],
        alpha: float,
        settings: Settings,
        threads: int | None,
        account: Account,
    ) -> None:
        assert settings.past is not None
        self.readings, self.notes = tuple(account.readings), tuple(dict.fromkeys(account.notes))
        self.warm_up = min(WARM_UP, settings.past.length)
        self._windows, self._length, self._shapes = windows, length, shapes
        self._alpha, self._settings, self._past = alpha, settings, settings.past
        self._threads = threads
        self._verdicts = self._judge_all()

    @property
    def late_rows(self) -> int:
        return self._windows.late_rows

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Window:
        with using_threads(self._threads):
            return next(self._verdicts)

    def to_pandas(self) -> Any:
        """The windows that are left, as a frame with one row for each."""
        from treefind.writing.libraries import optional

        columns, rows = timeline(self)
        return optional("pandas").DataFrame(rows, columns=columns)

    @cached_property
    def _timeline(self) -> Timeline:
        return Timeline(self, self.readings, self.notes)

    def _draw(self) -> Picture:
        return self._timeline._draw()

    def _page(self, command: str | None) -> str:
        return self._timeline._page(command)

    def _judge_all(self) -> Iterator[Window]:
        """The past learns from the tiles, which do not overlap, and from each once it has ended."""
        tile: tuple[int, HistoryNull, Detection] | None = None
        late = 0
        while cut := self._next_cut():
            start, is_tile, is_step, built, times = cut
            if tile and tile[0] <= start:
                self._learn(*tile[1:])
                tile = None
            graph = Graph.built(built, lists_isolated=False)
            null = HistoryNull(graph, self._settings, times)
            verdict, end = self._judge(graph, null), start + self._length
            if is_tile:
                tile = end, null, verdict
            if is_step:
                newly_late, late = self.late_rows - late, self.late_rows
                yield Window(
                    **vars(verdict), start=moment(start), end=moment(end), late_rows=newly_late
                )

    def _next_cut(self) -> tuple[int, bool, bool, Built, _core.EdgeTimes | None] | None:
        try:
            return self._windows.next()
        except InputError as error:  # only a stream is still being read
            raise InputError(f"standard input: {error}") from None

    def _judge(self, graph: Graph, null: HistoryNull) -> Detection:
        seen = self._past.windows
        if seen < self.warm_up:
            null.untested = (
                f"warm-up: {counted(seen, 'earlier window')}, and a test needs {self.warm_up}"
            )
        null.search(self._shapes)
        choice = Choice(null.name, counted(min(seen, self._past.length), "earlier window"))
        return Trial.under(
            null, choice, graph, self._shapes, self._alpha, self._settings.seed
        ).detection

    def _learn(self, null: HistoryNull, verdict: Detection) -> None:
        tests = zip(self._shapes, verdict.tests, strict=True)
        detected = [shape for shape, test in tests if test.detected]
        tried = sum(test.p_value is not None for test in verdict.tests)
        self._past.learn(null, self._shapes, detected, self._alpha / max(tried, 1))


def _is_log(value: Any) -> bool:
    return is_file(value) or (bool(library_of(value)) and hasattr(type(value), "columns"))


def _cutting(window: Duration, step: Duration | None, grace: Duration, ordered: bool) -> Cutting:
    length = duration("--window", window)
    if not length:
        raise ParameterError(f"--window must be longer than {window}")
    apart = length if step is None else duration("--step", step)
    if not length / MAX_STEPS <= apart <= length:
        raise ParameterError(
            f"--step must be no longer than --window, and at least 1/{MAX_STEPS} of it, not {step}"
        )
    return Cutting(length, apart, duration("--grace", grace), ordered)


def _kept_windows(history: int | Duration | None, window: int) -> int:
    if history is None:
        return HISTORY
    if isinstance(history, str) and history.strip().isdecimal():
        history = int(history)
    if isinstance(history, float) or hasattr(history, "__index__"):
        return whole_number("--history", history, 1, MAX_HISTORY)
    if (length := duration("--history", history)) < window:
        raise ParameterError(f"--history must be at least one window, not {history}")
    return min(math.ceil(length / window), MAX_HISTORY)
