"""Judges the windows of a log in turn, and learns from each once it has ended."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from treefind.model.graph import Graph
from treefind.model.text import counted
from treefind.model.times import Cut, moment
from treefind.nulls.history.model import HistoryNull
from treefind.results.attacks import LoggedFinding
from treefind.results.detection import Detection
from treefind.results.scans import Window
from treefind.results.verdicts import Choice, ShapeTest, Status
from treefind.trees.logs.judging import Judge, Verdict
from treefind.trees.logs.sight import Locator, Rows, Sight
from treefind.trees.logs.state import ScanState
from treefind.trees.logs.tuning import LASTING_ALARMS


class Tile(NamedTuple):
    """A judged window that waits for its end to be learned. Tiles do not overlap."""

    whole: Sight
    judged: Sight
    """Without the findings that the user has accepted."""
    findings: list[LoggedFinding]


class Scanner:
    """Takes the windows in the order of their starts. `accepted` has the ids of normal findings."""

    def __init__(self, state: ScanState, locate: Locator, accepted: Collection[str]) -> None:
        self.state, self._locate, self._accepted = state, locate, accepted
        self._judge = Judge(state.request)
        self.unlearned: Tile | None = None
        self._unmet = set(accepted) - state.cases.ids()

    def unmet_notes(self, ids: Collection[str]) -> list[str]:
        """For those of the accepted `ids` that no finding has had so far, as if mistyped."""
        unmet = sorted(self._unmet.intersection(ids))
        return [f"no finding has the id {id!r}, so `accept` did nothing for it" for id in unmet]

    def learn_before(self, time: int) -> int | None:
        """Learn the tile that has ended by `time`, if one waits, and give its end."""
        tile = self.unlearned
        if tile is None or (end := tile.whole.start + self.state.request.window) > time:
            return None
        self._learn(tile)
        self.unlearned = None
        return end

    def window(self, cut: Cut, graph: Graph) -> Window:
        self.learn_before(cut.start)
        state, request = self.state, self.state.request
        judged = whole = Sight(state, cut.start, Rows(graph, self._locate), self._judge.tests)
        earlier = counted(min(state.past.windows, request.history), "earlier window")
        choice = Choice(HistoryNull.name, earlier)
        while True:
            verdict = self._verdict(judged, choice)
            findings = [state.cases.named(finding, cut.start) for finding in verdict.findings]
            for finding in findings * cut.is_step:
                state.cases.add(finding, cut.start, state.past.windows)
            if not (normal := [finding for finding in findings if finding.id in self._accepted]):
                break
            self._unmet -= {finding.id for finding in normal}
            judged = judged.without(normal)
        if cut.is_tile:
            self.unlearned = Tile(whole, judged, findings)
        trees = request.trees
        detection = Detection.of(graph, choice, trees.alpha, trees.settings.seed, verdict.tests, {})
        if findings:
            strongest = verdict.leads[0].place
            detection = replace(
                detection, detected=True, strongest=strongest, findings=tuple(findings)
            )
        return Window(
            **vars(detection),
            start=moment(cut.start),
            end=moment(cut.start + request.window),
            late_rows=cut.late_rows,
            has_new_finding=_is_any_new(findings),
        )

    def _verdict(self, sight: Sight, choice: Choice) -> Verdict:
        request = self.state.request
        if self.state.is_warm:
            return self._judge.verdict(sight)
        note = f"warm-up: {choice.reason}, and a test needs {request.warm_up}"
        tests = [
            ShapeTest(shape=shape.kind, arity=shape.arity, status=Status.WARM_UP, note=note)
            for shape in request.trees.shapes
        ]
        return Verdict(tests, [])

    def _learn(self, tile: Tile) -> None:
        """Findings are left out, so that an attack hides neither itself nor a later one."""
        state, request = self.state, self.state.request
        state.alarms.append(_is_any_new(tile.findings))
        withheld = [] if sum(state.alarms) >= LASTING_ALARMS else tile.findings
        clean = tile.judged.without(withheld)
        for test in filter(state.is_settled, self._judge.tests):
            score = clean.score(test)
            # What still stands out without the findings is the rest of an attack.
            if not withheld or score < state.law(test).cut_off(self._judge.level(test)):
                state.scores(test).append(score)

        learned = clean if tile.judged is tile.whole else tile.whole.without(withheld, tests=())
        # A chain may go on in the next window. A sweep would start one at each of its targets.
        stars = [one for one in tile.findings if one.shape == "star"]
        going_on = clean if stars == withheld else tile.judged.without(stars, tests=())
        learned.core.learn(going_on.core)
        state.past.windows += 1
        last = dict([*state.recent_rows.items()][-1:])
        state.recent_rows = last | {going_on.start: going_on.rows}
        state.cases.forget_before(state.past.windows - request.history)


def _is_any_new(findings: list[LoggedFinding]) -> bool:
    return any(not finding.seen_before for finding in findings)
