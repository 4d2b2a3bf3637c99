"""Ways to tell every node's class from some known ones. Each gives log odds, up to a factor."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from treefind.communities.propagation import budgets, tuning
from treefind.communities.propagation.eigen import Matrix, as_matrix
from treefind.communities.propagation.levels import Levels
from treefind.communities.propagation.observations import Groups, Observations
from treefind.communities.propagation.ties import Ties
from treefind.runtime.caching import cached_property


@dataclass(frozen=True)
class Guessers:
    observed: Observations
    seed: int

    def odds(self, marks: Matrix, shares: Matrix) -> dict[str, Matrix]:
        """`marks` has a 1 at the class of each known node. `shares` are the classes' sizes."""
        odds = {name: _by_regression(rows, marks, shares) for name, rows in self._points.items()}
        if self.observed.edges:
            odds["spreading"] = self._by_spreading(marks, shares)
            odds["communities"] = self._by_groups(marks, shares)
        return odds

    def _by_spreading(self, marks: Matrix, shares: Matrix) -> Matrix:
        """Label propagation (Zhou et al., 2004)."""
        spread = marks
        for _ in range(budgets.SPARSE_SWEEPS):
            spread = marks + tuning.REACH * (self._step @ spread)
        totals = spread.sum(axis=1, keepdims=True)
        ratios = spread / totals.clip(1e-30) / shares
        return as_matrix((totals > 0) * np.log(ratios + tuning.LEAST_RATIO))

    def _by_groups(self, marks: Matrix, shares: Matrix) -> Matrix:
        """By the known nodes in a node's community, so a class may be several of those."""
        chances = np.zeros_like(marks)
        for labels in self._partitions:
            counts = np.zeros((labels.max() + 1, len(shares)), np.float32)
            np.add.at(counts, labels[marks.any(axis=1)], marks[marks.any(axis=1)])
            chances += ((counts + shares) / (counts.sum(axis=1, keepdims=True) + 1))[labels]
        return as_matrix(np.log(chances / len(self._partitions) / shares))

    @cached_property
    def _step(self) -> Any:
        """The mean over the layers of their weights, each over the root of its ends' volumes."""
        from scipy.sparse import csr_array, diags_array

        observed, steps = self.observed, []
        for layer, weights in zip(observed.layers, observed.layer_weights, strict=True):
            ties = Ties(observed.nodes, [layer], [weights])
            scales = diags_array(as_matrix(ties.volumes.clip(1e-30) ** -0.5))
            matrix = csr_array(ties.core.rows(), shape=scales.shape)
            steps.append(scales @ matrix @ scales / np.float32(len(observed.layers)))
        return sum(steps[1:], steps[0])

    @cached_property
    def _partitions(self) -> list[Groups]:
        observed = self.observed
        ties = Ties(observed.nodes, observed.layers, observed.weights)
        levels = Levels(ties, True, self.seed)
        return [found.labels for found in (levels.best, *levels.rivals(levels.best, None))]

    @cached_property
    def _points(self) -> dict[str, Matrix]:
        """The covariates' principal components, and those averaged over two steps in the layers."""
        if not (attributes := self.observed.attributes):
            return {}
        directions = attributes.spectrum(tuning.COMPONENTS, budgets.ROUGH_STEPS)[1]
        points = {"covariates": attributes.core.times(as_matrix(directions))}
        if self.observed.edges:
            near = points["covariates"] + self._step @ points["covariates"]
            points["smoothed"] = near + self._step @ near
        return {
            name: rows / np.sqrt(np.square(rows).sum() / len(rows)) for name, rows in points.items()
        }


def _by_regression(points: Matrix, marks: Matrix, shares: Matrix) -> Matrix:
    """Ridge regression. At even odds, a chance moves by a quarter of what its log odds do."""
    known = marks.any(axis=1)
    seen = points[known].astype(float)
    gram = seen.T @ seen + np.eye(points.shape[1])
    return as_matrix(4 * points @ np.linalg.solve(gram, seen.T @ (marks[known] - shares)))
