"""Partitions from coarse to fine, and the level at which the groups stand out most."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, repeat

import numpy as np

from treefind.communities.propagation import budgets, tuning
from treefind.communities.propagation.ties import Partition, Ties
from treefind.runtime.caching import cached_property


@dataclass(frozen=True)
class Levels:
    ties: Ties
    is_like_model: bool
    seed: int

    @cached_property
    def best(self) -> Partition:
        """It is polished."""
        return self._polished([max(self._tried, key=self._score)])[0]

    def level(self, groups: int | None) -> Partition:
        """The best, or the best with so many `groups` that can be cut from a finer one."""
        if not groups:
            return self.best
        levels = list(self._tried)
        while levels[-1].groups < groups and levels[-1].resolution < self.ties.nodes:
            levels += self._searched([2 * levels[-1].resolution])
        if not self._is_large:
            # A cut loses least from a level that has hardly more groups.
            steps = [(a, b) for a, b in pairwise(levels) if a.groups < groups < b.groups]
            levels += self._searched([math.sqrt(a.resolution * b.resolution) for a, b in steps])
        finer = [level for level in (self.best, *levels) if level.groups >= groups] or levels[-1:]
        cut = max((level.cut_to(groups) for level in finer), key=lambda cut: cut.gain)
        return self._polished([cut])[0]

    def others(self, groups: int) -> list[int]:
        """How many groups the levels have that also fit, if at least twice or half these `groups`.

        They are the best level, and the coarser and the finer one that add most to it.
        """
        best, most = self.best, self.ties.nodes / tuning.FEWEST_MEMBERS
        clear = [level for level in self._tried if level.is_clear and level.groups <= most]
        coarser = {it.groups: best.gain_within(it) for it in clear if 2 * it.groups <= best.groups}
        finer = {it.groups: it.gain_within(best) for it in clear if it.groups >= 2 * best.groups}
        counts = [best.groups] * best.is_clear
        for gains in (coarser, finer):
            if max(gains.values(), default=0) > tuning.CONVINCING:
                counts.append(max(gains, key=gains.__getitem__))
        return sorted(count for count in counts if not groups / 2 < count < groups * 2)

    def rivals(self, level: Partition, groups: int | None) -> list[Partition]:
        """What searches with other seeds find, cut to any set number of `groups`."""
        if self._is_large:
            return [replace(self, seed=self.seed + 1).level(groups)]
        count = min(budgets.TIES_IN_LEVEL // self.ties.edges, budgets.MOST_RIVALS)
        seeds = [self.seed + rival * budgets.ROUNDS for rival in range(1, count + 1)]
        found = self.ties.searched(zip(repeat(level.resolution), seeds), budgets.ROUNDS)
        return self._polished([rival.cut_to(groups) if groups else rival for rival in found])

    def _score(self, level: Partition) -> float:
        """Real data have groups within groups, so there a finer level must gain a share more.

        Of levels that are nearly as good, that of plain modularity is the safest.
        """
        if self.is_like_model or level.hope < 0:
            return level.hope
        doublings = min(abs(math.log2(level.resolution)), 1)
        hope = level.hope * (1 - tuning.NEARLY_AS_GOOD * doublings)
        return float(hope / math.log(max(level.groups, 2)) ** tuning.COARSENESS)

    @cached_property
    def _tried(self) -> list[Partition]:
        """The usual resolutions, and finer ones while the levels are nearly the best."""
        levels = self._searched(tuning.RESOLUTIONS)
        if not any(level.is_clear for level in levels):
            return [*self._grown(levels[-1]), *levels]
        while (finest := levels[-1]).resolution < self.ties.nodes:
            if finest.hope <= (1 - tuning.NEARLY_AS_GOOD) * max(level.hope for level in levels):
                break
            levels += self._searched([2 * finest.resolution, 4 * finest.resolution])
        return levels

    def _searched(self, resolutions: Sequence[float]) -> list[Partition]:
        """In a large graph, each level merges the groups of the next finer one."""
        if not self._is_large:
            return self.ties.searched(zip(resolutions, repeat(self.seed)), budgets.ROUNDS)
        levels = [Partition(self.ties, np.arange(self.ties.nodes, dtype=np.uint32), math.inf)]
        for resolution in reversed(resolutions):
            levels.append(levels[-1].merged(resolution, self.seed))
        return levels[:0:-1]

    def _grown(self, level: Partition) -> Iterator[Partition]:
        """Clear levels from small pieces of faint groups, which belief propagation makes purer."""
        fine = [resolution for resolution in tuning.RESOLUTIONS if resolution >= 1]
        for resolution in (level.resolution, *reversed(fine)):
            (purer,) = self.ties.polished([level], budgets.GROWING_SWEEPS)
            last, level = level, purer.merged(resolution, self.seed)
            if level.is_clear:
                yield level
            if last.is_clear and level.hope < (1 + tuning.NEARLY_AS_GOOD) * last.hope:
                return

    def _polished(self, levels: list[Partition]) -> list[Partition]:
        """Faint groups would run into one, so they get a single sweep."""
        are_clear = any(level.is_clear for level in levels)
        return self.ties.polished(levels, budgets.SPARSE_SWEEPS if are_clear else 1)

    @property
    def _is_large(self) -> bool:
        return self.ties.edges * budgets.ROUNDS > budgets.TIES_IN_LEVEL
