"""What a scan has shown so far, to be drawn or reported."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from treefind.errors import ParameterError
from treefind.graph import Reading
from treefind.results import ShapeTest
from treefind.writing.exports import Reported

if TYPE_CHECKING:
    from treefind.pictures.canvas import Picture
    from treefind.scanning import Window

SHOWN_FINDINGS = 3


class Moment(NamedTuple):
    """A window without its graph. `ln_p_value` is None if it was not tested."""

    start: str
    end: str
    edges: int
    p_value: float | None
    ln_p_value: float | None
    finding: ShapeTest | None


class Timeline(Reported):
    """The verdicts on some windows. Only the three strongest findings keep their graphs.

    `readings` and `notes` are those of the `Scan`, for the report.

    Examples
    --------
    >>> from treefind import scan
    >>> windows = list(scan([("a", "b", 0), ("b", "c", 90_000)], window="1d"))
    >>> Timeline(windows).plot().get_suptitle()
    'None of 2 windows could be tested'
    """

    def __init__(
        self,
        windows: Iterable[Window] = (),
        readings: Iterable[Reading] = (),
        notes: Iterable[str] = (),
    ) -> None:
        self.moments: list[Moment] = []
        self.strongest: list[Window] = []
        self.readings, self.notes = tuple(readings), tuple(notes)
        self.alpha, self.late_rows = 0.0, 0
        for window in windows:
            self.add(window)

    def add(self, window: Window) -> None:
        evidence = window.p_value, _ln_p(window), window.finding
        self.moments.append(Moment(window.start, window.end, window.graph.edges, *evidence))
        self.alpha = window.alpha
        self.late_rows += window.late_rows
        if window.detected:
            ranked = sorted([*self.strongest, window], key=lambda own: _ln_p(own) or 0)
            self.strongest = ranked[:SHOWN_FINDINGS]

    @property
    def tested(self) -> int:
        return sum(moment.p_value is not None for moment in self.moments)

    @property
    def alarms(self) -> list[Moment]:
        return [moment for moment in self.moments if moment.finding]

    def _draw(self) -> Picture:
        from treefind.pictures.timeline import draw_timeline

        return draw_timeline(self._filled())

    def _page(self, command: str | None) -> str:
        from treefind.reports.timeline import timeline_page

        return timeline_page(self._filled(), command)

    def _filled(self) -> Timeline:
        if not self.moments:
            raise ParameterError(
                "there is no window to show, and a scan can be gone through only once: to show "
                "windows that you have kept, take Timeline(windows)"
            )
        return self


def _ln_p(window: Window) -> float | None:
    known = (test.ln_p_value for test in window.tests if test.ln_p_value is not None)
    return min(known, default=None)
