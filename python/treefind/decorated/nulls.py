"""Monte Carlo p-values for communities.

Only the layers are drawn again. The covariates stay as they are, which is the same as permuting
their rows against the layers, so no correlation between their columns can raise an alarm.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from treefind import _core
from treefind.decorated.budget import Cost
from treefind.decorated.channels import Channels
from treefind.errors import ParameterError
from treefind.nulls.choice import Choice
from treefind.theory.shapes import ln_p_degree_given_edges

_FEWEST_DRAWS = 199
_ENOUGH_ABOVE = 10
_STANDARD_ERRORS = 3
_LN_HUB = math.log(0.002)
_SECONDS_PER_EDGE = {"er": 5e-8, "fitted": 8e-7}


def pick_null(channels: Channels, name: str) -> Choice:
    """`er` draws random layers, and `fitted` keeps every node's degree in every layer."""
    if name in _SECONDS_PER_EDGE:
        return Choice(name, "as asked")
    if name != "auto":
        raise ParameterError(f"there is no null named {name!r}: take er or fitted")
    if reason := _misfit(channels):
        return Choice("fitted", f"{reason}, so every degree is kept")
    return Choice("er", "the degrees fit independent random layers")


def _misfit(channels: Channels) -> str | None:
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
    return None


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
) -> tuple[float, int]:
    """The p-value and the draws it took. It stops once it is clearly large (Besag and Clifford)."""
    draws, above = most_draws(alpha), 0
    # Equal counts may differ by rounding.
    bar = observed - 1e-9 * max(abs(observed), 1.0)
    seeds = np.random.default_rng([seed, 1])
    for drawn in range(1, draws + 1):
        layers = _layers(channels, null, int(seeds.integers(2**63)))
        above += not statistic(replace(channels, cores=layers)) < bar
        if above == _ENOUGH_ABOVE:
            return above / drawn, drawn
    return (above + 1) / (draws + 1), draws


def _layers(channels: Channels, null: str, seed: int) -> list[_core.Graph]:
    if null == "fitted":
        return _core.rewired(channels.cores, seed)
    pairs = math.comb(channels.nodes, 2)
    rates = [(core.edge_count / pairs, 0.0) for core in channels.cores]
    return _core.sample_layers(np.ones(channels.nodes, np.int8), rates, 1.0, seed)
