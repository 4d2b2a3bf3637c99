"""Φ of (3.20), the weighted count of decorated paths between each pair of nodes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from treefind.decorated.channels import Channels
from treefind.decorated.model import Floats, MultilayerModel
from treefind.decorated.moments import path_beta
from treefind.decorated.sums import Sums
from treefind.errors import ParameterError
from treefind.inputs import GraphLike, as_network
from treefind.threads import using_threads


class PathEstimate(NamedTuple):
    """Φ or Φv, and the standard error of each entry: 0 if it is exact."""

    value: Floats
    standard_error: Floats

    @staticmethod
    def of(channels: Channels, sums: Sums, vectors: Floats | None = None) -> PathEstimate:
        draws = sums.paths(channels, vectors)
        mean, count = next(draws), 1
        squares = np.zeros(mean.shape)
        for count, draw in enumerate(draws, 2):
            squares += (draw - mean) ** 2 * (1 - 1 / count)
            mean += (draw - mean) / count
        scale = channels.nodes / path_beta(channels, sums.length)
        mean *= scale
        errors = scale * np.sqrt(squares / count / (count - 1)) if count > 1 else squares
        return PathEstimate(mean, errors)


def path_statistic(
    network: GraphLike,
    model: MultilayerModel,
    length: int = 4,
    *,
    colour: int | None = None,
    standardise: bool = False,
    threads: int | None = None,
) -> Floats:
    """The exact n × n array Φ, in the order of `network.names()`. It estimates x xᵀ.

    `colour` and `standardise` are as for `cycle_statistic`, but Φ has no correction for bias.

    Examples
    --------
    >>> from treefind import MultilayerModel, sample_multilayer
    >>> model = MultilayerModel(mean_degrees=[10], epsilons=[0.8])
    >>> network, labels = sample_multilayer(model, nodes=100)
    >>> bool(labels @ path_statistic(network, model, length=3) @ labels > 0)
    True
    """
    return _paths(network, model, Sums(length), None, colour, standardise, threads).value


def path_product(
    network: GraphLike,
    model: MultilayerModel,
    vectors: ArrayLike,
    length: int = 4,
    *,
    colour: int | None = None,
    standardise: bool = False,
    threads: int | None = None,
) -> Floats:
    """The exact Φ · `vectors`, for one or for columns. Without covariates, nothing is n × n.

    Examples
    --------
    >>> from treefind import MultilayerModel, sample_multilayer
    >>> model = MultilayerModel(mean_degrees=[10], epsilons=[0.8])
    >>> network, labels = sample_multilayer(model, nodes=5000)
    >>> bool(labels @ path_product(network, model, labels, length=3) > 0)
    True
    """
    return _paths(network, model, Sums(length), vectors, colour, standardise, threads).value


def path_estimate(
    network: GraphLike,
    model: MultilayerModel,
    length: int,
    *,
    colourings: int,
    vectors: ArrayLike | None = None,
    colour: int | None = None,
    standardise: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> PathEstimate:
    """An unbiased estimate of Φ, or of Φ · `vectors`, by colour coding.

    Examples
    --------
    >>> from treefind import MultilayerModel, sample_multilayer
    >>> model = MultilayerModel(mean_degrees=[5], epsilons=[0.8])
    >>> network, labels = sample_multilayer(model, nodes=100)
    >>> path_estimate(network, model, 7, colourings=10, vectors=labels).standard_error.shape
    (100,)
    """
    sums = Sums(length, colourings, seed)
    return _paths(network, model, sums, vectors, colour, standardise, threads)


def _paths(
    network: GraphLike,
    model: MultilayerModel,
    sums: Sums,
    vectors: ArrayLike | None,
    colour: int | None,
    standardise: bool,
    threads: int | None,
) -> PathEstimate:
    with using_threads(threads):
        channels = Channels.of(as_network(network), model, colour, standardise)
        if vectors is None:
            sums.check(channels, "paths")
            return PathEstimate.of(channels, sums)
        given = np.asarray(vectors, float)
        if given.ndim not in (1, 2) or len(given) != channels.nodes or not given.size:
            raise ParameterError(
                f"the vectors need a row for each of {channels.nodes} nodes, not {given.shape}"
            )
        columns = given.reshape(channels.nodes, -1)
        cost = sums.cost(channels, "product") * columns.shape[1]
        cost.check(f"summing the paths of length {sums.length}")
        value, errors = PathEstimate.of(channels, sums, columns)
        return PathEstimate(value.reshape(given.shape), errors.reshape(given.shape))
