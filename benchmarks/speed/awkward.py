"""Inputs that nobody tuned to. Each function takes a number of edges, and gives about that many."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from inputs import heavy_tailed_pairs, kept, uniform_pairs, write_pairs
from scipy import sparse

WINDOWS = 25


def hubs(edges: int) -> np.ndarray:
    """Hubs of degree up to 100,000, at least two, that all share their neighbours."""
    degree = min(edges // 2, 100_000)
    hub, leaf = np.divmod(np.arange(edges), degree)
    return np.column_stack([degree + hub, leaf])


def clique(edges: int) -> np.ndarray:
    return np.column_stack(np.triu_indices(round((2 * edges) ** 0.5), 1))


def grid(edges: int) -> np.ndarray:
    side = round((edges / 2) ** 0.5)
    nodes = np.arange(side**2).reshape(side, side)
    pairs = [np.stack([rows[:-1], rows[1:]], -1).reshape(-1, 2) for rows in (nodes, nodes.T)]
    return np.vstack(pairs)


def path(edges: int) -> np.ndarray:
    nodes = np.random.default_rng(0).permutation(edges + 1)
    return np.column_stack([nodes[:-1], nodes[1:]])


def pieces(edges: int) -> np.ndarray:
    """Components of five edges each: a triangle with a tail."""
    piece = np.array([[0, 1], [1, 2], [0, 2], [2, 3], [3, 4]])
    return (5 * np.arange(edges // 5)[:, None, None] + piece).reshape(-1, 2)


def in_groups(edges: int, groups: int) -> np.ndarray:
    """Random pairs, of which seven in ten are moved into one group."""
    pairs = uniform_pairs(edges)
    inside = pairs[: edges * 7 // 10]
    inside[:, 1] += inside[:, 0] % groups - inside[:, 1] % groups
    return pairs % (edges // 5)


GRAPHS: dict[str, Callable[[int], np.ndarray]] = {
    "random": uniform_pairs,
    "heavy-tailed": heavy_tailed_pairs,
    "hubs": hubs,
    "clique": clique,
    "grid": grid,
    "path": path,
    "pieces": pieces,
    "long-names": uniform_pairs,
    "50-groups": lambda edges: in_groups(edges, 50),
    "20-layers": lambda edges: in_groups(edges, 2),
    "wide-covariates": lambda edges: in_groups(edges, 2),
}


def _write(path: Path, name: str, pairs: np.ndarray, **columns: np.ndarray) -> None:
    prefix = "https://example.org/" + "folder/" * 12 if name == "long-names" else ""
    write_pairs(path, pairs, prefix, **columns)


@kept(".txt")
def graph(path: Path, name: str, edges: int) -> None:
    pairs = GRAPHS[name](edges)
    layers = {"layer": np.arange(len(pairs)) % 20} if name == "20-layers" else {}
    _write(path, name, pairs, **layers)


@kept(".txt")
def past(path: Path, name: str, edges: int) -> None:
    """A random half of the graph."""
    _write(path, name, np.random.default_rng(1).permutation(GRAPHS[name](edges))[::2])


@kept(".txt")
def log(path: Path, name: str, edges: int) -> None:
    """The graph's edges in random order, over `WINDOWS` hours."""
    pairs = np.random.default_rng(1).permutation(GRAPHS[name](edges))
    seconds = np.arange(len(pairs)) * WINDOWS * 3600 // len(pairs)
    _write(path, name, pairs, time=1_800_000_000 + seconds)


@kept(".npz")
def covariates(path: Path, edges: int) -> None:
    """Five words for each node, out of 100,000."""
    rows = np.arange(edges // 5 * 5) // 5
    words = np.random.default_rng(0).integers(100_000, size=len(rows))
    shape = edges // 5, 100_000
    sparse.save_npz(path, sparse.csr_array((np.ones(len(rows)), (rows, words)), shape))


@kept(".txt")
def node_list(path: Path, edges: int) -> None:
    np.savetxt(path, np.arange(edges // 5), "%d")
