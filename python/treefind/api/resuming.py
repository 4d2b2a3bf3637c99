"""A scan that goes on from a saved state, and saves one.

The file holds the state from before the windows that are still open, and the rows of those. The
next run judges them again with its own rows, so it reaches the verdicts of an unbroken scan.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

from treefind.io.read.logs import Logs
from treefind.io.state import StateFile
from treefind.model.graph import Graph
from treefind.model.shapes import Shape, label
from treefind.model.shortcuts import PathLike
from treefind.model.times import SECOND, Cut, LogRow, moment
from treefind.results.scans import Window
from treefind.trees.logs.scanning import Scanner
from treefind.trees.logs.sight import Rows
from treefind.trees.logs.state import ScanRequest, ScanState

_BEGINNING = -(2**62)


class ResumedScan:
    """It locks and reads the file at once, before the logs are opened."""

    def __init__(
        self,
        path: PathLike,
        state: ScanState,
        logs: Logs,
        accepted: Collection[str],
        inputs: Iterable[str],
    ) -> None:
        self._file = StateFile(path, _options(state.request, logs), inputs)
        self._logs, self._accepted = logs, set(accepted)
        self._newly_accepted = set(accepted)
        self._start, self._rows = _BEGINNING, []
        self._unended: dict[int, str] = {}
        self._told: set[str] = set()
        """The findings of the open windows, which an earlier run has reported."""
        self._has_changed = False
        with self._file.reading() as saved:
            if saved is not None:
                state.restore(saved)
                self._start, self._rows = saved["start"], [LogRow(*row) for row in saved["rows"]]
                self._unended, self._told = dict(saved["unended"]), set(saved["told"])
                self._newly_accepted.difference_update(saved["accepted"])
                self._has_changed = bool(self._newly_accepted)
                self._accepted.update(saved["accepted"])
        self._scanner = Scanner(state, logs.places, self._accepted)
        self._interrupt: KeyboardInterrupt | None = None

    def close(self) -> None:
        self._file.close()

    def windows(self, tell: Callable[[str], None]) -> Iterator[Window]:
        """Those with a new row. The state is saved once the last has been taken."""
        scanner, logs, resumed = self._scanner, self._logs, self._start
        told: set[str] = set()
        saved: dict[str, Any] | None = None
        open_tiles: list[Graph] = []
        with closing(self):
            grown = (
                at for at, text in self._unended.items() if logs.has_grown(self._rows[at], text)
            )
            for at in sorted(grown, reverse=True):
                del self._rows[at]
            logs.resume(self._start, self._rows)
            for cut, graph in self._cuts(tell):
                if saved is None:
                    if (end := scanner.learn_before(cut.start)) is not None:
                        self._start, open_tiles = end, []
                    if self._is_open(cut):
                        saved = scanner.state.saved()
                open_tiles += [graph] * cut.is_tile
                self._has_changed |= cut.is_new
                window = scanner.window(cut, graph)
                ids = {finding.id for finding in window.findings if not finding.seen_before}
                told |= ids if saved else set()
                if cut.is_step and cut.is_new:
                    is_news = not ids <= self._told
                    yield replace(window, provisional=bool(saved), has_new_finding=is_news)
            if logs.windows.has_passed_rows:
                tell(f"left out the rows before {moment(resumed)}, which `state` has passed")
            for note in scanner.unmet_notes(self._newly_accepted):
                tell(note)
            if self._has_changed:
                self._save(saved or scanner.state.saved(), open_tiles, told)
        if self._interrupt:
            raise self._interrupt

    def _cuts(self, tell: Callable[[str], None]) -> Iterator[tuple[Cut, Graph]]:
        """Ctrl-C is the usual end of a stream, so it ends it as the last row would."""
        windows, next_start = self._logs.windows, self._start
        try:
            for cut, graph in self._logs.cuts(tell):
                next_start = cut.start + 1
                yield cut, graph
        except KeyboardInterrupt as interrupt:
            if windows.has_ended:
                raise
            self._interrupt = interrupt
            windows.end(next_start)
            yield from self._logs.cuts(tell)

    def _is_open(self, cut: Cut) -> bool:
        windows, cutting = self._logs.windows, self._logs.cutting
        now = time.time_ns() // 1000 + cutting.window
        reached = windows.reached(now) if windows.has_ended else None
        return reached is not None and cut.start + cutting.window + cutting.grace > reached

    def _save(self, saved: dict[str, Any], open_tiles: list[Graph], told: set[str]) -> None:
        tiles = (Rows(graph, self._logs.places) for graph in open_tiles)
        rows = [row for tile in tiles for row in tile(range(len(tile.table)))]
        ids = {"accepted": sorted(self._accepted), "told": sorted(told)}
        unended = list(self._logs.unended(rows).items())
        self._file.write(saved | ids | {"start": self._start, "rows": rows, "unended": unended})


def _options(request: ScanRequest, logs: Logs) -> dict[str, Any]:
    """Those that the verdicts depend on. Other columns or ignored nodes are just other rows."""
    lengths = {name: f"{length / SECOND:.15g} s" for name, length in vars(logs.cutting).items()}
    return lengths | {
        "history": request.history,
        "shape": ", ".join(map(_described, request.trees.shapes)),
        "alpha": request.trees.alpha,
        "seed": request.trees.settings.seed,
        "ordered": request.is_ordered,
        "directed": logs.is_directed,
    }


def _described(shape: Shape) -> str:
    size = "" if shape.size is None else f" of {shape.size}"
    return (
        label(shape.kind, shape.arity) + size + (f" {shape.drawn.parents}" if shape.drawn else "")
    )
