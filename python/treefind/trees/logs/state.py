"""All that a scan remembers from one window to the next."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal, TypeAlias

from treefind import _core
from treefind.model.requests import TreeRequest
from treefind.model.shapes import Shape
from treefind.model.times import LogRow
from treefind.nulls.history.model import Past
from treefind.nulls.history.tail import CleanScores
from treefind.nulls.history.tuning import KEPT_SCORES, MOST_GAIN, SETTLING
from treefind.trees.logs.cases import Cases
from treefind.trees.logs.tuning import CHAINS_GAIN, CHAINS_SETTLING, LASTING_WINDOWS, WARM_UP

Timed: TypeAlias = Literal["chains", "fans"]
TIMED: tuple[Timed, ...] = ("chains", "fans")
Test: TypeAlias = Shape | Timed
"""What has a score in each window: a shape, chains and trees in time, or sweeps and floods."""
RowsOfWindow: TypeAlias = Callable[[Sequence[int], bool], Sequence[LogRow]]
"""Gives some rows. Without the flag they may lack their places, which take time to read."""


def rows_at(
    windows: Mapping[int, RowsOfWindow], keys: Iterable[tuple[int, int]], placed: bool = True
) -> list[LogRow]:
    """Each row is given by the start of its window, and its number there."""
    groups = groupby(keys, itemgetter(0))
    return [
        row for start, group in groups for row in windows[start]([key[1] for key in group], placed)
    ]


@dataclass(frozen=True)
class ScanRequest:
    """`window` is in microseconds, and `history` in windows."""

    trees: TreeRequest
    window: int
    history: int
    is_ordered: bool

    @property
    def warm_up(self) -> int:
        return min(WARM_UP, self.history)


class ScanState:
    """The histories of both nulls, the scores of clean windows, and the findings so far."""

    def __init__(self, request: ScanRequest) -> None:
        self.request = request
        self.past = Past(request.history, request.trees.settings.seed)
        self.timed = _core.TimedMemory(request.window, request.history)
        self.cases = Cases()
        self.alarms: deque[bool] = deque(maxlen=LASTING_WINDOWS)
        self.recent_rows: dict[int, RowsOfWindow] = {}
        """By their starts, the windows whose rows a later attack may go on from."""
        self._scores = {test: deque[float](maxlen=KEPT_SCORES) for test in TIMED}

    @property
    def tests(self) -> list[Test]:
        return [*self.request.trees.shapes, *TIMED]

    @property
    def is_warm(self) -> bool:
        """Whether windows are tested."""
        return self.past.windows >= self.request.warm_up

    def is_settled(self, test: Test) -> bool:
        """Whether the scores of this test are kept."""
        chains = min(CHAINS_SETTLING, self.request.warm_up // 2)
        return self.past.windows >= (chains if test == "chains" else SETTLING)

    def scores(self, test: Test) -> deque[float]:
        return self.past.scores(test) if isinstance(test, Shape) else self._scores[test]

    def law(self, test: Test) -> CleanScores:
        if isinstance(test, Shape):
            return self.past.law(test)
        return CleanScores(self._scores[test], gain=CHAINS_GAIN if test == "chains" else MOST_GAIN)

    def saved(self) -> dict[str, Any]:
        """Bytes, and values that JSON can hold."""
        carried = self.timed.carried()
        return {
            "history": self.past.core.saved(),
            "timed": self.timed.saved(),
            "windows": self.past.windows,
            "scores": [list(self.scores(test)) for test in self.tests],
            "alarms": list(self.alarms),
            "cases": self.cases.saved(),
            "carried": list(zip(carried, rows_at(self.recent_rows, carried), strict=True)),
        }

    def restore(self, saved: Mapping[str, Any]) -> None:
        self.past.core = _core.History.restored(saved["history"])
        # The first format kept every pair here too.
        self.past.core.forget_pairs()
        self.timed = _core.TimedMemory.restored(saved["timed"])
        self.past.windows = saved["windows"]
        for test, scores in zip(self.tests, saved["scores"], strict=True):
            self.scores(test).extend(scores)
        self.alarms.extend(saved["alarms"])
        self.cases.restore(saved["cases"])
        rows: dict[int, dict[int, LogRow]] = {}
        for (start, row), values in saved["carried"]:
            rows.setdefault(start, {})[row] = LogRow(*values)
        self.recent_rows = {start: partial(_picked, kept) for start, kept in rows.items()}


def _picked(kept: Mapping[int, LogRow], rows: Sequence[int], _: bool) -> list[LogRow]:
    return [kept[row] for row in rows]
