"""How often each test raises a false alarm under each null, on data in which nothing is planted.

    python benchmarks/calibrate.py                    # all tables, in about three minutes of CPU
    python benchmarks/calibrate.py trees --draws 1000 # one table, more closely

It fails if a test has more alarms than its level can explain.
"""

import argparse
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

import numpy as np
from clean_graphs import MODELS, edges_of, models
from made_up_logs import OFFICES
from random_graphs import without_isolated
from scipy.stats import binom

import treefind as tf

LEVELS = (0.01, 0.05)
LEAST_CHANCE = 1e-4
"""Over some eighty cells, an honest run fails less than once in a hundred."""

Outcome = tuple[str, str, str, float | None]
"""The null, the data, the test, and its p-value if it could be run."""
SPIDER = [(0, 1), (1, 2), (0, 3), (3, 4), (0, 5), (5, 6), (6, 7)]
SHAPES: dict[str, dict[str, Any]] = {
    "path": {"shape": "path"},
    "star": {"shape": "star"},
    "binary tree": {"arity": 2},
    "ternary tree": {"arity": 3},
    "pattern": {"pattern": SPIDER},
}


def random_graphs(draws: int) -> Iterator[tf.Graph]:
    """Every second one is without its isolated nodes."""
    for seed, degree in zip(range(draws), cycle([0.5, 0.8, 1.5, 2, 4])):
        graph = tf.sample_planted(2000, degree, seed=seed).graph
        yield without_isolated(graph) if seed % 2 else graph


def trees(draws: int) -> Iterator[Outcome]:
    """Each test alone, and plain `detect`, under `er` and `fitted`."""
    for graph in random_graphs(5 * draws):
        for name, options in (SHAPES | {"connected": {"shape": "connected"}}).items():
            yield "er", "G(n, λ/n)", name, tf.detect(graph, null="er", **options).p_value
        for name in ("tree", "connected"):
            report = tf.detect(graph, name, null="er", method="paper")
            yield "er", "G(n, λ/n)", f"{name}, `--method paper`", report.p_value
        yield "auto", "G(n, λ/n)", "plain `detect`", tf.detect(graph).p_value
    for _, _, edges in islice(models(0), draws):
        graph = tf.Graph(edges)
        for name, options in SHAPES.items():
            yield "fitted", "ten models", name, tf.detect(graph, null="fitted", **options).p_value
        yield "auto", "ten models", "plain `detect`", tf.detect(graph).p_value


def logs(draws: int) -> Iterator[Outcome]:
    """`scan` by the hour after its warm-up, and `--baseline` with the last 20 hours."""
    for seed, office in enumerate(OFFICES.values()):
        hours = list(islice(replace(office, days=draws // 24 + 2).hours(seed), 20 + draws))
        rows = np.vstack(hours).tolist()
        for name, options in (SHAPES | {"plain `scan`": {}}).items():
            for window in islice(tf.scan(rows, window="1h", **options), 20, None):
                yield "history", "six offices", name, window.p_value
        for now in range(20, len(hours), 4):
            before = tf.Graph(np.vstack(hours[now - 20 : now])[:, :2])
            report = tf.detect(hours[now][:, :2], baseline=before)
            yield "history", "six offices", "`detect --baseline`", report.p_value


def uneven_layers(seed: int) -> tf.Multilayer:
    """Two layers with heavy tails, and covariates that are correlated."""
    rng = np.random.default_rng(seed)
    random.seed(seed)
    layers = [edges_of(MODELS["power-law degrees"](200, rng)) for _ in range(2)]
    covariates = rng.normal(size=(200, 20)) + rng.normal(size=(200, 1))
    return tf.Multilayer(layers, covariates, node_list=range(200))


def communities(draws: int) -> Iterator[Outcome]:
    """The default method and the paper's two, on 200 nodes with two layers and 20 covariates."""
    model = tf.MultilayerModel([4, 4], [0.5, 0.5], mu=1.0, rho=0.8)
    given = {"epsilon": [0.5, 0.5], "mu": 1.0, "rho": 0.8}
    methods = {"bp": {}, "cycles": given | {"length": 3}, "walks": given}
    for seed in range(draws):
        for null, data, network in [
            (
                "er",
                "the paper's null",
                tf.sample_multilayer(model, 200, 20, null=True, seed=seed)[0],
            ),
            ("fitted", "heavy tails", uneven_layers(seed)),
        ]:
            for method, options in methods.items():
                report = tf.detect(network, null=null, method=method, seed=seed, **options)
                yield null, data, f"communities, `--method {method}`", report.p_value


TABLES: dict[str, Callable[[int], Iterator[Outcome]]] = {
    table.__name__: table for table in (trees, logs, communities)
}


def print_rows(outcomes: Iterable[Outcome]) -> bool:
    """Prints a row for each test, and tells whether all kept their levels."""
    by_test, is_kept = defaultdict(list), True
    for *test, p_value in outcomes:
        by_test[tuple(test)] += [] if p_value is None else [p_value]
    for test, p_values in by_test.items():
        cells, tested = [], len(p_values)
        for level in LEVELS:
            alarms = sum(p_value <= level for p_value in p_values)
            is_high = binom.sf(alarms - 1, tested, level) < LEAST_CHANCE
            cells.append(f"{alarms} ({alarms / max(tested, 1):.1%})" + " too many" * int(is_high))
            is_kept &= not is_high
        print("|", " | ".join([*test, str(tested), *cells]), "|", flush=True)
    return is_kept


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=", ".join(TABLES))
    parser.add_argument("--draws", type=int, default=100, help="cheap tests get a multiple of it")
    arguments = parser.parse_args()
    print("| Null | Data | Test | Draws | p ≤ 0.01 | p ≤ 0.05 |\n|---|---|---|---|---|---|")
    kept = [print_rows(TABLES[name](arguments.draws)) for name in arguments.tables or TABLES]
    sys.exit(not all(kept))
