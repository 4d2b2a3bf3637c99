"""Whether a graph could be G(n, λ/n) plus one plant, or needs the fitted null.

A plant must not sway the choice. One that can be pointed at, a star or a tall tree, is taken out
first. One that cannot, such as a long path, is allowed for: the graph passes if a tree of some
size would explain its degrees, their correlation and its components all at once.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from treefind import _core
from treefind.graph import Graph
from treefind.nulls.census import Census
from treefind.shapes import tree_size
from treefind.theory.roots import bisect, first
from treefind.theory.shapes import ln_p_degree_given_edges, ln_p_height
from treefind.theory.tails import ln_poisson_tail

LARGEST_PLANT = 0.3
"""As a share of the nodes. A star may be larger."""
_LARGEST_ARITY = 40
# Each check sends about this share of true random graphs to the fitted null, at most.
_LN_RARE = math.log(0.0005)
_LN_WEDGES_RARE = math.log(0.003)
_DEVIATIONS = 4.0
# A path adds at most n/8 wedges. In a giant component, more is taken for unequal degrees.
_PATH_WEDGES = 0.13

_UNEVEN = "its degrees vary more than in a random graph"
_CYCLES = "it has more short cycles than a random graph"
_COMPONENTS = "its components are not those of a random graph"


@dataclass(frozen=True)
class Choice:
    """A null, and why it was taken."""

    name: str
    reason: str


def choose_null(graph: Graph) -> Choice:
    """`er` if the graph could be G(n, λ/n) plus one plant, and otherwise `fitted`.

    Examples
    --------
    >>> choose_null(Graph([(node, (node + 1) % 500) for node in range(500)]))
    Choice(name='fitted', reason='its degrees vary less than in a random graph')
    """
    census = Census.of(graph)
    reason = _objection(graph, census)
    if reason is not None and all(_objection(*rest) for rest in _without_plant(graph, census)):
        return Choice("fitted", reason)
    return Choice("er", "its degrees, short cycles and components fit a random graph")


def _without_plant(graph: Graph, census: Census) -> Iterator[tuple[Graph, Census]]:
    """The graph without each star or tree that is too large for chance."""
    nodes, mean_degree = census.background()
    degrees = [degree for degree, count in census.degrees[-2:] for _ in range(min(count, 2))]
    if len(degrees) < 2 or degrees[-2] > _LARGEST_ARITY + 3 * mean_degree:
        return

    def without(found: _core.Found) -> tuple[Graph, Census]:
        rest = graph.with_edges(_core.without_copy(graph.core, found))
        return rest, Census.of(rest)

    if ln_p_degree_given_edges(nodes, census.edges, census.max_degree) < math.log(0.05):
        yield without(_core.largest_star(graph.core))
    if _has_short_cycles(census, _core.Profile(graph.core)):
        return
    trees = []
    for arity in range(2, min(degrees[-2], _LARGEST_ARITY) + 1):
        limit = first(lambda h: tree_size(arity, h) > LARGEST_PLANT * nodes, 1, 64) or 1  # noqa: B023
        if limit > 2 and ln_p_height(nodes, mean_degree, arity, limit - 1) < _LN_RARE:
            found, height, bound = _core.tallest_tree(graph.core, arity, limit, 0)
            if height > 1 and bound < limit:
                trees.append((ln_p_height(nodes, mean_degree, arity, height), found))
    if trees and (best := min(trees, key=lambda tree: tree[0]))[0] < math.log(0.01):
        yield without(best[1])


def _objection(graph: Graph, census: Census) -> str | None:
    """Why the graph is no G(n, λ/n) with a tree of low degrees, if it is not."""
    if not census.edges:
        return None if census.complete else _COMPONENTS
    nodes, mean_degree = census.background()
    if _has_hub(census.max_degree, nodes, mean_degree, LARGEST_PLANT * nodes):
        return _UNEVEN
    profile = _core.Profile(graph.core)
    if _has_short_cycles(census, profile):
        return _CYCLES
    counts = zip_longest(census.counts, profile.degrees_in_largest, fillvalue=0)
    outside = Census([everywhere - inside for everywhere, inside in counts], complete=False)
    if outside.edges > 1 and outside.chance_wedges.ln_p(outside.wedges) < _LN_RARE:
        return _UNEVEN
    reason = _misfit(census, profile, 0)
    largest = min(profile.largest_components[0], census.edges + 1, LARGEST_PLANT * nodes * 1.5)
    size = 2
    while reason is not None and size <= largest:
        if _misfit(census, profile, size) is None:
            return None
        size += 1 + size // 25
    return reason


def _has_hub(degree: int, nodes: int, mean_degree: float, planted: float) -> bool:
    """Whether a degree is too high even if a plant has added 4 to it."""
    ln_mean = math.log(mean_degree)
    expected = nodes * math.exp(ln_poisson_tail(degree, ln_mean))
    expected += planted * math.exp(ln_poisson_tail(degree - 4, ln_mean))
    return expected < math.exp(_LN_RARE)


def _has_short_cycles(census: Census, profile: _core.Profile) -> bool:
    branching = max(census.wedges / census.edges, 0.1)
    # Cycles overlap and are sampled by node, so their count varies more than a Poisson one.
    allowance = profile.sampled_share * (
        1.2 + 8 / math.sqrt(census.touched * profile.sampled_share)
    )
    return any(
        ln_poisson_tail(count, math.log(allowance * branching**length / (2 * length))) < _LN_RARE
        for length, count in zip((3, 4), profile.short_cycles, strict=True)
    )


def _misfit(census: Census, profile: _core.Profile, planted: int) -> str | None:
    """What a random graph with a planted tree of this size would leave unexplained."""
    nodes, mean_degree = census.background(planted)
    share = planted / nodes
    if share > LARGEST_PLANT:
        return _COMPONENTS
    chance = census.chance_wedges
    spread = (
        _DEVIATIONS * chance.deviation * (1 if census.complete else 1 + 4 * share / mean_degree)
    )
    if census.wedges < census.wedges_with(planted, 0.95) - spread - 2:
        return "its degrees vary less than in a random graph"
    surplus = census.wedges - census.wedges_with(planted, 2)
    if mean_degree > 1 and census.wedges - census.wedges_with(planted, 0) > 0:
        excess = census.wedges - chance.mean
        surplus = excess if excess > _PATH_WEDGES * nodes else surplus
    if chance.ln_p(chance.mean + surplus) < _LN_WEDGES_RARE:
        return _UNEVEN
    if _has_hub(census.max_degree, nodes, mean_degree, planted):
        return _UNEVEN
    if not _components_fit(profile, nodes, mean_degree, share):
        return _COMPONENTS
    if not _correlation_fits(census, profile, mean_degree, planted, share):
        return "the degrees of its neighbours are correlated"
    return None


def _components_fit(profile: _core.Profile, nodes: int, mean_degree: float, share: float) -> bool:
    lone_edges = nodes * (1 - share) ** 2 * mean_degree / 2 * math.exp(-2 * mean_degree)
    tolerance = _DEVIATIONS * math.sqrt(lone_edges) + 0.1 * share * lone_edges + 2
    if abs(profile.small_components[1] - lone_edges) > tolerance:
        return False
    # The share of the nodes in the giant component, or in that of the plant.
    inside = bisect(lambda s: 1 - s < (1 - share) * math.exp(-mean_degree * s), 0, 1, 30)
    branching = min(mean_degree * (1 - inside), 1 - 1e-6)
    deviation = math.sqrt(nodes * inside * (1 - inside)) / (1 - branching)
    tolerance = _DEVIATIONS * deviation + 0.05 * nodes * min(inside, 1 - inside)
    largest, second = profile.largest_components

    def is_common(size: float) -> bool:
        return _components_from(size, nodes * (1 - inside), branching) > math.exp(_LN_RARE)

    if largest > nodes * inside + tolerance + 1 and not is_common(largest - nodes * inside):
        return False
    return largest >= nodes * inside - tolerance - 1 and (second < 2 or is_common(second))


def _components_from(size: float, nodes: float, branching: float) -> float:
    """About how many components of at least this size a subcritical random graph has."""
    branching = max(branching, 1e-12)
    decay = max(branching - 1 - math.log(branching), 1e-15)
    of_size = (
        nodes
        * math.pow(size, -2.5)
        * math.exp(-decay * size)
        / (branching * math.sqrt(2 * math.pi))
    )
    return of_size * min(-1 / math.expm1(-decay), 1 + 2 * size / 3)


def _correlation_fits(
    census: Census, profile: _core.Profile, mean_degree: float, planted: int, share: float
) -> bool:
    """The two ends of a planted edge both have more edges, so a plant correlates the degrees."""
    edges = census.edges
    mean = census.wedges / edges
    squares = sum(count * degree * (degree - 1) ** 2 for degree, count in census.degrees)
    variance = squares / (2 * edges) - mean**2
    covariance = profile.degree_products / edges - mean**2
    tolerance = _DEVIATIONS * variance / math.sqrt(edges) + 10 / edges
    own = min(planted / edges, 1)
    of_path = own * (1 - own) * (1 - 2 * share) ** 2
    least = of_path / 2 if mean_degree > 1 else -own / 2
    return least - tolerance <= covariance <= 3 * own + tolerance
