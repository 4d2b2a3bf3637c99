"""The covariates as a run reads them: scaled, and weighed by how far they are from noise."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from treefind import _core
from treefind.communities.propagation import budgets, tuning
from treefind.communities.propagation.eigen import Matrix, as_matrix, top_eigenpairs
from treefind.communities.propagation.outliers import tamed
from treefind.runtime.caching import cached_property


@dataclass(frozen=True)
class View:
    """One reading of the covariates. Their likelihood is raised to the power `weight`."""

    core: _core.Covariates
    weight: float
    has_spikes: bool = False
    is_flat: bool = False

    def critical_variance(self, groups: int) -> float:
        """The variance of the centroids at which the covariates alone are at their threshold."""
        return groups / math.sqrt(self.core.covered * self.core.varying)


@dataclass(frozen=True, eq=False)
class Attributes:
    values: Any
    """A NumPy or SciPy array with a row for each node."""
    wild_rows: Sequence[int] = ()

    @staticmethod
    def of(values: Any) -> Attributes | None:
        """None if no column varies."""
        if values is None:
            return None
        attributes = Attributes(values)
        if not attributes.are_words:
            attributes = Attributes(*tamed(_dense(values)))
        return attributes if attributes.core.varying else None

    def __reduce__(self) -> tuple[Any, ...]:
        return Attributes, (self.values,)

    @cached_property
    def are_words(self) -> bool:
        """Many columns that are mostly 0. The content decides, however the matrix is stored."""
        nodes, features = self.values.shape
        rows = self.values[:: nodes // budgets.LOOKED_AT + 1]
        used = np.ravel((rows != 0).sum(axis=0) - (rows != rows).sum(axis=0)) / rows.shape[0]
        is_table = features < tuning.MOST_TABLE_COLUMNS and used.max() > tuning.FULL_COLUMN
        is_sparse = used.mean() < tuning.MOST_WORD_DENSITY
        return bool(features >= tuning.FEWEST_WORDS and is_sparse and not is_table)

    @cached_property
    def core(self) -> _core.Covariates:
        if self.are_words:
            return _weighed_words(self.values)
        return _core.Covariates.dense(np.ascontiguousarray(_dense(self.values)))

    @property
    def noise_edge(self) -> float:
        """The largest eigenvalue of the covariance of independent columns (Marchenko–Pastur)."""
        return (1 + math.sqrt(self.core.varying / self.core.covered)) ** 2

    def spectrum(self, count: int, steps: int) -> tuple[Matrix, Matrix]:
        """The covariance's largest eigenvalues, and their directions."""
        core = self.core
        values, directions = top_eigenpairs(
            lambda block: core.times(core.times(block), transposes=True),
            core.features,
            count,
            steps,
        )
        return values / np.float32(core.covered), directions

    @cached_property
    def _spikes(self) -> tuple[Matrix, Matrix]:
        return self.spectrum(tuning.MOST_SPIKES, budgets.ROUGH_STEPS)

    @cached_property
    def is_white(self) -> bool:
        """Whether no direction stands out, as in the paper's model near its threshold."""
        return bool(self.spectrum(1, budgets.EDGE_STEPS)[0][0] < tuning.SPIKE * self.noise_edge)

    def views(self, groups: int) -> list[View]:
        """As given, and if some directions are strong, also with those cut down to noise.

        In the second view the covariates can sharpen the layers' groups, but not make their own.
        """
        if self.is_white:
            return [View(self.core, 1.0)]
        values, level = self._spikes[0], self._level
        # The groups explain one direction less than their number. The rest is correlated noise.
        unexplained = float(values[groups - 1]) if groups <= len(values) else level
        return [
            View(self.core, self._weight(unexplained), has_spikes=True),
            View(self._flattened, self._weight(level), has_spikes=True, is_flat=True),
        ]

    @property
    def _level(self) -> float:
        """What is left of the largest eigenvalue once the spikes are cut."""
        return float(self._spikes[0][tuning.MOST_SPIKES - 1 :].max(initial=self.noise_edge))

    @cached_property
    def _flattened(self) -> _core.Covariates:
        (values, directions), level = self._spikes, self._level
        pairs = zip(values.tolist(), directions.T, strict=True)
        return self.core.flattened(
            [(axis.tolist(), math.sqrt(level / value)) for value, axis in pairs if value > level]
        )

    def _weight(self, noise: float) -> float:
        return float((self.noise_edge / max(noise, self.noise_edge)) ** tuning.TEMPERING)


def _dense(values: Any) -> Any:
    return values if isinstance(values, np.ndarray) else values.toarray()


def _weighed_words(values: Any) -> _core.Covariates:
    """tf-idf: a rare word counts for more, and every row has the same length."""
    from scipy.sparse import csr_array

    words = csr_array(values, dtype=float, copy=True)
    words.sum_duplicates()
    nodes, features = words.shape
    words.data[np.isnan(words.data)] = 0
    users = np.bincount(words.indices[words.data != 0], minlength=features)
    rarity = np.where(users > 1, 1 + np.log(nodes / np.maximum(users, 1)), 0)
    words.data *= rarity[words.indices] / max(abs(words.data).max(initial=0), 1e-300)
    words.eliminate_zeros()
    lengths = np.diff(words.indptr)
    words.data /= np.repeat(np.sqrt(words.power(2).sum(axis=1)), lengths) + 1e-300
    means = words.sum(axis=0) / max(np.count_nonzero(lengths), 1)
    # The columns' variances then have the mean 1.
    words.data *= math.sqrt(np.count_nonzero(rarity) / max(1 - means @ means, 1e-6))
    return _core.Covariates.sparse(
        words.indptr.tolist(), words.indices.astype(np.uint32), as_matrix(words.data), features
    )
