"""The history null, and the past that it learns."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence

from treefind import _core
from treefind.model.graph import Graph
from treefind.model.requests import Settings
from treefind.model.shapes import Shape
from treefind.nulls.history.tail import CleanScores
from treefind.nulls.history.tuning import (
    DOUBT,
    ENOUGH_SCORES,
    KEPT_SCORES,
    PLACE_ODDS,
    SETTLING,
    STAR_SCALE,
)
from treefind.nulls.weighted import WeightedNull, is_star, target_of
from treefind.runtime.caching import cached_property
from treefind.stats.monte_carlo import rank_p_value

_DRAWS = 60
"""The windows that are drawn from the null, or as many as hold `_DRAWN_EDGES`."""
_DRAWN_EDGES = 2_000_000
_FEWEST_DRAWS = 10


class Past:
    """What the earlier windows taught: their nodes and pairs, their rates, and their scores."""

    def __init__(self, length: int, seed: int) -> None:
        self.core = _core.History(length, seed)
        self.length = length
        self.windows = 0
        self._scores: dict[Shape, deque[float]] = {}
        self.is_baseline = False
        self._baseline: deque[HistoryNull] = deque(maxlen=KEPT_SCORES)

    @staticmethod
    def of(baseline: Sequence[Graph], seed: int) -> Past:
        """The past in which each of these graphs was a clean window, the oldest first."""
        past = Past(len(baseline), Settings(seed).seed)
        past.is_baseline = True
        for graph in baseline:
            window = HistoryNull(graph, Settings(seed), past)
            if past.windows >= SETTLING:
                past._baseline.append(window)
            past.learn(window)
        return past

    def scores(self, shape: Shape) -> deque[float]:
        if shape not in self._scores:
            scores = (window.score(shape) for window in self._baseline)
            # In one step, since the replicates of `power` share this past between threads.
            self._scores.setdefault(shape, deque(scores, KEPT_SCORES))
        return self._scores[shape]

    def law(self, shape: Shape) -> CleanScores:
        return CleanScores(self.scores(shape), _scale(shape))

    def learn(self, window: HistoryNull) -> None:
        self.core.learn(window.compared)
        self.windows += 1


class HistoryNull(WeightedNull):
    name = "history"
    meaning = "the network's own past, so that what it has done before counts as normal"
    instead = "the baseline"

    def __init__(self, graph: Graph, settings: Settings, past: Past) -> None:
        super().__init__(graph, settings)
        self._past = past

    @cached_property
    def compared(self) -> _core.Compared:
        return self._past.core.compare(self._graph.core, self._graph.name_set)

    def testable(self, shapes: Sequence[Shape]) -> list[Shape]:
        return [shape for shape in shapes if self._obstacle(shape) is None]

    def adopt(self, sight: _core.Sight, shapes: Sequence[Shape]) -> None:
        """Go by a sight of the same graph, which has sought these shapes."""
        self.compared = sight.compared
        self._scored |= zip(shapes, sight.copies, strict=True)
        self._finders |= dict.fromkeys(shapes, self.compared.search)

    def score(self, shape: Shape) -> float:
        """The log ratio of the best copy, or −∞."""
        scored = (self._scored if shape in self._scored else self.search([shape])).get(shape)
        return -math.inf if scored is None else scored.ln_ratio

    @property
    def _stands_alone(self) -> bool:
        return self._past.is_baseline

    def _fit(self) -> _core.WeightedSearch:
        return self.compared.search

    def _ln_p(self, shape: Shape, scored: _core.ScoredEmbedding) -> float:
        score, scores = scored.ln_ratio, self._past.scores(shape)
        if len(scores) >= ENOUGH_SCORES:
            return self._past.law(shape).ln_p(score)
        if score <= DOUBT:
            return 0.0
        count = min(_DRAWS, _DRAWN_EDGES // self._graph.edges)
        count *= count >= _FEWEST_DRAWS
        drawn = self.compared.simulated(target_of(shape), scored.found, count)
        law = CleanScores((-math.inf if one is None else one for one in drawn), _scale(shape))
        # Drawn windows fit the null better than real ones do, so they cannot lower the bound.
        ln_p = min(max(law.ln_p(score), DOUBT - score / _scale(shape)), 0.0)
        # A few real scores cannot show that a score is rare, but they can show that it is not.
        floor = rank_p_value(score, scores, counts_itself=False)
        return max(ln_p, math.log(floor)) if floor else ln_p

    def _ln_odds_of_place(self, shape: Shape, scored: _core.ScoredEmbedding) -> float:
        return scored.ln_ratio + PLACE_ODDS


def _scale(shape: Shape) -> float:
    return STAR_SCALE if is_star(shape) else 1.0
