"""From a window's score to its p-value, by the tail of the scores of clean windows.

A score is a log likelihood ratio. Its tail under the null is about exponential, with a scale near 1
where the null fits and a larger one where it does not.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

from treefind.nulls.history.tuning import LOWEST_START, MOST_GAIN, PRIOR_SCORES, TAIL_SHARE
from treefind.runtime.caching import cached_property
from treefind.stats.monte_carlo import Tail, rank_p_value


class CleanScores:
    """The law of the next clean score, given some. A window without a copy scores −∞.

    `scale` is the one to expect of the tail. A p-value is at least one over `gain` times the ratio.

    Examples
    --------
    >>> clean = CleanScores([-5.0, -3.0, -2.5, -1.0, 0.5] * 4)
    >>> [round(math.exp(clean.ln_p(score)), 4) for score in (-2.7, 1.0, 9.0)]
    [0.619, 0.0428, 0.0002]
    """

    def __init__(
        self, scores: Iterable[float], scale: float = 1.0, gain: float = MOST_GAIN
    ) -> None:
        self._ln_gain, self._scale, self._scores = math.log(gain), scale, sorted(scores)

    @cached_property
    def tail(self) -> Tail:
        top = self._scores[-math.ceil(TAIL_SHARE * len(self._scores)) - 1 :]
        return Tail.above(max([*top[:1], LOWEST_START]), self._scores, PRIOR_SCORES, self._scale)

    def ln_p(self, score: float) -> float:
        if not self._scores:
            return min(-score, 0.0)
        if (least := -score - self._ln_gain) >= 0:
            return 0.0
        if score > self.tail.start:
            ln_p = self.tail.ln_p(score)
        else:
            ln_p = math.log(rank_p_value(score, self._scores))
        return min(max(ln_p, least), 0.0)

    def cut_off(self, level: float) -> float:
        """The lowest score in the tail whose p-value is at most `level`."""
        return max(self.tail.cut_off(level), -self._ln_gain - math.log(level))
