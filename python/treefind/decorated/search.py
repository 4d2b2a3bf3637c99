"""Algorithms 1 and 2, and the long walks, behind `detect` and `reconstruct`."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treefind.community_options import ROUNDINGS, SHAPE, CommunityOptions
from treefind.community_results import (
    Communities,
    CommunityTest,
    Member,
    Members,
    verdict_on,
    why_no_groups,
)
from treefind.decorated import labels, nulls, walks
from treefind.decorated.budget import TRY_WALKS, Cost
from treefind.decorated.channels import Channels
from treefind.decorated.counting import model_for
from treefind.decorated.cycles import CycleStatistic
from treefind.decorated.model import Floats
from treefind.decorated.sums import Sums
from treefind.errors import ParameterError
from treefind.graph import Graph
from treefind.nulls.choice import Choice
from treefind.nulls.layers import misfit, pick_null
from treefind.parameters import check_alpha, check_seed
from treefind.results import Detection

_PAPERS_LENGTH = 4
_TAU_SHARE = 0.5
_NO_LAYER = "without edges, groups cannot be told from correlated covariates"


@dataclass(frozen=True)
class Search:
    """`cycles` and `paths` are one pair: cycles test, and paths give the labels."""

    network: Graph
    channels: Channels
    method: str
    length: int
    null: Choice
    alpha: float
    seed: int
    options: CommunityOptions

    @staticmethod
    def of(
        network: Graph,
        method: str,
        mean_degree: float | Iterable[float] | None,
        null: str,
        alpha: float,
        seed: int,
        options: CommunityOptions,
    ) -> Search:
        check_alpha(alpha)
        _check(method, options)
        given = options.get("epsilon"), options.get("mu"), options.get("rho")
        channels = Channels.of(network, model_for(network, mean_degree, *given), None, True)
        length = options.get("length")
        if length is None:
            length = walks.DEFAULT_LENGTH if method == "walks" else _PAPERS_LENGTH
        choice = pick_null(null, lambda: misfit(channels.cores))
        return Search(network, channels, method, length, choice, alpha, check_seed(seed), options)

    @property
    def detection(self) -> Detection:
        test = self._affordable(tests=True, locates=False)._test()
        return verdict_on(self.network, test, self.null, self.alpha, self.seed)

    def reconstruction(self, assume_present: bool) -> Communities:
        search = self._affordable(tests=not assume_present, locates=True)
        test = None if assume_present else search._test()
        members: Sequence[Member]
        if test is None or test.detected:
            members, note = search._members(), "the probabilities hold if the given model does"
            if reason := misfit(self.channels.cores):
                note += f", and it does not: {reason}"
        else:
            members, note = (), why_no_groups(test, self.alpha)
        return Communities(
            shape=SHAPE,
            detected=None if test is None else test.detected,
            p_value=None if test is None else test.p_value,
            null=self.null.name,
            null_reason=self.null.reason,
            groups=2,
            method=self.method,
            length=search.length,
            parameters=self.channels.model,
            note=note,
            nodes=members,
            network=self.network,
        )

    @cached_property
    def _sums(self) -> Sums:
        return Sums(self.length, self.options.get("colourings"), self.seed)

    @property
    def _rounding(self) -> str:
        return self.options.get("rounding") or ROUNDINGS[0]

    def _affordable(self, tests: bool, locates: bool) -> Search:
        """This search, or a shorter one if no length was asked for and that is what fits."""
        channels, is_walks = self.channels, self.method == "walks"
        walk = walks.walk_cost(channels, self.length) if is_walks else None
        cost, draws = Cost(0, 0), nulls.most_draws(self.alpha)
        if tests:
            cost += self._draw_cost() * (draws + 1)
        if locates:
            scores = walk or labels.path_cost(channels, self._sums, self._rounding)
            cost += scores * (labels.trials(channels.nodes) + 1)
        if not cost.fits and "length" not in self.options and self.length == _PAPERS_LENGTH:
            return replace(self, length=self.length - 1)._affordable(tests, locates)
        remedy = TRY_WALKS if self.length > 3 else "take --method walks"
        if is_walks:
            remedy = "lower --length" + ", or take reconstruct --assume-present" * tests
        drawing = f", with {draws:,} null draws," * tests
        cost.check(f"--method {self.method} at length {self.length}{drawing}", remedy)
        return self

    def _draw_cost(self) -> Cost:
        drawing = nulls.draw_cost(self.channels, self.null.name)
        if self.method == "walks":
            return drawing + walks.walk_cost(self.channels, self.length)
        return drawing + self._sums.cost(self.channels, "cycles")

    def _statistic(self, channels: Channels) -> float:
        if self.method == "walks":
            return walks.WalkStatistic.of(channels, self.length, self.seed).growth
        return CycleStatistic.of(channels, self._sums).value

    def _scores(self, channels: Channels) -> Floats:
        if self.method == "walks":
            return walks.WalkStatistic.of(channels, self.length, self.seed).scores
        return labels.path_scores(channels, self._sums, self._rounding)

    def _test(self) -> CommunityTest:
        channels, z, tau = self.channels, None, None
        if self.method == "walks":
            observed = self._statistic(channels)
            note = f"non-backtracking walks of length {self.length} grow by {observed:.3f}"
        else:
            cycles = CycleStatistic.of(channels, self._sums)
            observed, z = cycles.value, cycles.z
            tau = (self.options.get("tau_share") or _TAU_SHARE) * cycles.planted_mean
            note = (
                f"cycles of length {self.length}: f_H = {observed:.3g}, z = {z:.3g}, τ = {tau:.3g}"
            )
        p_value, draws = None, 0
        if channels.edges:
            against = channels, self.null.name, self.alpha, self.seed, self._draw_cost().bytes
            p_value, draws = nulls.p_value(self._statistic, observed, *against)
        return CommunityTest(
            shape=SHAPE,
            detected=None if p_value is None else p_value <= self.alpha,
            p_value=p_value,
            ln_p_value=None if p_value is None else math.log(p_value),
            size=None,
            arity=None,
            height=None,
            nodes=(),
            edges=(),
            note=f"{note}; {draws} null draws" if draws else _NO_LAYER,
            method=self.method,
            length=self.length,
            parameters=channels.model,
            statistic=observed,
            draws=draws,
            z=z,
            tau=tau,
            above_tau=None if tau is None else observed >= tau,
        )

    def _members(self) -> Members:
        scores = self._scores(self.channels)
        chances = labels.probabilities(scores, self._scores, self.channels, self.seed)
        # The sign of an eigenvector is arbitrary, so the first node with a score is in group 0.
        groups = (scores * np.sign(scores[np.argmax(scores != 0)]) < 0).astype(int)
        return Members(self.network, (0, 1), groups, chances)


def _check(method: str, options: CommunityOptions) -> None:
    if "known" in options:
        raise ParameterError(f"--method {method} cannot use --known: leave the method out")
    if options.get("groups", 2) != 2:
        raise ParameterError(f"--method {method} finds 2 groups, not {options['groups']}")
    if options.get("rounding", ROUNDINGS[0]) not in ROUNDINGS:
        raise ParameterError(f"--rounding must be {' or '.join(ROUNDINGS)}")
    if not 0 < (options.get("tau_share", _TAU_SHARE) or 0) < 1:
        raise ParameterError(f"--tau-share must be above 0 and below 1, not {options['tau_share']}")
    unused = [name for name in ("colourings", "tau_share", "rounding") if name in options]
    if method == "walks" and unused:
        flag = unused[0].replace("_", "-")
        raise ParameterError(f"--{flag} is for --method cycles and paths: leave it out")
