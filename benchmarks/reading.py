"""Times reading an edge list into a graph, beside pyarrow and SciPy.

    python benchmarks/reading.py [--edges 5000000] [--runs 5] [--no-peer]

Each reading runs in a fresh process, the two readers in turn, and is timed after its imports.
The table has the best run of each, and the peak memory of the whole process.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

Reader = Callable[[str], int]


def treefind_reader() -> Reader:
    import treefind.reading.files
    import treefind.reading.tables

    read_graph = treefind.read_graph
    return lambda path: read_graph(path).edges


def pyarrow_reader() -> Reader:
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute
    from pyarrow import csv
    from scipy.sparse import csr_array

    def read(path: str) -> int:
        options = csv.ReadOptions(column_names=["u", "v"]), csv.ParseOptions(delimiter=" ")
        table = csv.read_csv(path, *options)
        if pa.types.is_string(table["u"].type):
            ends = pa.chunked_array(table["u"].chunks + table["v"].chunks).dictionary_encode()
            u, v = np.split(np.concatenate([chunk.indices for chunk in ends.chunks]), 2)
        else:
            u, v = table["u"].to_numpy(), table["v"].to_numpy()
        nodes = max(u.max(), v.max()) + 1
        matrix = csr_array((np.ones(len(u), bool), (u, v)), shape=(nodes, nodes))
        matrix = matrix + matrix.T
        return int(matrix.nnz - np.count_nonzero(matrix.diagonal())) // 2

    return read


READERS = {"treefind": treefind_reader, "pyarrow": pyarrow_reader}


def measure(reader: str, path: str) -> None:
    read = READERS[reader]()
    wall, cpu = time.perf_counter(), time.process_time()
    edges = read(path)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    # getrusage would report the peak of the parent that forked this process.
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    print(json.dumps([wall, cpu, peak * 1024 / 1e6, edges]))


def write_edges(path: Path, edges: int, prefix: str) -> None:
    """Random pairs of `edges / 5` nodes, in random order."""
    import numpy as np
    import polars as pl

    pairs = np.random.default_rng(0).integers(edges // 5, size=(edges, 2))
    frame = pl.DataFrame(pairs).select((prefix + pl.all().cast(pl.String)).name.keep())
    frame.write_csv(path, separator=" ", include_header=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=5_000_000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        return measure(*arguments.measure)

    readers = ["treefind"] if arguments.no_peer else list(READERS)
    print("ids      reader    wall s  CPU s  peak MB  ratio")
    for ids, prefix in [("integer", ""), ("string", "host-")]:
        runs: dict[str, list[list[float]]] = {reader: [] for reader in readers}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "edges.txt")
            write_edges(path, arguments.edges, prefix)
            for reader in readers * arguments.runs:
                command = [sys.executable, __file__, "--measure", reader, str(path)]
                runs[reader].append(json.loads(subprocess.check_output(command)))
        if len({run[3] for reader in readers for run in runs[reader]}) > 1:
            sys.exit("the readers disagree on the number of edges")
        for reader in readers:
            wall, cpu, peak, _ = min(runs[reader])
            ratio = wall / min(runs["treefind"])[0]
            print(f"{ids:<9}{reader:<10}{wall:6.2f}{cpu:7.2f}{peak:9.0f}{ratio:7.1f}")


if __name__ == "__main__":
    main()
