"""One window, or what is left of it, as both nulls see it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, repeat
from typing import TypeAlias

from treefind import _core
from treefind.model.graph import Graph
from treefind.model.lazy import Lazy
from treefind.model.requests import Settings
from treefind.model.shapes import Shape
from treefind.model.times import LogRow, Place
from treefind.nulls.history.model import HistoryNull
from treefind.nulls.weighted import target_of
from treefind.results.attacks import LoggedFinding
from treefind.runtime.caching import cached_property
from treefind.trees.logs.state import TIMED, ScanState, Test, Timed

Locator: TypeAlias = Callable[[_core.EdgeTable, Sequence[int]], Sequence[Place]]
"""Tells where some rows of a table stand in the log."""


def pairs_of(finding: LoggedFinding) -> Iterable[tuple[str, str]]:
    """The ends of its hops. A star's may be millions, and go the way of the star."""
    if finding.shape != "star":
        return ((hop.source, hop.target) for hop in finding.hops)
    centre, leaves = repeat(finding.nodes[0]), finding.nodes[1:]
    return zip(*((leaves, centre) if finding.direction == "in" else (centre, leaves)), strict=False)


class Rows:
    """The rows of a window, in the order of their times."""

    def __init__(self, graph: Graph, locate: Locator, table: _core.EdgeTable | None = None) -> None:
        """A graph that has no row left may have no `table` of its own."""
        table = graph.core.table if table is None else table
        assert table is not None
        self.graph, self.table, self.locate = graph, table, locate

    def __call__(self, rows: Sequence[int], placed: bool = True) -> Sequence[LogRow]:
        places = self.locate(self.table, rows) if placed else [Place(None, 0, {})] * len(rows)

        def row(at: int) -> LogRow:
            *ends, time = self.table.event(rows[at])
            source, target = self.graph.names(ends)
            return LogRow(source, target, time, *places[at])

        return Lazy(row, len(rows))

    def without(self, findings: Iterable[LoggedFinding]) -> Rows:
        pairs = chain.from_iterable(map(pairs_of, findings))
        table = self.table.without(self.graph.numbers(chain.from_iterable(pairs)))
        return Rows(self.graph.replace(core=table.graph(self.graph.nodes)), self.locate, table)


class Sight:
    """It holds only until the state learns another window.

    The searches for those `tests` that the state has use for all run on first use, side by side.
    """

    def __init__(self, state: ScanState, start: int, rows: Rows, tests: Sequence[Test]) -> None:
        self.state, self.start, self.rows, self._tests = state, start, rows, tests
        self._null = HistoryNull(rows.graph, state.request.trees.settings, state.past)

    @cached_property
    def core(self) -> _core.Sight:
        state, graph = self.state, self.rows.graph
        tests = self._tests if state.is_warm else list(filter(state.is_settled, self._tests))
        shapes = self._null.testable([test for test in tests if isinstance(test, Shape)])
        may_branch = any(shape.kind == "connected" for shape in state.request.trees.shapes)
        core = _core.Sight(
            (state.timed, state.past.core),
            self.start,
            (graph.core, graph.name_set, self.rows.table),
            list(map(target_of, shapes)),
            ("chains" in tests) * (1 + may_branch),
            state.request.is_ordered,
        )
        self._null.adopt(core, shapes)
        return core

    @property
    def null(self) -> HistoryNull:
        _ = self.core
        return self._null

    def without(self, findings: list[LoggedFinding], tests: Sequence[Test] | None = None) -> Sight:
        """`tests` may leave out some that are not needed."""
        if not findings:
            return self
        tests = self._tests if tests is None else tests
        return Sight(self.state, self.start, self.rows.without(findings), tests)

    def null_of(self, rest: Graph, settings: Settings) -> HistoryNull:
        """The null for what a finding leaves of this window."""
        if not rest.edges:
            return HistoryNull(rest, settings, self.state.past)
        rows = Rows(rest, self.rows.locate)
        return Sight(self.state, self.start, rows, self.state.request.trees.shapes).null

    def attacks(self, test: Timed, least: float) -> list[_core.Attack]:
        """The best attack, and all others that score at least `least`."""
        return self.core.fans(least) if test == "fans" else self.core.attacks(least)

    def score(self, test: Test) -> float:
        return self.null.score(test) if isinstance(test, Shape) else self._timed_scores[test]

    @cached_property
    def _timed_scores(self) -> dict[Timed, float]:
        return dict(zip(TIMED, self.core.scores(), strict=True))
