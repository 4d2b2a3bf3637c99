"""The statistics of the multilayer paper: decorated cycles, paths and walks."""

from treefind.decorated.cycles import CycleStatistic, cycle_statistic
from treefind.decorated.paths import PathEstimate, path_estimate, path_product, path_statistic
from treefind.decorated.projection import gaussian_signs, project, top_signs
from treefind.decorated.walks import WalkStatistic, walk_statistic

__all__ = [
    "CycleStatistic",
    "PathEstimate",
    "WalkStatistic",
    "cycle_statistic",
    "gaussian_signs",
    "path_estimate",
    "path_product",
    "path_statistic",
    "project",
    "top_signs",
    "walk_statistic",
]
