"""The p-value for communities: one fit that predicts held-out edges, then refits if in doubt."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from treefind import _core
from treefind.communities.attributes import Attributes
from treefind.communities.data import Data
from treefind.communities.fitting import Fitter
from treefind.communities.runs import run
from treefind.communities.starts import Starts
from treefind.community_options import ENGINE, SHAPE
from treefind.community_results import EngineTest
from treefind.nulls.layers import drawn_layers
from treefind.progress import progress
from treefind.reading.matrices import check_cells
from treefind.replicates import replicate_seed, replicating

# The held-out edges get this share of the level, and the refits the rest.
_HELD_OUT_SHARE = 0.1
_SWAPPED_EDGES = 1_000_000
_HELD_OUT_DRAWS = (39, 999)
# Below this gain no draws are made. Noise reaches it too often for it to be significant.
_LEAST_GAIN = 1.0
_REFITS = (20, 60)
_ENOUGH_ABOVE = 2
_TAIL_SHARE = 0.5
_NO_EDGES = "without edges, groups cannot be told from correlated covariates"


def engine_test(
    data: Data, union: _core.Graph, groups: int, null: str, alpha: float, seed: int
) -> EngineTest:
    """`union` has the edges of all layers."""
    test = EngineTest(
        *(SHAPE, None, None, None, None, None, None, (), (), _NO_EDGES),
        method=ENGINE,
        held_out=0,
        z=None,
        layer_z=(None,) * len(data.layers),
        gain=None,
        draws=0,
    )
    if not data.edges and not (data.attributes and null == "er"):
        return test
    p_value, notes = 1.0, []
    held, rest = _core.HeldOut.split(data.layers, seed)
    if held.edge_count and any(layer.edge_count for layer in rest):
        fit = Fitter.of(replace(data, layers=rest), seed).quick(groups)
        draws = int(np.clip(_SWAPPED_EDGES // held.edge_count, *_HELD_OUT_DRAWS))
        scores = np.array(held.scores(union, fit.layer_beliefs, fit.epsilons, draws))
        totals = scores.sum(axis=1)
        p_value = tail_p_value(totals[0], totals[1:], totals[1:].std() / 2) / _HELD_OUT_SHARE
        layer_z = tuple(map(_z, scores.T))
        test = replace(test, held_out=held.edge_count, z=_z(totals), layer_z=layer_z)
        notes = [f"z = {test.z or 0:.3g} on {held.edge_count:,} held-out edges"]
    if p_value > alpha:
        gain = _gain(data, groups, null, seed)
        refitted, draws = _refitted(gain, data, groups, null, alpha * (1 - _HELD_OUT_SHARE), seed)
        p_value = min(p_value, refitted / (1 - _HELD_OUT_SHARE), 1.0)
        test = replace(test, gain=gain, draws=draws)
        notes.append(f"gain {gain:.3g}" + f" against {draws} null draws" * bool(draws))
    return replace(
        test,
        detected=p_value <= alpha,
        p_value=p_value,
        ln_p_value=math.log(p_value),
        note="; ".join(notes),
    )


def tail_p_value(observed: float, draws: Sequence[float] | np.ndarray, least_scale: float) -> float:
    """The rank of `observed` among `draws`, or above them all its chance under an exponential tail.

    The tail is fitted to the upper draws, and the chance allows for the error of that fit.
    """
    ordered = np.sort(draws)[::-1]
    above = int(np.count_nonzero(ordered >= observed - 1e-6 * max(abs(observed), 1)))
    rank, tail = (above + 1) / (len(ordered) + 1), min(int(len(ordered) * _TAIL_SHARE), 30)
    if above or not tail:
        return rank
    excess = max((ordered[:tail] - ordered[tail]).sum(), tail * least_scale)
    if not excess:
        return rank
    chance = (tail + 1) * rank * (1 + (observed - ordered[tail]) / excess) ** -tail
    return float(min(max(chance, 1e-300), rank))


def _z(scores: np.ndarray) -> float | None:
    spread = scores[1:].std()
    return float((scores[0] - scores[1:].mean()) / spread) if spread > 1e-9 else None


def _gain(data: Data, groups: int, null: str, seed: int) -> float:
    """The statistic of the refits. Under `fitted`, strong covariates would only add noise to it."""
    view = data.views(groups)[-1 if null == "fitted" else 0]
    starts = Starts(data.thinned(seed), groups, view, seed)
    fits = run(starts.data, [starts.cold(), starts.cold(-1)])
    return max([0.0, *(fit.gain for fit in fits if fit.is_settled)])


def _refitted(
    gain: float, data: Data, groups: int, null: str, level: float, seed: int
) -> tuple[float, int]:
    """The p-value and its draws. They stop once the verdict is clear (Besag and Clifford, 1991)."""
    if gain < _LEAST_GAIN:
        return 1.0, 0
    fewest, most = _REFITS
    gains: list[float] = []
    # A fresh copy leaves behind what cannot be pickled.
    work = partial(_null_gain, replace(data), groups, null, seed)
    size = 20 * data.sweep_cost(groups)
    with replicating(work, size) as replicates, progress("Null draws", most) as bar:
        for drawn in replicates.in_order(range(most)):
            gains.append(drawn)
            bar.done += 1
            if sum(own >= gain for own in gains) == _ENOUGH_ABOVE:
                return _ENOUGH_ABOVE / len(gains), len(gains)
            # A log likelihood ratio's tail falls no faster than this scale of 1 says.
            p_value = tail_p_value(gain, gains, 1.0)
            if len(gains) % fewest == 0 and p_value < level / 2:
                break
    return p_value, len(gains)


def _null_gain(data: Data, groups: int, null: str, seed: int, index: int) -> float:
    own_seed = replicate_seed(seed, "null draw", index)
    data = replace(data, layers=drawn_layers(data.layers, null, np.random.default_rng(own_seed)))
    if null == "er" and data.attributes:
        check_cells(data.nodes, features := data.attributes.core.varying)
        noise = _core.sample_covariates(np.ones(data.nodes, np.int8), features, 0.0, own_seed)
        data = replace(data, attributes=Attributes(noise.reshape(data.nodes, features)))
    return _gain(data, groups, null, own_seed)
