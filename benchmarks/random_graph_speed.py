"""Times sampling and the searches in G(n, λ/n), each beside its fastest peer.

    python benchmarks/random_graph_speed.py --replicates 5

The table has the best wall time of each, taken in turn. The sampling peer needs rustworkx.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.sparse import csgraph, csr_array

import treefind as tf

MATCHING_SECONDS = 30
"""VF2 and LAD find no binary tree of height 8 within this time."""

LONG_PATH = """
import treefind as tf
graph, truth = tf.sample_planted(10**6, 0.5, "path", size=10**5)
print(f"overlap {tf.overlap(tf.reconstruct(graph), truth):.3f}", end=", ")
print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1], "kB at most")
"""


def best_times(replicates: int, *jobs: Callable[[], object]) -> list[float]:
    def once(job: Callable[[], object]) -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    return list(np.min([[once(job) for job in jobs] for _ in range(replicates)], axis=0))


def two_sweeps(matrix: csr_array) -> int:
    """The far end of a long path in the largest component. It need not be the longest."""
    _, labels = csgraph.connected_components(matrix, directed=False)
    end = int(np.argmax(labels == np.bincount(labels).argmax()))
    for _ in range(2):
        end = int(csgraph.breadth_first_order(matrix, end, return_predecessors=False)[-1])
    return end


def show(job: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {job} | {ours:.3f} | {peer} | {theirs:.3f} | {theirs / ours:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=5)
    replicates = parser.parse_args().replicates
    print("| Job | Seconds | Peer | Its seconds | Ratio |\n|---|---|---|---|---|")

    import rustworkx

    ours, theirs = best_times(
        replicates,
        lambda: tf.sample_planted(10**6, 5),
        lambda: rustworkx.undirected_gnp_random_graph(10**6, 5e-6, seed=0),
    )
    show("Sample G(10⁶, 5/n)", ours, "rustworkx", theirs)

    graph, _ = tf.sample_planted(10**6, 0.8, "path", size=200)
    ends = graph.edge_array().T.astype(np.int32)
    matrix = csr_array((np.ones(graph.edges), (ends[0], ends[1])), shape=(graph.nodes,) * 2)
    matrix = matrix + matrix.T
    auto, given, theirs = best_times(
        replicates,
        lambda: tf.detect(graph, "path"),
        lambda: tf.detect(graph, "path", null="er"),
        lambda: two_sweeps(matrix),
    )
    show("Detect a path of 200 in G(10⁶, 0.8/n)", auto, "SciPy, inexact", theirs)
    show("The same with `--null er`", given, "SciPy, inexact", theirs)

    # A graph keeps an index that its first search builds, so each run takes a new one.
    fresh = [tf.sample_planted(10**5, 2, "tree", height=8).graph for _ in range(replicates)]
    (ours,) = best_times(replicates, lambda: tf.detect(fresh.pop(), "tree", arity=2))
    show("A binary tree of height 8 in G(10⁵, 2/n)", ours, "VF2, unfinished", MATCHING_SECONDS)

    if Path("/proc/self/status").exists():
        start = time.perf_counter()
        result = subprocess.check_output([sys.executable, "-c", LONG_PATH], text=True).strip()
        seconds = time.perf_counter() - start
        print(f"\nDrawing and placing a path of 10⁵ in G(10⁶, 0.5/n): {seconds:.1f} s, {result}")


if __name__ == "__main__":
    main()
