"""f_H of (3.10), the weighted count of decorated cycles."""

from __future__ import annotations

import math
from dataclasses import dataclass

from treefind.decorated import moments
from treefind.decorated.channels import Channels
from treefind.decorated.model import MultilayerModel
from treefind.decorated.sums import Sums
from treefind.inputs import GraphLike, as_network
from treefind.records import Result
from treefind.threads import using_threads


@dataclass(frozen=True)
class CycleStatistic(Result):
    """`value` is f_H, and `z` is that over its exact standard deviation under the null.

    `beta` is β_H, and `planted_mean` the exact mean of f_H under the model.
    """

    value: float
    exact: bool
    standard_error: float | None
    z: float
    beta: float
    null_variance: float
    planted_mean: float
    length: int

    @staticmethod
    def of(channels: Channels, sums: Sums) -> CycleStatistic:
        length, exact = sums.length, sums.colourings is None
        beta, variance = (
            moments.cycle_beta(channels, length),
            moments.null_variance(channels, length),
        )
        values = sums.cycles(channels) - moments.centring_bias(channels, length)
        values /= 2 * length * math.sqrt(beta)
        value = float(values.mean())
        return CycleStatistic(
            value=value,
            exact=exact,
            standard_error=None if exact else float(values.std(ddof=1)) / math.sqrt(len(values)),
            z=value / math.sqrt(variance) if variance > 0 else 0.0,
            beta=beta,
            null_variance=variance,
            planted_mean=moments.planted_mean(channels, length),
            length=length,
        )


def cycle_statistic(
    network: GraphLike,
    model: MultilayerModel,
    length: int = 4,
    *,
    colour: int | None = None,
    standardise: bool = False,
    colourings: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> CycleStatistic:
    """f_H over all decorated cycles, or those of one `colour`: 0 for the covariates, or a layer.

    Y is taken as given, unless `standardise` scales its columns and takes off the bias that this
    causes. With `colourings`, the value is an unbiased estimate by colour coding.

    Examples
    --------
    >>> from treefind import MultilayerModel, sample_multilayer
    >>> model = MultilayerModel(mean_degrees=[12, 12], epsilons=[0.7, 0.7], rho=0.9)
    >>> network, _ = sample_multilayer(model, nodes=500)
    >>> cycle_statistic(network, model, length=4).z > 10
    True
    """
    sums = Sums(length, colourings, seed)
    with using_threads(threads):
        channels = Channels.of(as_network(network), model, colour, standardise)
        sums.check(channels, "cycles")
        return CycleStatistic.of(channels, sums)
