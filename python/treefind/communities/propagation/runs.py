"""One run of belief propagation: where it starts, and where it ends."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from treefind import _core
from treefind.communities.propagation import budgets, tuning
from treefind.communities.propagation.attributes import View
from treefind.communities.propagation.eigen import Matrix
from treefind.communities.propagation.observations import Groups, Observations
from treefind.runtime.caching import cached_property


@dataclass(frozen=True)
class Parameters:
    """This, `Start` and `Fit` mirror the core's types, which say what the fields mean."""

    epsilons: list[float]
    rhos: list[float]
    shares: list[float]
    variance: float
    weight: float


@dataclass(frozen=True)
class Start:
    view: View | None
    parameters: Parameters
    most_rhos: list[float]
    guess: Groups
    seed: int
    most_sweeps: int
    two_sided: Sequence[int]
    weighs_hubs: bool = False
    learning: Literal["nothing", "scale", "all"] = "all"
    tolerance: float = tuning.TOLERANCE

    @property
    def covariates(self) -> _core.Covariates | None:
        return self.view.core if self.view else None


@dataclass(frozen=True, eq=False)
class Fit:
    start: Start
    parameters: Parameters
    beliefs: Matrix
    layer_beliefs: Matrix
    centroids: Matrix
    gain: float
    conditional_gain: float
    layer_gain: float
    information: list[float]
    residual: float
    rivals: Sequence[Groups] = ()
    """The groups of the other fits that were nearly as good."""

    @property
    def groups(self) -> int:
        return len(self.parameters.shares)

    @cached_property
    def labels(self) -> Groups:
        return np.asarray(self.beliefs.argmax(axis=1), np.uint32)

    def continued(self, **changed: Any) -> Start:
        """A start where this run ended, but for the `changed` parameters."""
        parameters = replace(self.parameters, **changed)
        return replace(self.start, parameters=parameters, guess=self.labels)

    @property
    def is_settled(self) -> bool:
        """Until a run settles, its gain may be far too high."""
        is_strong = self.layer_gain > tuning.STRONG_GAIN * len(self.beliefs)
        return self.residual < (tuning.TRADING if is_strong else tuning.SETTLED)

    @property
    def is_silent(self) -> np.typing.NDArray[np.bool_]:
        """For each layer and then the covariates, whether it tells next to nothing."""
        return np.array(self.information) <= tuning.NEGLIGIBLE * max(self.information)

    @property
    def is_captured(self) -> bool:
        """Whether the covariates have made groups that no layer follows or has a say in."""
        is_loose = max(self.parameters.rhos, default=1) < tuning.LOOSE
        return bool(self.start.view and is_loose and self.is_silent[:-1].all())


def run(observed: Observations, starts: Sequence[Start]) -> list[Fit]:
    """Run these starts, side by side where memory allows."""
    groups = max((len(start.parameters.shares) for start in starts), default=0)
    width = max(int(budgets.VALUES_AT_ONCE / (observed.values_in_run(groups) + 1)), 1)
    batches = (starts[at : at + width] for at in range(0, len(starts), width))
    ends = (fields for batch in batches for fields in observed.wiring.fit(batch, observed.known))
    return [
        Fit(start, Parameters(**fields.pop("parameters")), **fields)
        for start, fields in zip(starts, ends, strict=True)
    ]
