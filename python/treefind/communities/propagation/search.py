"""The search for groups: from partitions where the edges are clear, and else from many starts."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from treefind.communities.propagation import budgets, tuning
from treefind.communities.propagation.fitting import Fitter
from treefind.communities.propagation.grouping import Grouping, agreeing
from treefind.communities.propagation.levels import Levels
from treefind.communities.propagation.number import grid_for, number_of_groups
from treefind.communities.propagation.observations import Observations
from treefind.communities.propagation.ties import Partition, Ties
from treefind.runtime.caching import cached_property


@dataclass(frozen=True)
class Search:
    observed: Observations
    seed: int

    def grouping(self, groups: int | None, fewest: int = 2) -> Grouping:
        """With so many `groups`, or else with the best number from the `fewest` up."""
        found, observed = self._grouping(groups, fewest), self.observed
        if not groups and self._has_levels(None):
            found = replace(found, levels=tuple(self._levels.others(len(np.unique(found.labels)))))
        if not (observed.is_lone and observed.is_weighted and observed.edges > 1):
            return found
        # Weights that are only noise lead to groups of a few heavy edges, which the others deny.
        even = Search(replace(observed, weights=()), self.seed)
        if Partition(even._levels.ties, found.labels, 0).is_clear:
            return found
        other = even.grouping(groups, fewest)
        differs = agreeing(found.labels, other.labels).mean() < 1 / 2
        return other if other.is_convincing and differs else found

    def _grouping(self, groups: int | None, fewest: int) -> Grouping:
        if not self._has_levels(groups):
            return self._fitted(groups or number_of_groups(self._fitter, fewest).groups)
        if self._rests_on_levels(groups):
            return self._finished(self._levels.level(groups), groups)
        if not (chosen := groups):
            level = self._levels.best
            guess = level if self.observed.is_lone and level.groups >= fewest else None
            chosen, is_blocked = number_of_groups(self._fitter, fewest, guess)
            is_beyond = level.groups > chosen >= grid_for(self.observed)[-1]
            if level.is_clear and (is_blocked or is_beyond):
                return self._finished(level, None)
        found = self._fitted(chosen)
        # Thinning can leave too little of overlapping cliques to show their groups.
        if any(self.observed.cliquishness) and self._has_missed(found):
            return self._finished(self._levels.level(groups), groups)
        # Faint weights may hold groups that neither all edges nor the heavy ones show.
        if self.observed.is_lone and self.observed.is_weighted and not found.is_convincing:
            return self._finished(self._levels.level(groups), groups)
        return found

    @property
    def _is_like_model(self) -> bool:
        observed = self.observed
        return observed.is_plain and not observed.is_weighted and not observed.two_sided

    def _has_levels(self, groups: int | None) -> bool:
        """Two groups in data like the model's need no partition to start from."""
        is_simple = self._is_like_model and groups == 2
        return self.observed.edges > 1 and not len(self.observed.known) and not is_simple

    def _rests_on_levels(self, groups: int | None) -> bool:
        observed = self.observed
        if groups and groups > observed.most_groups:
            return True
        if not observed.is_lone:
            return False
        level = self._levels.best
        is_for_runs = self._is_like_model and (groups or level.groups) <= budgets.FEW_GROUPS
        # Runs from noise would find two sides, or take triangles for independent evidence.
        return bool(observed.two_sided or any(observed.clustering)) or (
            level.is_clear and not is_for_runs
        )

    def _has_missed(self, found: Grouping) -> bool:
        """Whether the layers hold clear groups, and a fit without covariates shows none."""
        if found.centroids is not None or Partition(self._levels.ties, found.labels, 0).is_clear:
            return False
        return self._levels.best.is_clear

    def _fitted(self, groups: int) -> Grouping:
        is_guessed = self.observed.is_lone or groups > budgets.FEW_GROUPS
        guess = (
            self._levels.level(groups).labels if is_guessed and self._has_levels(groups) else None
        )
        fit = self._fitter.thorough(groups, guess)
        if fit.is_captured and (bare := self._bare.grouping(groups)).is_convincing:
            return bare
        return Grouping.of_fit(fit)

    @property
    def _bare(self) -> Search:
        """Without the covariates."""
        return Search(replace(self.observed, attributes=None), self.seed)

    def _finished(self, level: Partition, groups: int | None) -> Grouping:
        """The best of this level and its rivals, after a full run if that does it no harm."""
        observed, levels = self.observed, self._levels
        rivals = [] if self._is_like_model else levels.rivals(level, groups)
        level, *rivals = sorted([level, *rivals], key=lambda found: -found.hope)
        count, others = groups or level.groups, [rival.labels for rival in rivals]
        if 2 <= count <= self._most_in_last_run:
            fit = self._fitter.settled(count, level.cut_to(count).labels)
            if fit.is_captured:
                return self._bare._finished(level, groups)
            # In a small or dense layer, the short cycles can lead a run astray.
            loss = level.hope - Partition(level.ties, fit.labels, level.resolution).hope
            if not observed.is_lone or loss <= tuning.NEARLY_AS_GOOD * abs(level.hope):
                return replace(Grouping.of_fit(fit), rivals=others)
        layers = [level] if len(observed.layers) == 1 else self._in_layers(level)
        return replace(Grouping.of_partition(level, layers), rivals=others)

    @property
    def _most_in_last_run(self) -> int:
        """On a lone layer, a run adds little to a level with many groups, or in the model."""
        observed = self.observed
        if observed.is_weighted or observed.two_sided or (observed.is_lone and self._is_like_model):
            return 0
        return grid_for(observed)[-1] if observed.is_lone else observed.affordable_groups

    def _in_layers(self, level: Partition) -> list[Partition | None]:
        observed = self.observed
        return [
            Partition(Ties(observed.nodes, [layer], [weights]), level.labels, level.resolution)
            if layer.edge_count
            else None
            for layer, weights in zip(observed.layers, observed.layer_weights, strict=True)
        ]

    @cached_property
    def _levels(self) -> Levels:
        observed = self.observed
        ties = Ties(observed.nodes, observed.layers, observed.weights)
        return Levels(ties, self._is_like_model, self.seed)

    @cached_property
    def _fitter(self) -> Fitter:
        """On all edges, or on the heavy ones if those show groups more clearly."""
        fitters = [Fitter.of(edges, self.seed) for edges in self.observed.readings(self.seed)]
        if len(fitters) == 1:
            return fitters[0]
        groups = max(min(self._levels.best.groups, budgets.FEW_GROUPS), 2)
        return max(fitters, key=lambda fitter: fitter.quick(groups).conditional_gain)
