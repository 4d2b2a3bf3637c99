"""The verdict on one window: three families of tests within one level, and their findings."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from treefind.model.shapes import Shape
from treefind.results.attacks import LoggedFinding
from treefind.results.verdicts import ShapeTest, Status, p_value_of
from treefind.trees.findings import discoveries
from treefind.trees.logs.hops import SHAPES, outline, timed_finding, untimed_finding
from treefind.trees.logs.sight import Sight, pairs_of
from treefind.trees.logs.state import ScanRequest, Test, Timed
from treefind.trees.logs.tuning import CHAINS_WEIGHT, FANS_WEIGHT, SHAPES_WEIGHT
from treefind.trees.trials import Trial


class Lead(NamedTuple):
    """A copy, with the place among the shapes of the test that it answers."""

    place: int
    test: ShapeTest
    finding: LoggedFinding


class Verdict(NamedTuple):
    """`leads` are significant, and the strongest is first."""

    tests: list[ShapeTest]
    leads: list[Lead]

    @property
    def findings(self) -> list[LoggedFinding]:
        return [lead.finding for lead in self.leads]


class Judge:
    """Divides `alpha` among the tests that a request asks for. A given size has no timed test."""

    def __init__(self, request: ScanRequest) -> None:
        self._trees = request.trees
        free = {s.kind: place for place, s in enumerate(self._trees.shapes) if s.size is None}
        self._places = {"path": free.get("connected")} | free
        weights: dict[Timed, int] = {}
        if self._places["path"] is not None:
            weights["chains"] = CHAINS_WEIGHT
        if "star" in free:
            weights["fans"] = FANS_WEIGHT
        total = SHAPES_WEIGHT + sum(weights.values())
        self._shares = {test: weight / total for test, weight in weights.items()}
        self._shapes_share = SHAPES_WEIGHT / total
        self._shapes_request = replace(self._trees, alpha=self._trees.alpha * self._shapes_share)
        self.tests: list[Test] = [*self._trees.shapes, *weights]

    def level(self, test: Test) -> float:
        if isinstance(test, Shape):
            return self._trees.alpha * self._shapes_share / len(self._trees.shapes)
        return self._trees.alpha * self._shares[test]

    def verdict(self, sight: Sight) -> Verdict:
        """Sweeps and floods are taken out first, since any shape can be threaded through one."""
        best_fan, fans = self._timed(sight, "fans")
        found = _distinct(fans)
        rest = sight.without([fan.finding for fan in found])
        best_chain, chains = self._timed(rest, "chains")
        tests, copies = self._untimed(rest)
        found += _reconciled(chains, copies)
        found.sort(key=lambda lead: _ln_p(lead.test))
        for place, test in [*best_fan, *best_chain]:
            tests[place] = min(tests[place], test, key=_ln_p)
        for place, test, _ in reversed(found):
            tests[place] = test
        return Verdict(self._with_clear_trees(tests), found)

    def _timed(self, sight: Sight, test: Timed) -> tuple[list[tuple[int, ShapeTest]], list[Lead]]:
        """The best attack with its place, if it is any evidence, and those that are significant."""
        if test not in self._shares:
            return [], []
        law, tests, leads = sight.state.law(test), [], []
        if law.ln_p(sight.score(test)) >= math.log(self._shares[test]):
            return [], []
        for attack in sight.attacks(test, law.cut_off(self.level(test))):
            ln_p = min(law.ln_p(attack.score) - math.log(self._shares[test]), 0.0)
            place = self._places.get(SHAPES[attack.form])
            if ln_p < 0 and place is not None:
                nodes, edges = outline(sight, attack)
                judged = ShapeTest(
                    shape=self._trees.shapes[place].kind,
                    status=Status.of(ln_p, math.log(self._trees.alpha)),
                    p_value=p_value_of(ln_p),
                    ln_p_value=ln_p,
                    size=len(nodes),
                    nodes=nodes,
                    edges=edges,
                    note=f"a {attack.form} in time: ln likelihood ratio {attack.score:.1f}",
                )
                tests.append((place, judged))
                if judged.detected:
                    leads.append(Lead(place, judged, timed_finding(sight, attack, judged)))
        return tests[:1], leads

    def _untimed(self, sight: Sight) -> tuple[list[ShapeTest], list[Lead]]:
        trial, leads = Trial(sight.rows.graph, self._shapes_request, sight.null), []
        for found in islice(discoveries(trial, sight.null_of), self._trees.max_findings):
            test = self._adjusted(found.test)
            finding = untimed_finding(sight.rows, found.finding(), test.p_value or 0.0)
            leads.append(Lead(found.place, test, finding))
        return list(map(self._adjusted, trial.tests)), leads

    def _adjusted(self, test: ShapeTest) -> ShapeTest:
        if not test.ln_p_value:
            return test
        ln_p = min(test.ln_p_value - math.log(self._shapes_share), 0.0)
        return replace(test, p_value=p_value_of(ln_p), ln_p_value=ln_p)

    def _with_clear_trees(self, tests: list[ShapeTest]) -> list[ShapeTest]:
        """The timed tests have run even where they came upon nothing."""
        for place in (self._places.get(kind) for kind in SHAPES.values()):
            if place is not None and tests[place].p_value is None:
                tests[place] = replace(
                    tests[place],
                    status=Status.CLEAR,
                    p_value=1.0,
                    ln_p_value=0.0,
                    note="nothing stands out",
                )
        return tests


def _ln_p(test: ShapeTest) -> float:
    return math.inf if test.ln_p_value is None else test.ln_p_value


def _distinct(fans: list[Lead]) -> list[Lead]:
    """When many nodes sweep the same targets, their floods are the same rows again."""
    if len(fans) < 2:
        return fans
    taken: set[tuple[str, str]] = set()
    kept = []
    for fan in fans:
        pairs = set(pairs_of(fan.finding))
        if 2 * len(pairs & taken) < len(pairs):
            kept.append(fan)
            taken |= pairs
    return kept


def _reconciled(timed: list[Lead], untimed: list[Lead]) -> list[Lead]:
    """One structure is one finding. Where copies touch, those with more evidence stand."""
    kept = timed
    for copy in untimed:
        nodes = set(copy.finding.nodes)
        apart = [lead for lead in kept if nodes.isdisjoint(lead.finding.nodes)]
        if len(apart) == len(kept) or _evidence([*apart, copy]) > _evidence(kept):
            kept = [*apart, copy]
    return kept


def _evidence(leads: list[Lead]) -> float:
    return sum(hop.evidence for lead in leads for hop in lead.finding.hops)
