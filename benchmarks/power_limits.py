"""The time of plain `treefind power`, and how often fresh plants at its limits are found.

    python benchmarks/power_limits.py as-caida    # networks in $TREEFIND_DATA with this in the name

The fresh plants go through `plant` and plain `detect`, with seeds that the sweep did not use.
"""

import argparse
import json
import os
import subprocess
import sys
import time

from clean_graphs import network_files

import treefind as tf


def fresh_power(graph: tf.Graph, shape: str, size: int, plants: int) -> float:
    arity = 2 if shape == "tree" else None
    hosts = (tf.plant(graph, shape, size=size, arity=arity, seed=s).graph for s in range(plants))
    return sum(bool(tf.detect(host).detected) for host in hosts) / plants


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", default=[""])
    parser.add_argument("--plants", type=int, default=30, help="for each network and shape")
    arguments = parser.parse_args()
    if not network_files():
        sys.exit("skipped: TREEFIND_DATA does not name a folder with networks/")
    print("| Network | Seconds | CPU seconds | Replicates | Path | Star | Binary tree |")
    print("|---" * 7 + "|")
    for path in network_files():
        if not any(name in path.name for name in arguments.names):
            continue
        command = [sys.executable, "-m", "treefind", "power", str(path), "--json", "--quiet"]
        start, used = time.perf_counter(), sum(os.times()[2:4])
        sweep = json.loads(subprocess.check_output(command))
        cells = [f"{time.perf_counter() - start:.1f}", f"{sum(os.times()[2:4]) - used:.1f}"]
        cells.append(str(sum(row["replicates"] for row in sweep["rows"])))
        graph = tf.read_graph(path)
        for shape, size in sweep["smallest_detectable"].items():
            fresh = size and fresh_power(graph, shape, size, arguments.plants)
            cells.append(f"{size:,} ({fresh:.2f})" if size else "none")
        print("|", " | ".join([path.name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
