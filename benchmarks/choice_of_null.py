"""How `--null auto` chooses: on random graphs, on other models, and on real networks.

For each family it prints how often `er` is taken, how often that ends in a false alarm, and how
often a plant changes the choice. The real networks are read from $TREEFIND_DATA/networks.

    python benchmarks/choice_of_null.py --replicates 3
"""

import argparse
import random
from collections.abc import Callable, Iterator
from itertools import product

import igraph as ig
import numpy as np
from clean_graphs import Edges, edges_of, network_files, side_by_side, spanning_tree
from numpy.typing import NDArray

import treefind as tf
from treefind.nulls import choose_null

Case = tuple[str, str, int, Edges]
"""The family, what tells its members apart, the number of nodes, and the edges."""

PLANTS: list[tuple[str, int]] = [("path", 30), ("path", 10_000), ("tree", 255), ("star", 300)]
SIZES = (200, 2_000, 20_000)


def random_graphs(rng: random.Random) -> Iterator[Case]:
    for nodes, degree in product((100, 1_000, 10_000, 100_000), (0.5, 0.8, 1, 1.3, 2, 3, 5, 10)):
        graph, _ = tf.sample_planted(nodes, degree, seed=rng.getrandbits(32))
        yield f"G({nodes}, λ/n)", f"λ={degree}", nodes, graph.edge_array().astype(np.int64)


def blocks(nodes: int, degrees: tuple[float, float], mixing: float) -> ig.Graph:
    """Two equal blocks with these mean degrees. With `mixing` 1, edges ignore the blocks."""
    weights = np.array(degrees)
    rates = mixing * np.outer(weights, weights) / weights.mean() + (1 - mixing) * np.diag(
        2 * weights
    )
    return ig.Graph.SBM((rates / nodes).tolist(), [nodes // 2] * 2)


def models(rng: random.Random) -> Iterator[Case]:
    for n in SIZES:
        side = round(n**0.5)
        families: dict[str, list[ig.Graph]] = {
            "lattice": [ig.Graph.Lattice([side, side], circular=False), ig.Graph.Ring(n)],
            "regular": [ig.Graph.K_Regular(n, k) for k in (1, 2, 3, 6)],
            "random tree": [ig.Graph.Tree_Game(n), ig.Graph.Barabasi(n, 1, power=0)],
            "small world": [
                ig.Graph.Watts_Strogatz(1, n, k, p) for k in (1, 2) for p in (0.05, 0.3, 0.7)
            ],
            "geometric": [ig.Graph.GRG(n, (d / n / np.pi) ** 0.5) for d in (0.5, 2, 6)],
            "heavy-tailed": [
                *(ig.Graph.Barabasi(n, m) for m in (1, 3)),
                *(ig.Graph.Static_Power_Law(n, m, e) for m in (n // 3, 2 * n) for e in (2.5, 4)),
            ],
            "equal blocks": [blocks(n, (d, d), mix) for d in (0.7, 2, 6) for mix in (0.05, 0.5)],
            "unequal blocks": [
                blocks(n, degrees, mix)
                for degrees in ((0.3, 0.9), (1, 2), (1.5, 2.5), (2, 6), (4, 6), (8, 10))
                for mix in (0.1, 1)
            ],
        }
        for family, graphs in families.items():
            for number, graph in enumerate(graphs):
                yield family, f"n={n} #{number}", graph.vcount(), edges_of(graph)


def derived(rng: random.Random) -> Iterator[Case]:
    networks = {path.name: tf.read_graph(path) for path in network_files()}
    draws = np.random.default_rng(rng.getrandbits(32))
    for name, network in networks.items():
        nodes, edges = network.nodes, edges_of(network)
        yield "real network", name, nodes, edges
        for share in (0.01, 0.03, 0.1, 0.3, 0.6):
            yield f"{share:.0%} of the edges", name, nodes, edges[draws.random(len(edges)) < share]
        tree = spanning_tree(edges, draws)
        yield "spanning tree", name, len(tree) + 1, tree
        other = rng.choice(list(networks.values()))
        both = side_by_side(edges, edges_of(other), 0, draws)
        yield "two networks", name, nodes + other.nodes, both
        noise, _ = tf.sample_planted(5 * nodes, rng.choice([0.5, 2]), seed=rng.getrandbits(32))
        yield "beside G(n, p)", name, 6 * nodes, side_by_side(edges, edges_of(noise), 0, draws)


def measure(
    cases: Callable[[random.Random], Iterator[Case]], replicates: int, verbose: bool
) -> None:
    tallies: dict[str, NDArray[np.int64]] = {}
    for seed in range(replicates):
        random.seed(seed)
        for family, member, nodes, edges in cases(random.Random(seed)):
            tally = tallies.setdefault(family, np.zeros(5, dtype=np.int64))
            listed = tf.Graph(edges, nodes=nodes)
            for hide in (lambda graph: graph), (lambda graph: tf.Graph(graph.edge_array())):
                graph = hide(listed)
                choice = choose_null(graph)
                tests = tf.detect(graph, null="er").tests if choice.name == "er" else ()
                alarm = {test.label: test.p_value for test in tests if test.detected}
                planted = {
                    plant: choose_null(hide(tf.plant(listed, plant[0], size=plant[1]).graph))
                    for plant in PLANTS
                    if plant[1] <= nodes // 5
                }
                swayed = {p: c.reason for p, c in planted.items() if c.name != choice.name}
                tally += [1, choice.name == "er", bool(alarm), len(planted), len(swayed)]
                if verbose and (alarm or swayed):
                    print(" ", family, member, graph.lists_isolated, choice.name, alarm, swayed)
    for family, (graphs, taken, alarms, plants, changes) in tallies.items():
        print(f"| {family} | {graphs} | {taken} | {alarms} | {changes} of {plants} |", flush=True)


def main() -> None:
    groups = {"random": random_graphs, "models": models, "real": derived}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=3)
    parser.add_argument("--only", choices=groups, action="append")
    parser.add_argument("--verbose", action="store_true", help="name each alarm and change")
    arguments = parser.parse_args()
    print("| Family | Graphs | Taken for er | Alarms under er | Plants that changed it |")
    print("|---|---|---|---|---|")
    for group in arguments.only or groups:
        measure(groups[group], arguments.replicates, arguments.verbose)


if __name__ == "__main__":
    main()
