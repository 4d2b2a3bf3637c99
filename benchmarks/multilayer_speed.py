"""Times sampling, plain cycles and f_H, each beside its peer.

    python benchmarks/multilayer_speed.py [--replicates 3] [--peer FILE]

The table has the best wall and CPU time of each, taken in turn. `--peer` names a Python file with
another f_H, called as `f_H(Data(n, edges, Y, mu, rho, mean_degrees, epsilons), length)`. With
TREEFIND_DATA, cycles are also counted in real networks with hubs.
"""

import argparse
import os
import runpy
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import igraph
import numpy as np
from scipy.sparse import csr_array, triu

import treefind as tf

WITH_HUBS = ("as-caida20071105.txt", "email-Enron.txt.gz", "facebook_combined.txt")


def compare(name: str, replicates: int, *jobs: Callable[[], float]) -> list[float]:
    def once(job: Callable[[], float]) -> tuple[float, float, float]:
        wall, cpu = time.perf_counter(), time.process_time()
        value = job()
        return time.perf_counter() - wall, time.process_time() - cpu, value

    best = np.min([[once(job) for job in jobs] for _ in range(replicates)], axis=0)
    cells = [f"{wall:.3f} s ({cpu:.3f} s CPU)" for wall, cpu, _ in best]
    cells += [f"ratio {best[1, 0] / best[0, 0]:.1f}"] if len(jobs) > 1 else []
    print(name, *cells, sep=" | ", flush=True)
    return list(best[:, 2])


def by_traces(matrix: csr_array, length: int) -> float:
    """The cycles of length 3, 4 or 5, from the closed walks."""
    if length == 3:
        upper = triu(matrix, format="csr")
        return (upper @ upper).multiply(upper).sum()
    square, degrees = matrix @ matrix, np.diff(matrix.indptr)
    if length == 4:
        return ((square.data**2).sum() - 2 * (degrees**2).sum() + degrees.sum()) / 8
    closed = square.multiply(matrix).sum(axis=1)
    return ((square @ matrix).multiply(square).sum() - 5 * closed @ (degrees - 1)) / 10


def cycles(graph: tf.Graph, length: int) -> float:
    return tf.count_cycles(graph, length).value


def f_h(network: tf.Multilayer, model: tf.MultilayerModel, length: int) -> float:
    return tf.decorated.cycle_statistic(network, model, length).value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=3)
    parser.add_argument("--peer")
    options = parser.parse_args()
    replicates, peer = options.replicates, options.peer and runpy.run_path(options.peer)

    cases = []
    for nodes, features, length in ((10_000, 0, 6), (1000, 500, 4), (2000, 1000, 4)):
        model = tf.MultilayerModel([3, 3], [0.5, 0.5], mu=float(features > 0), rho=0.8)
        network, _ = tf.sample_multilayer(model, nodes, features, seed=1)
        name = f"f_H, n = {nodes}, p = {features}, length {length}"
        compare(f"{name}, first call", 1, partial(f_h, network, model, length))
        status = Path("/proc/self/status").read_text()
        print("  peak memory so far:", status.split("VmHWM:")[1].split()[0], "kB")
        cases.append((name, network, model, length))
    for name, network, model, length in cases[:2] if peer else ():
        edges = [layer.edge_array() for layer in network.layers]
        parameters = model.mu, model.rho, model.mean_degrees, model.epsilons
        data = peer["Data"](network.nodes, edges, network.covariates, *parameters)
        jobs = partial(f_h, network, model, length), partial(peer["f_H"], data, length)
        np.testing.assert_allclose(*compare(name, replicates if length < 6 else 1, *jobs), 1e-6)

    graph = tf.sample_planted(10**5, 10).graph
    ends = graph.edge_array().T.astype(np.int32)
    matrix = csr_array((np.ones(graph.edges, np.int32), tuple(ends)), (graph.nodes,) * 2)
    for length in (3, 4, 5):
        jobs = partial(cycles, graph, length), partial(by_traces, matrix + matrix.T, length)
        ours, theirs = compare(f"{length}-cycles in G(10⁵, 10/n)", replicates, *jobs)
        assert ours == theirs
    for file in WITH_HUBS if "TREEFIND_DATA" in os.environ else ():
        graph = tf.read_graph(Path(os.environ["TREEFIND_DATA"], "networks", file))
        for length in (3, 4, 5):
            compare(f"{length}-cycles in {file}", 1, partial(cycles, graph, length))

    rates = [[8e-6, 2e-6], [2e-6, 8e-6]]
    compare(
        "Two groups, n = 10⁶, mean degree 5",
        replicates,
        lambda: tf.sample_multilayer(tf.MultilayerModel([5], [0.6]), 10**6).network.edges,
        lambda: igraph.Graph.SBM(pref_matrix=rates, block_sizes=[500_000] * 2).ecount(),
    )


if __name__ == "__main__":
    main()
