"""From a window's score to its p-value, by the tail of the scores of clean windows.

A score is a log likelihood ratio. Its tail under the null is about exponential, with a scale near 1
where the null fits and a larger one where it does not.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterable
from operator import neg

TAIL_SHARE = 0.2
"""The tail is the highest scores: this share of them, but none below `LOWEST_START`."""
LOWEST_START = -3.0
PRIOR_SCORES = 14
"""The scale that is expected counts as this many scores."""
MOST_GAIN = 30
"""However low the clean scores were, a p-value is at least one over this times the ratio."""


class Tail:
    """The law of the next clean score, given some. A window without a copy scores −∞.

    `scale` is the one to expect of the tail.

    Examples
    --------
    >>> tail = Tail([-5.0, -3.0, -2.5, -1.0, 0.5] * 4)
    >>> [round(math.exp(tail.ln_p(score)), 4) for score in (-2.7, 1.0, 9.0)]
    [0.619, 0.0428, 0.0002]
    """

    def __init__(self, scores: Iterable[float], scale: float = 1.0) -> None:
        self._scores = sorted(scores, reverse=True)
        top = self._scores[: math.ceil(TAIL_SHARE * len(self._scores)) + 1]
        self._start = max([*top[-1:], LOWEST_START])
        excesses = [score - self._start for score in top if score > self._start]
        self._ln_share = math.log((len(excesses) + 1) / (len(self._scores) + 1))
        self._count = len(excesses) + PRIOR_SCORES
        self._sum = sum(excesses) + PRIOR_SCORES * scale

    def ln_p(self, score: float) -> float:
        if not self._scores:
            return min(-score, 0.0)
        if score <= self._start:
            rank = 1 + bisect_right(self._scores, -score, key=neg)
            ln_p = math.log(rank / (len(self._scores) + 1))
        else:
            # The scale is not known, and the mean over its posterior has a power tail.
            ln_p = self._ln_share - self._count * math.log1p((score - self._start) / self._sum)
        return min(max(ln_p, -score - math.log(MOST_GAIN)), 0.0)

    def cut_off(self, p: float) -> float:
        """The score in the tail that has this p-value."""
        ln_rarity = max(self._ln_share - math.log(p), 0.0)
        return self._start + self._sum * math.expm1(ln_rarity / self._count)
