"""Graphs in which nothing is planted: public networks, graphs derived from them, and models."""

import os
import random
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path

import igraph as ig
import numpy as np
from numpy.typing import NDArray

import treefind as tf

Edges = NDArray[np.int64]
Case = tuple[str, str, Edges]
"""The family, what tells its members apart, and the edges."""


def network_files() -> list[Path]:
    folder = Path(os.environ.get("TREEFIND_DATA", "-"), "networks")
    return sorted(folder.glob("*"), key=lambda path: path.name.lower())


def edges_of(graph: ig.Graph | tf.Graph) -> Edges:
    pairs = graph.edge_array() if isinstance(graph, tf.Graph) else graph.get_edgelist()
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)


def spanning_tree(edges: Edges, rng: np.random.Generator) -> Edges:
    """A breadth-first tree of the largest component, from a random root."""
    giant = ig.Graph(edges=edges).connected_components().giant()
    order, _, parents = giant.bfs(rng.integers(giant.vcount()))
    return np.array([(node, parents[node]) for node in order[1:]])


def side_by_side(first: Edges, second: Edges, links: int, rng: np.random.Generator) -> Edges:
    second = second + first.max() + 1
    between = np.column_stack([rng.choice(np.unique(part), links) for part in (first, second)])
    return np.vstack([first, second, between])


def derived(seed: int) -> Iterator[Case]:
    """Without end: for each network in turn a subsample, a spanning tree, and a pair."""
    rng = np.random.default_rng(seed)
    networks = {path.name: edges_of(tf.read_graph(path)) for path in network_files()}
    for name, edges in cycle(networks.items()):
        share = rng.uniform(0.05, 0.95)
        yield "edge subsample", f"{share:.0%} of {name}", edges[rng.random(len(edges)) < share]
        yield "spanning tree", name, spanning_tree(edges, rng)
        other = rng.choice([other for other in networks if other != name])
        links = rng.choice([0, 0, 1, 3, 10])
        pair = side_by_side(edges, networks[other], links, rng)
        yield "two networks", f"{name} and {other}, {links} links", pair


def block_model(nodes: int, rng: np.random.Generator) -> ig.Graph:
    """Two to ten blocks, half of the time with unequal sizes and mean degrees."""
    groups, unequal = rng.integers(2, 11), rng.random() < 0.5
    shares = rng.dirichlet(np.full(groups, 2 if unequal else 1e4))
    degrees = rng.uniform(0.5, 10, groups if unequal else 1)
    sizes = rng.multinomial(nodes, shares)
    rates = np.diag(degrees / np.maximum(sizes, 20)) + rng.uniform(0, 1) / nodes
    return ig.Graph.SBM(rates.tolist(), sizes.tolist())


def lattice(nodes: int, rng: np.random.Generator) -> ig.Graph:
    """In one to three dimensions, half of the time with edges missing."""
    dimensions, kept = int(rng.integers(1, 4)), rng.choice([1, rng.uniform(0.3, 1)])
    sides = [round(nodes ** (1 / dimensions))] * dimensions
    whole = ig.Graph.Lattice(sides, circular=rng.random() < 0.5)
    return whole.subgraph_edges(np.flatnonzero(rng.random(whole.ecount()) < kept))


MODELS: dict[str, Callable[[int, np.random.Generator], ig.Graph]] = {
    "preferential attachment": lambda n, rng: ig.Graph.Barabasi(n, int(rng.integers(1, 6))),
    "power-law degrees": lambda n, rng: ig.Graph.Static_Power_Law(
        n, round(n * rng.uniform(0.4, 5)), rng.uniform(2.05, 4)
    ),
    "forest fire": lambda n, rng: ig.Graph.Forest_Fire(n, rng.uniform(0.1, 0.37), 0.8),
    "small world": lambda n, rng: ig.Graph.Watts_Strogatz(
        1, n, rng.integers(1, 6), 10 ** rng.uniform(-2.5, -0.2)
    ),
    "geometric": lambda n, rng: ig.Graph.GRG(n, np.sqrt(rng.uniform(1, 12) / n / np.pi)),
    "lattice": lattice,
    "block model": block_model,
    "regular": lambda n, rng: ig.Graph.K_Regular(n // 2 * 2, rng.integers(2, 7)),
    "random tree": lambda n, _: ig.Graph.Tree_Game(n),
    "bipartite": lambda n, rng: ig.Graph.Random_Bipartite(
        n // 10, n, m=round(n * rng.uniform(1, 3))
    ),
}


def models(seed: int) -> Iterator[Case]:
    """Without end: each model in turn, on 100 to 20,000 nodes."""
    rng = np.random.default_rng(seed)
    # igraph draws from Python's own generator.
    random.seed(seed)
    for family, draw in cycle(MODELS.items()):
        nodes = round(100 * 200 ** rng.random())
        yield family, f"{nodes} nodes", edges_of(draw(nodes, rng))
