"""f_H for a user's files."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Unpack

from treefind.community_options import each
from treefind.decorated.cycles import CycleStatistic, cycle_statistic
from treefind.decorated.model import MultilayerModel
from treefind.errors import ParameterError
from treefind.graph import Graph
from treefind.inputs import GraphLike, ReadOptions, as_network
from treefind.multilayer import layers_of
from treefind.text import counted
from treefind.threads import using_threads


def count_decorated(
    graph: GraphLike,
    length: int = 4,
    *,
    epsilon: float | Iterable[float] | None = None,
    mean_degree: float | Iterable[float] | None = None,
    mu: float | None = None,
    rho: float | None = None,
    colour: int | None = None,
    standardise: bool = True,
    colourings: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    **options: Unpack[ReadOptions],
) -> CycleStatistic:
    """Like `decorated.cycle_statistic`, with standardised covariates and observed mean degrees.

    Examples
    --------
    >>> count_decorated([(0, 1), (1, 2), (2, 0)], length=3, epsilon=0.5, nodes=10).z > 3
    True
    """
    with using_threads(threads):
        network = as_network(graph, **options)
        model = model_for(network, mean_degree, epsilon, mu, rho)
        return cycle_statistic(
            network,
            model,
            length,
            colour=colour,
            standardise=standardise,
            colourings=colourings,
            seed=seed,
        )


def model_for(
    network: Graph,
    mean_degree: float | Iterable[float] | None,
    epsilon: float | Iterable[float] | None,
    mu: float | None,
    rho: float | None,
) -> MultilayerModel:
    """The model of these options. The mean degrees default to the observed ones."""
    layers, epsilons = layers_of(network), each(epsilon)
    observed = [2 * layer.edges / max(network.nodes - 1, 1) for layer in layers]
    degrees = each(mean_degree) or [min(degree, network.nodes - 1) for degree in observed]
    for flag, values in (("--epsilon", epsilons), ("--mean-degree", degrees)):
        if len(values) != len(layers):
            hint = ", and --layers to take each file as one" * (len(layers) == 1 < len(values))
            raise ParameterError(
                f"{flag} is given {counted(len(values), 'time')} for "
                f"{counted(len(layers), 'layer')}: give it once for each layer{hint}"
            )
    if (mu is None) == bool(getattr(network, "features", 0)):
        raise ParameterError("--covariates and --mu, their signal, go together: give both or none")
    return MultilayerModel(degrees, epsilons, mu or 0.0, 1.0 if rho is None else rho)
