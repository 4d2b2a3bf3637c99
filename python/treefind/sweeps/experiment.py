"""What a sweep measures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias


@dataclass(frozen=True)
class Point:
    """One setting: a plant of some size, or communities of some `signal` in some `channel`."""

    shape: str
    size: int | None = None
    arity: int | None = None
    mean_degree: float | None = None
    channel: str | None = None
    signal: float | None = None
    F: float | None = None

    @property
    def level(self) -> float:
        """What grows along a curve."""
        return self.size or self.signal or 0

    @property
    def key(self) -> str:
        """It seeds the replicates and finds them in a journal, so it must never change."""
        parts = self.shape, self.size, self.arity, self.mean_degree, self.channel, self.signal
        return " ".join(str(part) for part in parts if part is not None)


Curve: TypeAlias = Sequence[Point]
"""Points that differ only in their level, in ascending order."""

Outcome: TypeAlias = float | None
"""The overlap of what was found with the plant, or None if the plant was missed."""


class Experiment(Protocol):
    def outcome(self, point: Point, seed: int) -> Outcome:
        """Plant, and search."""
        ...

    def identity(self) -> dict[str, Any]:
        """All that an outcome depends on, beside its point and seed. Graphs may be among it."""
        ...


@dataclass(frozen=True)
class Plan:
    """The curves to measure: at every point, or only as far as it takes to find their limits.

    `nodes` and `null` describe what is planted in, and `bytes_each` is a replicate's memory.
    """

    experiment: Experiment
    curves: Sequence[Curve]
    every_point: bool
    nodes: int
    null: str
    bytes_each: float
    note: str = ""
