"""The engine behind `detect` and `reconstruct`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treefind import _core
from treefind.blas import one_thread
from treefind.communities import report, whiteness
from treefind.communities.attributes import Attributes
from treefind.communities.data import NO_GROUPS, Data
from treefind.communities.fitting import Fitter, is_convincing
from treefind.communities.number import number_of_groups
from treefind.communities.significance import engine_test
from treefind.community_options import ENGINE, SHAPE, CommunityOptions
from treefind.community_results import (
    Communities,
    EngineTest,
    Label,
    verdict_on,
    why_no_groups,
)
from treefind.errors import InputError, ParameterError
from treefind.graph import Graph
from treefind.multilayer import Multilayer, layers_of
from treefind.nulls import layers
from treefind.nulls.choice import Choice
from treefind.parameters import check_alpha, check_seed, whole_number
from treefind.progress import progress
from treefind.reading.options import ReadOptions
from treefind.results import Detection

_PAPERS_OPTIONS = ("length", "colourings", "tau_share", "rounding")
_MODEL_OPTIONS = ("epsilon", "mu", "rho")
_WEAK = "the evidence is weak, so the groups may be noise and their probabilities too high"


@dataclass(frozen=True)
class Inquiry:
    """`groups` is None if their number is to be chosen. `known` names the first ones."""

    network: Graph
    data: Data
    groups: int | None
    known: tuple[Label, ...]
    asked_null: str
    alpha: float
    seed: int
    notes: tuple[str, ...]

    @staticmethod
    def of(
        network: Graph,
        method: str,
        null: str,
        alpha: float,
        seed: int,
        options: CommunityOptions,
        reading: ReadOptions,
    ) -> Inquiry:
        check_alpha(alpha)
        layers.check_null(null)
        _check(method, options)
        if network.nodes < 2:
            raise InputError("communities need at least 2 nodes")
        names, known = _known(network, options, reading)
        values = network.covariates if isinstance(network, Multilayer) else None
        cores = [layer.core for layer in layers_of(network)]
        data = Data(network.nodes, cores, Attributes.of(values), known)
        if (groups := options.get("groups")) is not None:
            groups = whole_number("--groups", groups, max(len(names), 2), data.most_groups)
        given = ", ".join(f"--{name}" for name in _MODEL_OPTIONS if name in options)
        notes = (f"the parameters are learned, whatever {given} says",) if given else ()
        return Inquiry(network, data, groups, names, null, alpha, check_seed(seed), notes)

    @property
    def detection(self) -> Detection:
        test = self._test
        test = replace(test, note="; ".join((test.note, *self.notes)))
        return verdict_on(self.network, test, self._null, self.alpha, self.seed)

    def reconstruction(self, assume_present: bool) -> Communities:
        test = None if assume_present else self._test
        nothing = Communities(
            shape=SHAPE,
            detected=test.detected if test else None,
            p_value=test.p_value if test else None,
            null=self._null.name if test else None,
            null_reason=self._null.reason if test else "",
            groups=0,
            method=ENGINE,
            length=None,
            parameters=None,
            note="there is neither an edge nor a covariate that varies",
            nodes=(),
            network=self.network,
        )
        if test and not test.detected:
            return replace(nothing, note=why_no_groups(test, self.alpha))
        if not self.data.edges and not self.data.attributes:
            return nothing
        with one_thread(), progress("Fitting the groups"):
            fitter = Fitter.of(self.data, self.seed)
            fit = fitter.thorough(self.groups or number_of_groups(fitter, self._fewest))
        return replace(
            nothing,
            groups=fit.groups,
            parameters=report.learned(self.network, self.data, fit, self.known),
            note="; ".join(self.notes + (() if is_convincing(fit) else (_WEAK,))),
            nodes=report.members(self.network, self.data, fit, self.known),
        )

    @property
    def _fewest(self) -> int:
        return self.groups or max(len(self.known), 2)

    @cached_property
    def _null(self) -> Choice:
        data = self.data
        with one_thread():
            return layers.pick_null(
                self.asked_null,
                lambda: (
                    layers.misfit(data.layers)
                    or (whiteness.misfit(data.attributes) if data.attributes else None)
                ),
            )

    @property
    def _test(self) -> EngineTest:
        against = self._null.name, self.alpha, self.seed
        with one_thread(), progress("Testing for groups"):
            return engine_test(self.data, self.network.core, self._fewest, *against)


def _check(method: str, options: CommunityOptions) -> None:
    if method not in ("auto", ENGINE):
        raise ParameterError(
            f"--method {method} is not for communities: leave it out, or take cycles or paths for "
            "the paper's own"
        )
    if unused := [name.replace("_", "-") for name in _PAPERS_OPTIONS if name in options]:
        raise ParameterError(f"--{unused[0]} is for --method cycles, paths or walks: leave it out")


def _known(
    network: Graph, options: CommunityOptions, reading: ReadOptions
) -> tuple[tuple[Label, ...], np.ndarray]:
    """The names of the known groups, and each node's place among them."""
    if "known" not in options:
        return (), NO_GROUPS
    from treefind.reading.known import read_known

    labels = read_known(options["known"], network, reading)
    places = {name: place for place, name in enumerate(sorted(set(labels.values())))}
    if len(places) > _core.MAX_GROUPS:
        raise InputError(f"--known has {len(places)} groups, and the limit is {_core.MAX_GROUPS}")
    known = np.full(network.nodes, _core.UNKNOWN, np.uint32)
    known[list(labels)] = [places[label] for label in labels.values()]
    return tuple(places), known
