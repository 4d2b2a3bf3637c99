"""A network as belief propagation reads it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from treefind import _core
from treefind.communities.propagation import budgets, tuning
from treefind.communities.propagation.attributes import Attributes, View
from treefind.communities.propagation.weights import Weights, heavy_edges
from treefind.runtime.caching import cached_property

Groups: TypeAlias = NDArray[np.uint32]
"""For each node its group, or `_core.UNKNOWN`. Empty if no node has one."""

NO_GROUPS: Groups = np.empty(0, np.uint32)


@dataclass(frozen=True)
class Observations:
    nodes: int
    layers: Sequence[_core.Graph]
    attributes: Attributes | None
    known: Groups = field(default_factory=lambda: NO_GROUPS)
    weights: Sequence[Weights | None] = ()
    """For each layer, or empty."""
    two_sided: Sequence[int] = ()
    """The bipartite layers. Their two sides are no finding, and the groups should span both."""
    source: Observations | None = None
    """The data whose cliques were thinned to give these."""

    @cached_property
    def wiring(self) -> _core.Wiring:
        return _core.Wiring(self.nodes, self.layers)

    @cached_property
    def degrees(self) -> list[NDArray[np.uint32]]:
        return [layer.degrees() for layer in self.layers]

    @cached_property
    def excess_degrees(self) -> NDArray[np.float64]:
        """For each layer, how many other edges the end of an edge has on average."""
        layers = (degrees.astype(float) for degrees in self.degrees)
        return np.array([degrees @ (degrees - 1) / max(degrees.sum(), 1) for degrees in layers])

    @cached_property
    def clustering(self) -> list[float]:
        shares = (_core.clustering(layer) if layer.edge_count else 0.0 for layer in self.layers)
        return [share if share > tuning.CLUSTERED else 0.0 for share in shares]

    @cached_property
    def cliquishness(self) -> list[float]:
        """The clustering of the layers whose edges are each in many triangles, and else 0."""
        if self.source:
            return self.source.cliquishness
        pairs = zip(self.clustering, self.excess_degrees, strict=True)
        return [share if share * degree > tuning.MANY_TRIANGLES else 0.0 for share, degree in pairs]

    @property
    def most_rhos(self) -> list[float]:
        """A layer of cliques is surer than it should be, so its vote is bounded."""
        return [tuning.MOST_RHO - share * tuning.CLIQUE_DOUBT for share in self.cliquishness]

    @property
    def edges(self) -> int:
        return sum(layer.edge_count for layer in self.layers)

    @cached_property
    def is_plain(self) -> bool:
        """Whether the data are like the model's: without triangles, hubs or correlated columns."""
        means = np.array([2 * layer.edge_count / self.nodes for layer in self.layers])
        return (
            not any(self.clustering)
            and bool((self.excess_degrees < tuning.HUB_EXCESS * means + 1).all())
            and (self.attributes is None or self.attributes.is_white)
        )

    @property
    def is_lone(self) -> bool:
        """Whether a single layer is all there is."""
        return len(self.layers) == 1 and self.attributes is None and not len(self.known)

    @property
    def layer_weights(self) -> Sequence[Weights | None]:
        return self.weights or [None] * len(self.layers)

    @property
    def is_weighted(self) -> bool:
        return any(weights is not None for weights in self.weights)

    def with_sides(self) -> Observations:
        """Beside other data, a sparse layer may be bipartite by chance, and still link across."""
        fewest = 0 if self.is_lone else tuning.FEWEST_EVEN_CYCLES
        cycles = enumerate(map(_core.even_cycles, self.layers))
        return replace(self, two_sided=[at for at, it in cycles if it is not None and it >= fewest])

    def readings(self, seed: int) -> list[Observations]:
        """What a full run can read: all edges, and if they have weights, also the heavy ones."""
        if not self.is_weighted:
            return [self]
        random, pairs = np.random.default_rng(seed), zip(self.layers, self.weights, strict=True)
        heavy = [
            layer if given is None else heavy_edges(layer, given, random) for layer, given in pairs
        ]
        return [replace(self, weights=()), replace(self, layers=heavy, weights=())]

    def views(self, groups: int) -> Sequence[View | None]:
        return self.attributes.views(groups) if self.attributes else [None]

    def thinned(self, seed: int) -> Observations:
        """With only a few edges of each clique, on which a search is faster and less stuck."""
        if not any(self.cliquishness):
            return self
        pairs = zip(self.layers, self.cliquishness, strict=True)
        layers = [_core.thinned(layer, seed) if share else layer for layer, share in pairs]
        return replace(self, layers=layers, weights=(), source=self)

    def values_in_run(self, groups: int) -> int:
        """How many numbers a run keeps: messages, beliefs and centroids."""
        features = self.attributes.core.features if self.attributes else 0
        return groups * (2 * self.edges + self.nodes * (len(self.layers) + 4) + features)

    def bytes_in_refit(self, groups: int) -> int:
        """For a run, its own layers and its own covariates."""
        entries = self.attributes.core.entries if self.attributes else 0
        return 8 * self.values_in_run(groups) + 60 * self.edges + 10 * entries

    @property
    def most_groups(self) -> int:
        return min(
            _core.MAX_GROUPS, self.nodes, max(budgets.MOST_VALUES // self.values_in_run(1), 2)
        )

    @cached_property
    def affordable_groups(self) -> int:
        """The most for which a full run is not too dear."""
        counts = range(budgets.FEW_GROUPS, self.most_groups + 1)
        cheap = counts[: bisect_left(counts, budgets.SEARCH_COST, key=self.sweep_cost)]
        return max(cheap, default=min(budgets.FEW_GROUPS, self.most_groups))

    def sweep_cost(self, groups: int) -> float:
        """About the nanoseconds of one sweep on one core. Sizes fix it, not the clock."""
        rows = self.nodes * max(len(self.layers), 1)
        cost = (2 * self.edges + 3 * rows) * (4.0 + groups)
        if self.attributes:
            each_entry = 1.5 if self.attributes.are_words else 0.1
            cost += self.attributes.core.entries * groups * each_entry
            cost += (self.nodes + self.attributes.core.features) * groups * (30 + groups)
        return cost
