"""The findings of earlier windows, by which one that returns is known again."""

from __future__ import annotations

import hashlib
from collections import Counter, OrderedDict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from treefind.results.attacks import LoggedFinding
from treefind.trees.logs.tuning import GROWTH, NEW_PAIRS, NEW_SHARE

ID_DIGITS = 8


class Case(NamedTuple):
    """`start` is that of its first window. `last` counts the windows before its latest."""

    id: str
    size: int
    start: int
    last: int


class Cases:
    """A star is known by its centre and direction, and any other finding by its pairs."""

    def __init__(self) -> None:
        self._by_mark: OrderedDict[str, Case] = OrderedDict()
        """The one that was seen last comes last."""

    def named(self, finding: LoggedFinding, start: int) -> LoggedFinding:
        """The finding in the window from `start`, with its `id` and `seen_before`."""
        case = self._case(finding, start)
        return replace(finding, id=case.id, seen_before=case.start < start)

    def add(self, finding: LoggedFinding, start: int, now: int) -> None:
        case = self._case(finding, start)._replace(last=now)
        for mark in _marks(finding):
            self._by_mark[mark] = case
            self._by_mark.move_to_end(mark)

    def ids(self) -> set[str]:
        return {case.id for case in self._by_mark.values()}

    def forget_before(self, first: int) -> None:
        while self._by_mark and next(iter(self._by_mark.values())).last < first:
            self._by_mark.popitem(last=False)

    def saved(self) -> dict[str, Case]:
        return dict(self._by_mark)

    def restore(self, saved: dict[str, list[Any]]) -> None:
        cases = ((mark, Case(*case)) for mark, case in saved.items())
        self._by_mark = OrderedDict(sorted(cases, key=lambda entry: entry[1].last))

    def _case(self, finding: LoggedFinding, start: int) -> Case:
        marks, size = _marks(finding), len(finding.nodes)
        known = Counter(self._by_mark[mark] for mark in marks if mark in self._by_mark)
        if not known or len(marks) - known.total() >= max(NEW_PAIRS, NEW_SHARE * len(marks)):
            return Case(_digest(marks), size, start, 0)
        [(case, _)] = known.most_common(1)
        has_grown = finding.shape == "star" and size >= GROWTH * case.size
        return Case(_digest([case.id]), size, start, 0) if has_grown else case


def _marks(finding: LoggedFinding) -> list[str]:
    if finding.shape == "star":
        return [_digest([finding.nodes[0], finding.direction or ""], 16)]
    return sorted(_digest(sorted([hop.source, hop.target]), 16) for hop in finding.hops)


def _digest(words: Iterable[str], digits: int = ID_DIGITS) -> str:
    return hashlib.sha256("\0".join(words).encode()).hexdigest()[:digits]
