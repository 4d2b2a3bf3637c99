"""Times the commands and the public functions on awkward inputs, in CPU microseconds an edge.

    python benchmarks/speed/wide.py --edges 1000 100000
    python benchmarks/speed/wide.py --edges 10000000 --via cli --jobs detect --inputs grid path

There is one table for each size and way of calling. A time includes the reading of the file and
the lazy imports, and for a command its start. Each refusal is given below its table.
"""

import argparse
from collections.abc import Callable
from typing import Any

import awkward
import ours
from inputs import FOLDER
from measuring import TREEFIND, chosen, command, figure, measure, print_header, print_row

Options = dict[str, Any]
Work = tuple[Any, ...]

MULTILAYER = ("50-groups", "20-layers", "wide-covariates")
ASSUMED_IN_ER = {"null": "er", "assume_present": True}
TWO_LAYERS = {"mean_degree": [5, 5], "epsilon": [0.5, 0.5]}

ON_GRAPHS: dict[str, tuple[str, Options]] = {
    "info": ("info", {}),
    "detect": ("detect", {}),
    "detect-er": ("detect", {"null": "er"}),
    "detect-baseline": ("detect", {"baseline": awkward.past}),
    "reconstruct-path": ("reconstruct", {"shape": "path", "assume_present": True}),
    "reconstruct-tree": ("reconstruct", {"height": 4, "assume_present": True}),
    "reconstruct-er-path": ("reconstruct", {"shape": "path", "size": 20} | ASSUMED_IN_ER),
    "reconstruct-er-tree": ("reconstruct", {"height": 4} | ASSUMED_IN_ER),
    "plant": ("plant", {"shape": "path", "size": 20}),
    "power": ("power", {"shape": "star", "size": 20, "replicates": 2, "quiet": True}),
    "scan": ("scan", {"window": "1h"}),
    "count-copies": ("count_copies", {"shape": "path", "size": 6}),
    "count-cycles": ("count_cycles", {"length": 5}),
    "count-decorated": ("count_decorated", {"epsilon": 0.5}),
    "communities": ("reconstruct", {"shape": "communities", "groups": 2, "assume_present": True}),
    "communities-test": ("detect", {"shape": "communities"}),
}
WITHOUT_INPUT: dict[str, tuple[str, Options]] = {
    "sample-planted": ("sample_planted", {"mean_degree": 10, "shape": "path", "size": 20}),
    "threshold-path": ("threshold_path", {"mean_degree": 0.5}),
    "threshold-star": ("threshold_star", {"mean_degree": 10}),
    "threshold-tree": ("threshold_tree", {"mean_degree": 2}),
    "threshold-communities": ("threshold_communities", TWO_LAYERS),
}
ONLY_COMMANDS: dict[str, tuple[str, Options]] = {
    "sample-multilayer": ("sample_multilayer", TWO_LAYERS | {"output": FOLDER / "drawn"}),
    "report": ("detect", {"report": FOLDER / "report.html"}),
    "plot": ("detect", {"plot": FOLDER / "plot.png"}),
}
ONLY_FUNCTIONS: dict[str, tuple[Callable[..., None], list[object]]] = {
    "Graph": (ours.build, []),
    "overlap": (ours.overlap, []),
    "write-edgelist": (ours.write, [FOLDER / "written.edgelist"]),
    "write-graphml": (ours.write, [FOLDER / "written.graphml"]),
    "to_igraph": (ours.convert, ["to_igraph"]),
    "to_networkx": (ours.convert, ["to_networkx"]),
    "to_pandas": (ours.convert, ["to_pandas"]),
}
JOBS = {
    "python": ON_GRAPHS | WITHOUT_INPUT | ONLY_FUNCTIONS,
    "cli": ON_GRAPHS | WITHOUT_INPUT | ONLY_COMMANDS,
}


def flags(options: Options) -> list[str]:
    words = []
    for key, value in options.items():
        for each in value if isinstance(value, list) else [value]:
            words.append("--" + key.replace("_", "-") + ("" if each is True else f"={each}"))
    return words


def layer_options(name: str, edges: int, options: Options) -> Options:
    if name == "20-layers":
        return {"layer_column": "layer"}
    if name == "wide-covariates":
        return {"covariates": awkward.covariates(edges), "node_list": awkward.node_list(edges)}
    return {"groups": 50} if name == "50-groups" and "groups" in options else {}


def work(via: str, job: str, name: str, edges: int) -> Work | None:
    """The piece of work and its arguments, or None if the job does not take this input."""
    if name in MULTILAYER and not job.startswith(("info", "communities")):
        return None
    if job in ONLY_FUNCTIONS:
        function, arguments = ONLY_FUNCTIONS[job]
        return function, awkward.graph(name, edges), *arguments
    function, options = JOBS[via][job]
    if function.startswith(("sample", "threshold")):
        if name != "random":
            return None
        files, options = [], options | {"nodes": edges // 5}
    else:
        files = [(awkward.log if job == "scan" else awkward.graph)(name, edges)]
        options = {key: v(name, edges) if callable(v) else v for key, v in options.items()}
        options |= layer_options(name, edges, options)
    if via == "cli":
        return command, TREEFIND, *function.split("_"), *files, *flags(options)
    return ours.call, function, files, options


def print_table(via: str, edges: int, jobs: list[str], names: list[str], limit: int) -> None:
    refusals = []

    def cell(job: str, name: str) -> str:
        if (piece := work(via, job, name, edges)) is None:
            return ""
        try:
            measured = measure(*piece, limit=limit)
        except ChildProcessError as error:
            refusals.append(f"- {job}, {name}: {error}")
            return "refused"
        return figure(1e6 * measured.cpu_seconds / edges) if measured else f"**over {limit} s**"

    print_header(f"{edges:,} edges, {via}", *names)
    for job in jobs:
        print_row(job, *(cell(job, name) for name in names))
    print("", *refusals, "", sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, nargs="+", default=[10**3, 10**5])
    parser.add_argument("--via", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--jobs", nargs="+", default=[], help="the starts of their names")
    parser.add_argument("--inputs", nargs="+", default=[], help=", ".join(awkward.GRAPHS))
    parser.add_argument("--limit", type=int, default=60, help="seconds for each case")
    arguments = parser.parse_args()
    jobs = chosen(JOBS["python"] | JOBS["cli"], arguments.jobs)
    names = chosen(awkward.GRAPHS, arguments.inputs)
    for edges in arguments.edges:
        for via in arguments.via:
            offered = [job for job in jobs if job in JOBS[via]]
            print_table(via, edges, offered, names, arguments.limit)


if __name__ == "__main__":
    main()
