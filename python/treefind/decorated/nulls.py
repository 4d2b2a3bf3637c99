"""Monte Carlo p-values for communities.

Only the layers are drawn again. The covariates stay as they are, which is the same as permuting
their rows against the layers, so no correlation between their columns can raise an alarm.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from treefind import _core
from treefind.decorated.budget import Cost
from treefind.decorated.channels import Channels
from treefind.errors import ParameterError
from treefind.nulls.choice import Choice
from treefind.progress import progress
from treefind.replicates import replicate_seed, replicating
from treefind.theory.shapes import ln_p_degree_given_edges

_FEWEST_DRAWS = 199
_ENOUGH_ABOVE = 10
_STANDARD_ERRORS = 3
_LN_HUB = math.log(0.002)
_SECONDS_PER_EDGE = {"er": 1e-7, "fitted": 8e-7}


def pick_null(channels: Channels, name: str) -> Choice:
    """`er` draws random layers, and `fitted` keeps all degrees and the overlap of the layers."""
    if name in _SECONDS_PER_EDGE:
        return Choice(name, "as asked")
    if name != "auto":
        raise ParameterError(f"there is no null named {name!r}: take er or fitted")
    if reason := misfit(channels):
        return Choice("fitted", f"{reason}, so degrees and shared edges are kept")
    return Choice("er", "the degrees fit independent random layers")


def misfit(channels: Channels) -> str | None:
    """Why the layers cannot be independent random graphs, if they cannot."""
    nodes, cores = channels.nodes, [core for core in channels.cores if core.edge_count]
    if not cores:
        return None
    degrees = np.array([core.degrees() for core in cores], float)
    for core, own in zip(cores, degrees, strict=True):
        if ln_p_degree_given_edges(nodes, core.edge_count, int(own.max())) < _LN_HUB:
            return "a layer has a hub"
    means = degrees.mean(axis=1, keepdims=True)
    scaled = (degrees - means) / np.sqrt(means * (1 - means / nodes))
    errors = (scaled @ scaled.T / nodes - np.eye(len(cores))) * math.sqrt(nodes)
    if abs(errors.diagonal()).max() > _STANDARD_ERRORS * math.sqrt(2):
        return "a layer's degrees are not those of a random graph"
    if abs(np.triu(errors, 1)).max() > _STANDARD_ERRORS:
        return "the degrees in two layers are correlated"
    if _share_edges(cores, nodes):
        return "the layers share many edges"
    return None


def _share_edges(cores: list[_core.Graph], nodes: int) -> bool:
    keys = np.concatenate([core.edges() @ np.array([nodes, 1]) for core in cores])
    copies = np.unique(keys, return_counts=True)[1]
    pairs_across = (len(keys) ** 2 - sum(core.edge_count**2 for core in cores)) / 2
    expected = pairs_across / math.comb(nodes, 2)
    return bool(copies @ (copies - 1) / 2 > expected + _STANDARD_ERRORS * (expected**0.5 + 1))


def most_draws(alpha: float) -> int:
    return max(_FEWEST_DRAWS, math.ceil(2 / max(alpha, 1e-15)) - 1)


def draw_cost(channels: Channels, null: str) -> Cost:
    return Cost(5e-4 + channels.edges * _SECONDS_PER_EDGE[null], 50 * channels.edges)


def p_value(
    statistic: Callable[[Channels], float],
    observed: float,
    channels: Channels,
    null: str,
    alpha: float,
    seed: int,
    bytes_each: float,
) -> tuple[float, int]:
    """The p-value and the draws it took. It stops once it is clearly large (Besag and Clifford)."""
    draws, above = most_draws(alpha), 0
    # Equal counts may differ by rounding.
    least = observed - 1e-9 * max(abs(observed), 1.0)
    work = partial(_drawn, statistic, channels, null, seed)
    with replicating(work, bytes_each) as replicates, progress("Null draws", draws) as bar:
        for value in replicates.in_order(range(draws)):
            bar.done += 1
            above += not value < least
            if above == _ENOUGH_ABOVE:
                return above / bar.done, bar.done
    return (above + 1) / (draws + 1), draws


def _drawn(
    statistic: Callable[[Channels], float], channels: Channels, null: str, seed: int, index: int
) -> float:
    random = np.random.default_rng(replicate_seed(seed, "null draw", index))
    return statistic(replace(channels, cores=_layers(channels, null, random)))


def _layers(channels: Channels, null: str, random: np.random.Generator) -> list[_core.Graph]:
    if null == "fitted":
        return _core.rewired(channels.cores, int(random.integers(2**63)))
    return [_uniform(channels.nodes, core.edge_count, random) for core in channels.cores]


def _uniform(nodes: int, edges: int, random: np.random.Generator) -> _core.Graph:
    """G(n, m). With the edge count kept, the data is one more draw, whatever the true density."""
    pairs = random.choice(math.comb(nodes, 2), edges, replace=False, shuffle=False)
    gaps, ends = np.divmod(pairs, nodes)
    return _core.Graph(nodes, np.column_stack([ends, (ends + gaps + 1) % nodes]).astype(np.uint32))
