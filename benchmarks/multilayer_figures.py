"""Draws Figures 4 and 5 of the multilayer paper into docs/, and prints their values.

    python benchmarks/multilayer_figures.py [--folder docs]

It needs matplotlib. ± is one standard error.
"""

import argparse
import multiprocessing
from pathlib import Path

import numpy as np

import treefind as tf
from treefind import decorated

NODES, FEATURES, LENGTH = 100, 50, 4
COLOURS = {"decorated": None, "covariates": 0, "layer 1": 1, "layer 2": 2}

ROC_DEGREES = (3, 5, 7, 9)
ROC_DRAWS = 600

# F is not monotone in the mean degree, so each value above 1 is reached twice.
COSINE_DEGREES = (0.526, 2, 2.8, 3.51, 3.669, 3.773, 3.846, 3.9, 4.4, 5.2, 6, 6.8)
COSINE_DRAWS = 50


def roc_model(degree: float) -> tf.MultilayerModel:
    return tf.MultilayerModel([degree] * 2, [0.5] * 2, mu=0.5, rho=0.6)


def cosine_model(degree: float) -> tf.MultilayerModel:
    return tf.MultilayerModel([degree] * 2, [0.5] * 2, mu=0.75, rho=0.5)


def statistics(degree: int, null: bool) -> np.ndarray:
    """f_H in each colour, for each draw."""
    model, rows = roc_model(degree), []
    for draw in range(ROC_DRAWS):
        seed = 2 * (degree * ROC_DRAWS + draw) + null
        network, _ = tf.sample_multilayer(model, NODES, FEATURES, null=null, seed=seed, threads=1)
        rows.append(
            [
                decorated.cycle_statistic(network, model, LENGTH, colour=colour, threads=1).value
                for colour in COLOURS.values()
            ]
        )
    return np.array(rows).T


def cosines(degree: float, colour: int | None) -> np.ndarray:
    """The cosine of Φ, and of its projection, with x xᵀ, for each draw."""
    model, rows = cosine_model(degree), []
    for draw in range(COSINE_DRAWS):
        seed = round(1000 * degree) * COSINE_DRAWS + draw
        network, labels = tf.sample_multilayer(model, NODES, FEATURES, seed=seed, threads=1)
        phi = decorated.path_statistic(network, model, LENGTH, colour=colour, threads=1)
        both = phi, decorated.project(phi)
        rows.append([abs(labels @ x @ labels) / (NODES * np.sqrt((x * x).sum())) for x in both])
    return np.array(rows).T


def area(planted: np.ndarray, null: np.ndarray) -> str:
    wins = planted[:, None] > null
    error = np.sqrt(wins.mean(0).var() / len(null) + wins.mean(1).var() / len(planted))
    return f"{wins.mean():.3f} ± {error:.3f}"


def mean_and_error(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return values.mean(-1), values.std(-1, ddof=1) / np.sqrt(values.shape[-1])


def figure_4(plt, values: list[np.ndarray]):
    figure, panels = plt.subplots(1, 4, figsize=(12, 3.3), sharey=True, layout="constrained")
    print("| λ | σ₊(P) |", " | ".join(COLOURS), "|")
    for panel, degree, planted, null in zip(
        panels, ROC_DEGREES, values[::2], values[1::2], strict=True
    ):
        areas = list(map(area, planted, null))
        sigma = roc_model(degree).sigma(NODES, FEATURES)
        print(f"| {degree} | {sigma:.2f} |", " | ".join(areas), "|")
        for name, ours, theirs, auc in zip(COLOURS, planted, null, areas, strict=True):
            found = (ours > np.sort(theirs)[::-1, None]).mean(1)
            panel.plot(np.linspace(0, 1, len(found)), found, label=f"{name}, {auc[:5]}")
        panel.plot([0, 1], [0, 1], ":", color="grey")
        panel.set(title=f"λ = {degree}, F = {degree / 4}", xlabel="false positive rate")
        panel.legend(title="AUC", loc="lower right", fontsize=8)
    panels[0].set(ylabel="true positive rate")
    return figure


def figure_5(plt, values: dict[str, np.ndarray]):
    figure, panels = plt.subplots(1, 2, figsize=(10, 3.6), sharey=True, layout="constrained")
    summaries = {name: mean_and_error(own) for name, own in values.items()}
    f_values = [
        tf.threshold_communities(cosine_model(degree), nodes=NODES, features=FEATURES).F
        for degree in COSINE_DEGREES
    ]
    print("\n| F | λ |", " | ".join(f"{name} | projected" for name in values), "|")
    for at, degree in enumerate(COSINE_DEGREES):
        cells = [
            f"{means[at % len(means), kind]:.3f} ± {errors[at % len(means), kind]:.3f}"
            for means, errors in summaries.values()
            for kind in (0, 1)
        ]
        print(f"| {f_values[at]:.1f} | {degree} |", " | ".join(cells), "|")
    for kind, (panel, title) in enumerate(zip(panels, ("Φ", "its projection"), strict=True)):
        for name, summary in summaries.items():
            means, errors = (np.resize(part[:, kind], len(f_values)) for part in summary)
            panel.errorbar(COSINE_DEGREES, means, errors, marker=".", label=name)
        panel.set(title=title, xlabel="mean degree λ")
        shown = [0, 1, 2, 3, 8, 9, 10, 11]
        top = panel.secondary_xaxis("top", xlabel="F")
        top.set_xticks(np.take(COSINE_DEGREES, shown), [f"{f_values[at]:.1f}" for at in shown])
    panels[0].set(ylabel="cosine with x xᵀ")
    panels[0].legend(loc="upper left")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path(__file__).parents[1] / "docs")
    folder = parser.parse_args().folder
    import matplotlib.pyplot as plt

    # The layers are alike, and the covariates do not depend on the mean degree.
    curves = {"decorated": COSINE_DEGREES, "layer 1": COSINE_DEGREES, "covariates": [1]}
    with multiprocessing.Pool() as pool:
        sides = [(degree, null) for degree in ROC_DEGREES for null in (False, True)]
        rocs = pool.starmap_async(statistics, sides, 1)
        jobs = {
            name: pool.starmap_async(cosines, [(degree, COLOURS[name]) for degree in degrees], 1)
            for name, degrees in curves.items()
        }
        fourth = figure_4(plt, rocs.get())
        fifth = figure_5(plt, {name: np.array(job.get()) for name, job in jobs.items()})
    fourth.savefig(folder / "multilayer-roc.png", dpi=72)
    fifth.savefig(folder / "multilayer-cosine.png", dpi=72)


if __name__ == "__main__":
    main()
