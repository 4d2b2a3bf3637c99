"""All layers as one weighted graph, and how well a partition explains it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treefind import _core
from treefind.communities.propagation import tuning
from treefind.communities.propagation.observations import Groups
from treefind.communities.propagation.weights import Weights
from treefind.runtime.caching import cached_property


class Ties:
    def __init__(
        self, nodes: int, layers: Sequence[_core.Graph], weights: Sequence[Weights | None] = ()
    ) -> None:
        self.core = _core.Ties(nodes, list(zip_longest(layers, weights)))
        self.nodes, self.edges = nodes, sum(layer.edge_count for layer in layers)
        self.volumes = self.core.volumes()
        self.total = float(self.volumes.sum()) / 2
        self.is_simple = len(layers) == 1 and all(given is None for given in weights)
        """Whether a pair has one tie or none."""

    def searched(self, searches: Iterable[tuple[float, int]], rounds: int) -> list[Partition]:
        """By the Leiden algorithm from single nodes, for each resolution and seed."""
        alone = np.arange(self.nodes, dtype=np.uint32)
        starts = [(alone, resolution, seed % 2**64) for resolution, seed in searches]
        found = zip(self.core.leiden(starts, rounds, refines=True), starts, strict=True)
        return [Partition(self, labels, resolution) for labels, (_, resolution, _) in found]

    def polished(self, levels: Sequence[Partition], most_sweeps: int) -> list[Partition]:
        """By belief propagation on each node's likeliest groups."""
        # A node without ties would be a group of its own.
        starts = (np.where(self.volumes > 0, it.labels, it.shares.argmax()) for it in levels)
        ends = self.core.likeliest(list(map(_without_gaps, starts)), most_sweeps)
        return [
            Partition(self, groups[::2].copy(), level.resolution, (chances, groups))
            for level, (groups, chances) in zip(levels, ends, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Partition:
    """Each group has its own rate of ties, and all pairs between groups share one."""

    ties: Ties
    labels: Groups
    resolution: float
    likeliest: tuple[NDArray[np.float32], Groups] | None = None
    """Once polished, the chances of each node's two likeliest groups, and those groups."""

    @property
    def beliefs(self) -> Any:
        """A sparse array with a row for each node."""
        from scipy.sparse import csr_array

        assert self.likeliest
        chances, groups = self.likeliest
        beliefs = csr_array((chances, groups, np.arange(0, len(groups) + 1, 2)), copy=True)
        beliefs.eliminate_zeros()
        return beliefs

    @cached_property
    def shares(self) -> NDArray[Any]:
        """Each group's share of the ends of the ties."""
        return np.bincount(self.labels, self.ties.volumes) / (2 * self.ties.total)

    @cached_property
    def inner(self) -> NDArray[Any]:
        """The share of the ties that lie within each group."""
        return self.ties.core.inner(self.labels, len(self.shares)) / (2 * self.ties.total)

    @cached_property
    def sizes(self) -> NDArray[Any]:
        """How many nodes with a tie each group has."""
        return np.bincount(self.labels, self.ties.volumes > 0)

    @property
    def modularity(self) -> float:
        return float(self.inner.sum() - self.shares @ self.shares)

    @property
    def epsilon(self) -> float:
        """The modularity, over the most that groups of these volumes could have."""
        return self.modularity / (1 - float(self.shares @ self.shares) or 1)

    @cached_property
    def gain(self) -> float:
        """The log likelihood ratio of the ties, given these groups, against no groups."""
        return self.ties.total * _divergence(self.inner, self.shares**2)

    @property
    def _overlooked(self) -> float:
        """What `gain` misses in small or dense groups: no node has a loop, no pair a second tie."""
        ties, squares = self.ties, (self.ties.volumes / (2 * self.ties.total)) ** 2
        expected = (self.shares**2 - np.bincount(self.labels, squares)) / (1 - squares.sum())
        gain = ties.total * _divergence(self.inner, expected) - self.gain
        if ties.is_simple:
            pairs, all_pairs = (it * (it - 1) / 2 for it in (self.sizes, self.sizes.sum()))
            edges = np.append(self.inner, 1 - self.inner.sum()) * ties.total
            gain += _crowding(edges, np.append(pairs, all_pairs - pairs.sum()))
            gain -= _crowding(ties.total, all_pairs)
        return float(gain)

    def gain_within(self, coarse: Partition) -> float:
        """What these groups inside the `coarse` ones gain over either alone, after all costs.

        Placing the groups is paid twice, as a search joins some that share many ties by chance.
        """
        pairs = coarse.labels.astype(np.int64) * len(self.shares) + self.labels
        both = replace(self, labels=np.unique(pairs, return_inverse=True)[1].astype(np.uint32))
        seen = np.append(both.inner, coarse.inner.sum() - both.inner.sum())
        expected = np.append(
            both.shares**2, coarse.shares @ coarse.shares - both.shares @ both.shares
        )
        cost = both.cost + 2 * self.groups * math.log(coarse.groups)
        alone = max(self.gain - self.cost, coarse.gain - coarse.cost)
        return self.ties.total * _divergence(seen, expected) - cost - alone

    @cached_property
    def cost(self) -> float:
        """The nats that it takes to write down the groups and their rates."""
        from scipy.special import gammaln

        nodes, groups = self.sizes.sum(), np.count_nonzero(self.sizes)
        of_labels = gammaln(nodes + 1) - gammaln(self.sizes + 1).sum()
        of_sizes = gammaln(nodes) - gammaln(groups) - gammaln(nodes - groups + 1)
        return float(of_labels + of_sizes + groups / 2 * math.log(max(self.ties.total, 1)))

    @property
    def is_clear(self) -> bool:
        """Whether the groups pay for themselves, even with every node's group taken as certain."""
        return self.groups > 1 and self.gain - self.cost > tuning.CONVINCING

    @cached_property
    def hope(self) -> float:
        """A milder measure than `is_clear`, by which levels are compared."""
        if self.groups < 2 or self.modularity <= 0:
            return -math.inf
        return self.gain + self._overlooked - tuning.CERTAINTY * self.cost

    @cached_property
    def entropy(self) -> float:
        shares = self.shares[self.shares > 0]
        return float(-shares @ np.log(shares))

    @cached_property
    def groups(self) -> int:
        """How many there are, without the crumbs."""
        return int(np.count_nonzero(self.shares > tuning.NEGLIGIBLE * math.exp(-self.entropy)))

    def merged(self, resolution: float, seed: int) -> Partition:
        """At a lower resolution, by moving nodes and merging whole groups."""
        (labels,) = self.ties.core.leiden([(self.labels, resolution, seed % 2**64)], 1, False)
        return Partition(self.ties, labels, resolution)

    def cut_to(self, groups: int) -> Partition:
        """With only the largest groups. Each other one joins that which suits it best."""
        order = np.argsort(-self.shares, kind="stable")
        labels, shares = np.argsort(order).astype(np.uint32)[self.labels], self.shares[order]
        homes = np.arange(len(shares), dtype=np.uint32) % groups
        if len(shares) > groups:
            weights, columns, offsets = self.ties.core.merged(labels, len(shares)).rows()
            rows = np.repeat(np.arange(len(shares)), np.diff(offsets))
            joins = np.flatnonzero((rows >= groups) & (columns < groups))
            joins = joins[np.argsort(-weights[joins] / shares[columns[joins]], kind="stable")]
            joining, firsts = np.unique(rows[joins], return_index=True)
            homes[joining] = columns[joins[firsts]]
        return Partition(self.ties, homes[labels], self.resolution)


def _without_gaps(labels: NDArray[Any]) -> Groups:
    return np.asarray(np.cumsum(np.bincount(labels) > 0)[labels] - 1, np.uint32)


def _crowding(edges: Any, pairs: Any) -> float:
    """The log likelihood of these edges if each pair is a coin, less that for a Poisson count."""
    gaps = np.maximum(pairs - edges, 1e-9)
    return float(np.sum(edges + gaps * np.log(gaps / np.maximum(pairs, 1))))


def _divergence(seen: NDArray[Any], expected: NDArray[Any]) -> float:
    """Between two lists of shares, each with what it lacks of 1 as a last entry."""
    seen, expected = np.append(seen, 1 - seen.sum()), np.append(expected, 1 - expected.sum())
    used = (seen > 0) & (expected > 0)
    return float(seen[used] @ np.log(seen[used] / expected[used]))
