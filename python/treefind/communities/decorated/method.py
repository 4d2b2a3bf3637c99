"""Algorithms 1 and 2, and the long walks, behind `detect` and `reconstruct`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from treefind.communities.decorated import labels, nulls, tuning, walks
from treefind.communities.decorated.budget import TRY_WALKS, Cost
from treefind.communities.decorated.channels import Channels, model_for
from treefind.communities.decorated.cycles import weigh_cycles
from treefind.communities.decorated.sums import RedrawnSummation, Summation
from treefind.communities.nulls import NO_EDGES, pick_null, why_not_random
from treefind.model.block_model import Floats
from treefind.model.graph import Graph
from treefind.model.requests import ROUNDINGS, CommunityRequest
from treefind.model.shapes import COMMUNITIES
from treefind.results.communities import Communities, DecoratedTest, Member, Members
from treefind.results.detection import Detection
from treefind.results.verdicts import Choice, Status, why_nothing
from treefind.runtime.caching import cached_property


@dataclass(frozen=True)
class DecoratedMethod:
    """`cycles` and `paths` are one pair: cycles test, and paths give the labels."""

    network: Graph
    channels: Channels
    request: CommunityRequest
    length: int
    null: Choice

    @staticmethod
    def of(network: Graph, request: CommunityRequest) -> DecoratedMethod:
        model = model_for(network, request.mean_degree, request.epsilon, request.mu, request.rho)
        channels = Channels.of(network, model, request.colour, request.standardise is not False)
        length = request.length
        if length is None:
            length = tuning.WALK_LENGTH if request.method == "walks" else tuning.PAPERS_LENGTH
        choice = pick_null(request.null, lambda: why_not_random(channels.cores))
        return DecoratedMethod(network, channels, request, length, choice)

    def test(self) -> Detection:
        test = self._for_test()._test()
        return Detection.by_one_test(
            self.network, self.null, self.request.alpha, self.request.seed, test
        )

    def locate(self, assume_present: bool) -> Communities:
        method = self._for_labels()
        test = None if assume_present else self._for_test()._test()
        members: Sequence[Member]
        if test is None or test.detected:
            members, note = method._members(), "the probabilities hold if the given model does"
            if reason := why_not_random(self.channels.cores):
                note += f", and it does not: {reason}"
        else:
            members, note = (), why_nothing(test.p_value, self.request.alpha, test.note)
        return Communities(
            shape=COMMUNITIES,
            detected=None if test is None else test.detected,
            p_value=None if test is None else test.p_value,
            null=self.null.name,
            null_reason=self.null.reason,
            groups=2,
            method=self.request.method,
            length=method.length,
            parameters=self.channels.model,
            note=note,
            nodes=members,
            network=self.network,
        )

    @cached_property
    def _sums(self) -> Summation:
        return Summation(self.length, self.request.colourings, self.request.seed)

    @cached_property
    def _redrawn(self) -> Summation:
        return RedrawnSummation(self.length, self.request.colourings, self.request.seed)

    @property
    def _rounding(self) -> str:
        return self.request.rounding or ROUNDINGS[0]

    @property
    def _shorter(self) -> DecoratedMethod | None:
        """What may be taken in place of this, if no length was asked for."""
        may_shorten = self.request.length is None and self.length == tuning.PAPERS_LENGTH
        return replace(self, length=self.length - 1) if may_shorten else None

    def _for_test(self) -> DecoratedMethod:
        draws = nulls.most_draws(self.request.alpha)
        cost = self._draw_cost() * (draws + 1)
        if self.request.method != "walks":
            cost += self._sums.cost(self.channels, "cycles")
        if not cost.fits and (shorter := self._shorter):
            return shorter._for_test()
        self._check(cost, f", with {draws:,} null draws,", ", or take reconstruct `assume_present`")
        return self

    def _for_labels(self) -> DecoratedMethod:
        if self.request.method == "walks":
            cost = walks.walk_cost(self.channels, self.length)
        else:
            cost = labels.path_cost(self.channels, self._sums, self._rounding)
        cost *= labels.trials(self.channels.nodes) + 1
        is_slow = self.channels.features and cost.seconds > tuning.PATIENT_SECONDS
        if (is_slow or not cost.fits) and (shorter := self._shorter):
            return shorter._for_labels()
        self._check(cost)
        return self

    def _check(self, cost: Cost, detail: str = "", other_remedy: str = "") -> None:
        remedy = TRY_WALKS if self.length > 3 else "take `method='walks'`"
        if self.request.method == "walks":
            remedy = "lower `length`" + other_remedy
        cost.check(f"`method={self.request.method!r}` at length {self.length}{detail}", remedy)

    def _draw_cost(self) -> Cost:
        drawing = nulls.draw_cost(self.channels, self.null.name)
        if self.request.method == "walks":
            return drawing + walks.walk_cost(self.channels, self.length)
        return drawing + self._redrawn.cost(self.channels, "cycles")

    def _statistic(self, channels: Channels) -> float:
        if self.request.method == "walks":
            return walks.WalkStatistic.of(channels, self.length, self.request.seed).growth
        return weigh_cycles(channels, self._redrawn).value

    def _scores(self, channels: Channels) -> Floats:
        if self.request.method == "walks":
            return walks.WalkStatistic.of(channels, self.length, self.request.seed).scores
        return labels.path_scores(channels, self._sums, self._rounding)

    def _test(self) -> DecoratedTest:
        channels, z, tau = self.channels, None, None
        if self.request.method == "walks":
            observed = self._statistic(channels)
            note = f"non-backtracking walks of length {self.length} grow by {observed:.3f}"
        else:
            cycles = weigh_cycles(channels, self._redrawn)
            observed, z = cycles.value, cycles.z
            tau = (self.request.tau_share or tuning.TAU_SHARE) * cycles.planted_mean
            note = (
                f"cycles of length {self.length}: f_H = {observed:.3g}, z = {z:.3g}, τ = {tau:.3g}"
            )
        p_value, draws = None, 0
        if channels.edges:
            against = self.null.name, self.request.alpha, self.request.seed, self._draw_cost().bytes
            p_value, draws = nulls.p_value(self._statistic, observed, channels, *against)
        return DecoratedTest(
            shape=COMMUNITIES,
            status=Status.of(p_value, self.request.alpha),
            p_value=p_value,
            ln_p_value=None if p_value is None else math.log(p_value),
            note=f"{note}; {draws} null draws" if draws else NO_EDGES,
            method=self.request.method,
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
        chances = labels.probabilities(scores, self._scores, self.channels, self.request.seed)
        # The sign of an eigenvector is arbitrary, so the first node with a score is in group 0.
        groups = (scores * np.sign(scores[np.argmax(scores != 0)]) < 0).astype(int)
        return Members(self.network, (0, 1), groups, chances)
