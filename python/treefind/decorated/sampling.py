"""Draws from the multilayer model, and saves a draw as files."""

from __future__ import annotations

import math
import os
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treefind import _core
from treefind.decorated.model import Floats, MultilayerModel
from treefind.errors import ParameterError
from treefind.graph import Graph
from treefind.multilayer import Multilayer
from treefind.parameters import check_seed, whole_number
from treefind.reading.matrices import MAX_CELLS
from treefind.reading.options import PathLike
from treefind.sampling import MAX_SAMPLED_EDGES
from treefind.threads import using_threads
from treefind.writing.files import check_output, replacing, write_lines
from treefind.writing.graphs import write_graph

Signs = NDArray[np.int8]


class Labelled(NamedTuple):
    """A network on the nodes 0..n-1, and the label of each: 1 or -1."""

    network: Multilayer
    labels: Signs

    def write(self, folder: PathLike, truth: PathLike | None = None) -> None:
        """Save layer-1.edgelist and so on, covariates.npy, nodes.txt and labels.csv.

        `truth` gets another copy of the labels.
        """
        network = self.network
        names = [f"layer-{number + 1}.edgelist" for number in range(len(network.layers))]
        extra = {f"layer-{len(names) + 1}.edgelist", "covariates.npy"}
        extra -= {"covariates.npy"} if network.features else set()
        if stale := [name for name in sorted(extra) if os.path.exists(os.path.join(folder, name))]:
            raise ParameterError(
                f"{folder} holds {stale[0]} of another model, which would be read with this one: "
                "remove it, or choose another folder"
            )
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise ParameterError(f"cannot make the folder {folder}: {error.strerror}") from None
        *layers, nodes, labels = paths = [
            os.path.join(folder, name) for name in (*names, "nodes.txt", "labels.csv")
        ]
        for path in paths:
            check_output(path)
        check_output(truth, [*layers, nodes])
        if network.features:
            with replacing(os.path.join(folder, "covariates.npy")) as file:
                np.save(file, network.covariates)
        for layer, path in zip(network.layers, layers, strict=True):
            write_graph(layer, path)
        write_lines(network.names(), nodes)
        rows = [f"{node},{label}" for node, label in enumerate(self.labels.tolist())]
        for copy in filter(None, (labels, truth)):
            write_lines(["node,label", *rows], copy)


def sample_multilayer(
    model: MultilayerModel,
    nodes: int,
    features: int = 0,
    *,
    null: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> Labelled:
    """Draw from `model`, or from its `null`, in which the labels leave no trace.

    Examples
    --------
    >>> model = MultilayerModel(mean_degrees=[3, 3], epsilons=[0.5, 0.5], mu=1.0, rho=0.8)
    >>> network, labels = sample_multilayer(model, nodes=400, features=200, seed=1)
    >>> len(network.layers), network.covariates.shape, labels.shape
    (2, (400, 200), (400,))
    """
    nodes = whole_number("--nodes", nodes, 1, _core.MAX_NODES)
    features = whole_number("--features", features, 0, MAX_CELLS // nodes)
    model.check_sizes(nodes, features)
    if (edges := nodes * sum(model.mean_degrees) / 2) > MAX_SAMPLED_EDGES:
        raise ParameterError(
            f"those layers would have {edges:.3g} edges, and the limit is {MAX_SAMPLED_EDGES}: "
            "lower --nodes or --mean-degree"
        )
    if null:
        model = MultilayerModel(model.mean_degrees, [0.0] * len(model.epsilons))
    with using_threads(threads):
        labels, cores, covariates = draw(model, nodes, features, check_seed(seed))
        layers = [Graph.numbered(core) for core in cores]
        union = Graph.joined(layers or [Graph([], nodes=nodes)])
        network = Multilayer.of(union, {str(at): layer for at, layer in enumerate(layers, 1)})
    if features:
        network = network.replace(
            covariates=covariates,
            has_covariates=np.ones(nodes, bool),
            feature_names=tuple(map(str, range(1, features + 1))),
        )
    return Labelled(network, labels)


def draw(
    model: MultilayerModel, nodes: int, features: int, seed: int
) -> tuple[Signs, list[_core.Graph], Floats]:
    """The labels, the layers and Y."""
    signs = _core.sample_signs(nodes, seed)
    rates = [(degree / nodes, epsilon) for degree, epsilon in model.layers]
    values = _core.sample_covariates(signs, features, math.sqrt(model.mu / nodes), seed)
    layers = _core.sample_layers(signs, rates, model.rho, seed)
    return signs, layers, values.reshape(nodes, features)
