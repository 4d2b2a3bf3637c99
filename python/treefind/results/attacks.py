"""A finding in a log, whose hops are rows of that log."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from treefind.results.trees import Finding, Hop

Direction: TypeAlias = Literal["out", "in"]
_NAMES = {"out": "sweep", "in": "flood", "connected": "tree"}


@dataclass(frozen=True, slots=True)
class LoggedHop(Hop):
    """A `Hop` with its row of the log. It points from that row's source to its target.

    Attributes
    ----------
    time : str
        In ISO 8601 and UTC.
    file : str or None
        The name of the log. A frame has none.
    line : int
        The row's line in that file, or its number in a frame, counted from 1.
    fields : dict
        The other columns of the row, by their headers.

    Examples
    --------
    >>> LoggedHop("a", "b", 4.2, (), "2024-03-05T10:00:00Z", "auth.csv", 7, {"user": "ann"}).place
    'auth.csv:7'
    """

    time: str
    file: str | None
    line: int
    fields: dict[str, str] = field(hash=False)

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.file else f"row {self.line}"


@dataclass(frozen=True, kw_only=True)
class LoggedFinding(Finding):
    """A `Finding` in one window of a log.

    Attributes
    ----------
    hops : sequence of LoggedHop
        The earliest first. A chain's first hops may lie in the two windows before. It is a tuple,
        except that a star of more than 10,000 hops makes each when it is asked for.
    direction : str or None
        For a star, "out" if its centre is the source, as in a sweep, and "in" for a flood.
    seen_before : bool
        Whether an earlier window has reported it.
    id : str
        A short name, which it keeps when it returns. `scan` takes it as `accept`.

    Examples
    --------
    >>> LoggedFinding("star", 1e-6, direction="out").label
    'sweep'
    """

    hops: Sequence[LoggedHop] = field(default=(), repr=False, kw_only=False)
    direction: Direction | None = None
    seen_before: bool = False
    id: str = ""

    @property
    def label(self) -> str:
        return _NAMES.get(self.direction or self.shape, self.shape)

    def outwards(self, hop: Hop) -> tuple[str, str]:
        """The ends of a hop of a timed attack, the one nearer to its first node first."""
        return (hop.target, hop.source) if self.direction == "in" else (hop.source, hop.target)
