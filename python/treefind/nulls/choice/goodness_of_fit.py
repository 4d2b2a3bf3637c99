"""The ways in which a graph can differ from G(n, λ/n) with a planted tree of low degrees.

The graph passes if a tree of some size explains its degrees, their correlation and its components
all at once.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import zip_longest

from treefind.nulls.census import Census, DegreeCounts
from treefind.nulls.choice import tuning
from treefind.stats.roots import bisect
from treefind.stats.shapes import ln_p_path
from treefind.stats.tails import ln_falling, ln_poisson_tail, ln_skewed_tail

_UNEVEN = "its degrees vary more than in a random graph"
_EVEN = "its degrees vary less than in a random graph"
_DEGREES = "its degrees are not those of a random graph"
_CYCLES = "it has more short cycles than a random graph"
_COMPONENTS = "its components are not those of a random graph"
_CORRELATED = "the degrees at the ends of an edge are correlated"


def objection(census: Census, largest_plant: float = math.inf) -> str | None:
    """Why the graph is no random graph with a plant of at most this size, if it is not."""
    if not census.edges:
        return None if census.complete else _COMPONENTS
    nodes, mean_degree = census.background()
    if _has_hub(census.max_degree, nodes, mean_degree, tuning.LARGEST_PLANT * nodes):
        return _UNEVEN
    if has_short_cycles(census):
        return _CYCLES
    if _is_uneven_outside(census):
        return _UNEVEN
    largest = census.profile.largest_components[0]
    if largest == census.edges + 1 > tuning.LARGEST_PLANT * nodes:
        return "it is one tree"
    # Any such list is a plant on a nearly empty graph, of which nothing would be left to see.
    if not census.complete and largest == census.touched >= census.edges:
        return _COMPONENTS
    unplanted = _Hypothesis.of(census, 0)
    reason = unplanted.objection()
    # A tree that adds so many wedges would also stand out in a subcritical graph.
    too_many = _has_many_wedges(census, tuning.LN_WEDGES_RARE)
    if (
        too_many
        and mean_degree < 1
        and unplanted.large_components_fit()
        and ln_p_path(nodes, mean_degree, census.long_path.size) > tuning.LN_WEDGES_RARE
    ):
        return _UNEVEN
    if reason is None:
        return None
    sizes = [2]
    while (size := sizes[-1] + 1 + int(tuning.SIZE_STEP * sizes[-1])) <= min(
        largest, largest_plant
    ):
        sizes.append(size)
    # The order only saves time: a subcritical plant gathers 1 / (1 − λ) nodes for each of its own.
    likely = largest * max(1 - mean_degree, 0.1)
    sizes.sort(key=lambda size: abs(math.log(size / likely)))
    return reason if all(_Hypothesis.of(census, size).objection() for size in sizes) else None


def is_nearly_random(census: Census, plant: Census | None = None) -> bool:
    """The wedges, degrees and short cycles of a `plant` do not count against it."""
    if not census.edges:
        return True
    chance, (nodes, mean_degree) = census.chance_wedges, census.background()
    excess = census.wedges - chance.mean
    gross = tuning.GROSS_DEVIATIONS * chance.deviation
    wedges, degree = (plant.wedges, plant.max_degree) if plant else (0, 0)
    if not -gross <= excess <= gross + tuning.GROSS_WEDGES_PER_NODE * nodes + wedges:
        return False
    has_hub = _has_hub(census.max_degree - degree - tuning.GROSS_EDGES, nodes, mean_degree, nodes)
    return not has_hub and not has_short_cycles(census, plant)


def has_more_hubs_than_plants(census: Census) -> bool:
    """Whether a hub would be left after all the plants that may be taken out."""
    nodes, mean_degree = census.background()
    largest = census.degrees[-tuning.MOST_PLANTS - 1 :]
    left = largest[0][0] - tuning.MOST_PLANTS * (tuning.LARGEST_ARITY + 1)
    return len(largest) > tuning.MOST_PLANTS and _has_hub(left, nodes, mean_degree, nodes)


def has_short_cycles(census: Census, plant: Census | None = None) -> bool:
    branching = max(census.wedges / census.edges, tuning.LEAST_BRANCHING)
    share, (always, if_few) = census.profile.sampled_share, tuning.CYCLE_ALLOWANCE
    allowance = share * (always + if_few / math.sqrt(census.touched * share))
    expected = [allowance * branching**length / (2 * length) for length in (3, 4)]
    if plant is not None:
        scale = always * share / plant.profile.sampled_share
        own = zip(expected, plant.profile.short_cycles, strict=True)
        expected = [chance + scale * count for chance, count in own]
    return any(
        ln_poisson_tail(count, math.log(mean)) < tuning.LN_RARE
        for mean, count in zip(expected, census.profile.short_cycles, strict=True)
    )


def _has_many_wedges(degrees: DegreeCounts, ln_level: float) -> bool:
    return degrees.chance_wedges.is_exceeded(degrees.wedges - degrees.chance_wedges.mean, ln_level)


def _is_uneven_outside(census: Census) -> bool:
    """A plant that moves the wedges is in the largest component, so the rest must do without."""
    counts = zip_longest(census.counts, census.profile.degrees_in_largest, fillvalue=0)
    outside = DegreeCounts([everywhere - inside for everywhere, inside in counts], census.complete)
    if outside.edges < 2:
        return False
    here, everywhere = outside.chance_wedges, census.chance_wedges
    # Less suffices where the graph has too many wedges, and a fair part of them are out here.
    is_shared = _has_many_wedges(census, tuning.LN_WEDGES_RARE) and (
        outside.wedges - here.mean > tuning.SHARE_OUTSIDE * (census.wedges - everywhere.mean)
    )
    return _has_many_wedges(outside, tuning.LN_SUSPECT if is_shared else tuning.LN_RARE)


def _has_hub(degree: int, nodes: int, mean_degree: float, planted: float) -> bool:
    """Whether a degree is too high even if a plant has added to it."""
    ln_mean = math.log(mean_degree)
    expected = nodes * math.exp(ln_poisson_tail(degree, ln_mean))
    expected += planted * math.exp(ln_poisson_tail(degree - tuning.MOST_PLANTED_EDGES, ln_mean))
    return expected < math.exp(tuning.LN_RARE)


@dataclass(frozen=True)
class _Hypothesis:
    """That a tree of `planted` nodes lies in G(nodes, mean_degree / nodes)."""

    census: Census
    planted: int
    nodes: int
    mean_degree: float

    @staticmethod
    def of(census: Census, planted: int) -> _Hypothesis:
        return _Hypothesis(census, planted, *census.background(planted))

    @property
    def share(self) -> float:
        return self.planted / self.nodes

    def objection(self) -> str | None:
        if self.share > tuning.LARGEST_PLANT:
            return _COMPONENTS
        by_wedges = [(self._wedge_objection(tree), tree) for tree in tuning.PLANTED_TREES]
        if not (trees := [tree for reason, tree in by_wedges if not reason]):
            return by_wedges[0][0]
        if _has_hub(self.census.max_degree, self.nodes, self.mean_degree, self.planted):
            return _UNEVEN
        if not self._small_components_fit() or not self.large_components_fit():
            return _COMPONENTS
        if not (trees := list(filter(self._correlation_fits, trees))):
            return _CORRELATED
        return None if any(self._degrees_fit(tree.degrees) for tree in trees) else _DEGREES

    def _wedge_objection(self, tree: tuning.TreeLaw) -> str | None:
        census, chance = self.census, self.census.chance_wedges
        surplus = census.wedges - census.wedges_with(self.planted, tree.wedges_per_node, self.nodes)
        slack = tuning.SIZE_STEP * self.planted
        # An estimate of n moves the expected wedges by as much again as the plant's share.
        noise = 1 if census.complete else 1 + 2 * self.share / self.mean_degree
        if surplus + slack < -tuning.DEVIATIONS * noise * chance.deviation - tuning.SPARE_WEDGES:
            return _EVEN
        unexplained = (surplus - slack) / noise
        return _UNEVEN if chance.is_exceeded(unexplained, tuning.LN_WEDGES_RARE) else None

    def _degrees_fit(self, planted_degrees: dict[int, float]) -> bool:
        """Pearson's test, with neighbouring degrees pooled until enough nodes are expected."""
        counts, chance = self.census.counts, min(self.mean_degree / self.nodes, 1 - 1e-9)

        def binomial(degree: int) -> float:
            if degree < 0:
                return 0.0
            ways = ln_falling(self.nodes - 1, degree) - math.lgamma(degree + 1)
            failures = (self.nodes - 1 - degree) * math.log1p(-chance)
            return math.exp(ways + degree * math.log(chance) + failures)

        statistic, cells, seen, expected, shifted = 0.0, 0, 0, 0.0, 0.0
        for degree in range(0 if self.census.complete else 1, len(counts) + 2):
            planted = sum(binomial(degree - more) * p for more, p in planted_degrees.items())
            shifted += self.planted * (planted - binomial(degree))
            expected += self.nodes * binomial(degree)
            seen += counts[degree] if degree < len(counts) else 0
            if (mean := expected + shifted) >= tuning.POOLED_NODES:
                statistic += (seen - mean) ** 2 / (mean + (tuning.SIZE_STEP * shifted) ** 2)
                cells, seen, expected, shifted = cells + 1, 0, 0.0, 0.0
        free = max(cells - 2, 1)
        z = (statistic - free) / math.sqrt(2 * free)
        return ln_skewed_tail(z, math.sqrt(8 / free)) > tuning.LN_RARE

    def _small_components_fit(self) -> bool:
        degree, alone = self.mean_degree, (1 - self.share) * math.exp(-self.mean_degree)
        expected = self.nodes * (degree * alone**2 + degree**2 * alone**3) / 2
        seen = sum(self.census.profile.small_components[1:])
        slack = 1 + 2 * tuning.SIZE_STEP * self.share
        if seen > (most := expected * slack + tuning.SPARE_COMPONENTS):
            return ln_poisson_tail(seen, math.log(most)) >= tuning.LN_RARE
        if seen < (least := expected / slack + 1e-9):
            ln_more = ln_poisson_tail(seen + 1, math.log(least))
            return -math.expm1(ln_more) > math.exp(tuning.LN_RARE)
        return True

    def large_components_fit(self) -> bool:
        nodes, degree = self.nodes, self.mean_degree
        # The share of the nodes in the giant component, or in that of the plant.
        inside = bisect(lambda s: 1 - s < (1 - self.share) * math.exp(-degree * s), 0, 1, 30)
        branching = min(max(degree * (1 - inside), 1e-12), 1 - 1e-6)
        deviation = math.sqrt(nodes * inside * (1 - inside)) / (1 - branching)
        tolerance = (
            tuning.DEVIATIONS * deviation + tuning.SIZE_STEP * nodes * min(inside, 1 - inside) + 1
        )

        def is_common(size: float) -> bool:
            """Whether a subcritical random graph often has a component as large."""
            decay = max(branching - 1 - math.log(branching), 1e-15)
            rarity = decay * size + size**3 / (8 * nodes**2)
            of_size = math.pow(size, -2.5) * math.exp(-rarity) / branching
            from_size = of_size * min(-1 / math.expm1(-decay), 1 + 2 * size / 3)
            return nodes * (1 - inside) * from_size / math.sqrt(2 * math.pi) > math.exp(
                tuning.LN_RARE
            )

        largest, second = self.census.profile.largest_components
        excess = largest - nodes * inside
        if excess < -tolerance or (excess > tolerance and not is_common(excess)):
            return False
        return second < 3 or is_common(second)

    def _correlation_fits(self, tree: tuning.TreeLaw) -> bool:
        """Both ends of a planted edge have more edges than those of another."""
        census, edges = self.census, self.census.edges
        mean = census.wedges / edges
        squares = sum(count * degree * (degree - 1) ** 2 for degree, count in census.degrees)
        covariance = census.profile.degree_products / edges - mean**2
        deviation = (squares / (2 * edges) - mean**2) / math.sqrt(edges)
        tolerance = tuning.CORRELATION_DEVIATIONS * deviation + tuning.SPARE_COVARIANCE / edges
        share = self.planted / edges
        surplus = tree.wedges_per_node - 2 * self.share
        expected = share * ((1 - share) * surplus**2 + tree.covariance)
        return abs(covariance - expected) <= tolerance + tuning.PLANTED_COVARIANCE * share
