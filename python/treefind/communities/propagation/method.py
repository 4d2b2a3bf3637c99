"""Belief propagation, behind `detect` and `reconstruct`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from treefind import _core
from treefind.communities.nulls import pick_null, why_not_random
from treefind.communities.propagation import report
from treefind.communities.propagation.attributes import Attributes
from treefind.communities.propagation.classes import Classes
from treefind.communities.propagation.grouping import Grouping
from treefind.communities.propagation.observations import NO_GROUPS, Observations
from treefind.communities.propagation.search import Search
from treefind.communities.propagation.significance import significance
from treefind.communities.propagation.weights import weights_of
from treefind.communities.propagation.whiteness import why_not_noise
from treefind.errors import InputError
from treefind.model.checks import whole_number
from treefind.model.graph import ODD_WEIGHTS, Graph
from treefind.model.requests import PROPAGATION, CommunityRequest
from treefind.model.shapes import COMMUNITIES
from treefind.model.text import counted, some
from treefind.results.communities import Communities, Label, PropagationTest
from treefind.results.detection import Detection
from treefind.results.verdicts import Choice, why_nothing
from treefind.runtime.blas import one_thread
from treefind.runtime.caching import cached_property
from treefind.runtime.progress import progress

_WEAK = "the evidence is weak, so the groups may be noise and their probabilities too high"


@dataclass(frozen=True)
class PropagationMethod:
    """`groups` is None if their number is to be chosen. `known` names the first ones."""

    network: Graph
    observed: Observations
    request: CommunityRequest
    groups: int | None
    known: tuple[Label, ...]

    @staticmethod
    def of(
        network: Graph, request: CommunityRequest, labels: Mapping[int, Label]
    ) -> PropagationMethod:
        """`labels` has the known group of some nodes, by their numbers."""
        if network.nodes < 2:
            raise InputError("communities need at least 2 nodes")
        if ODD_WEIGHTS in network.notes:
            raise InputError(
                "some weights are negative, missing or no numbers, and communities need them from "
                "0 up: mend them, or pass `unweighted` to leave them all out"
            )
        names, known = _known(network.nodes, labels)
        cores = [layer.core for layer in network.layers]
        weights = [weights_of(layer) for layer in network.layers]
        attributes = Attributes.of(network.covariates)
        observed = Observations(network.nodes, cores, attributes, known, weights).with_sides()
        if (groups := request.groups) is not None:
            most = network.nodes if observed.edges > 1 and not names else observed.most_groups
            groups = whole_number("groups", groups, max(len(names), 2), most)
        return PropagationMethod(network, observed, request, groups, names)

    def test(self) -> Detection:
        test = self._test
        test = replace(test, note="; ".join((test.note, *self._notes)))
        return Detection.by_one_test(
            self.network, self._null, self.request.alpha, self.request.seed, test
        )

    def locate(self, assume_present: bool) -> Communities:
        test = None if assume_present else self._test
        nothing = Communities(
            shape=COMMUNITIES,
            detected=test.detected if test else None,
            p_value=test.p_value if test else None,
            null=self._null.name if test else None,
            null_reason=self._null.reason if test else "",
            groups=0,
            method=PROPAGATION,
            length=None,
            parameters=None,
            note="there is neither an edge nor a covariate that varies",
            nodes=(),
            network=self.network,
        )
        if test and not test.detected:
            return replace(nothing, note=why_nothing(test.p_value, self.request.alpha, test.note))
        if not self.observed.edges and not self.observed.attributes:
            return nothing
        with one_thread(), progress("Fitting the groups"):
            found = self._grouping()
        # The test rules out noise, and the rivals bound the probabilities.
        is_sound = found.is_convincing or (test and found.rivals)
        notes = [*self._notes, *([] if is_sound else [_WEAK])]
        if self.observed.attributes and found.centroids is None:
            notes.append("the groups come from the layers alone, without the covariates")
        if found.levels:
            others = " or ".join(map(str, found.levels))
            notes.append(f"{others} groups also fit the edges: pass `groups` for such a level")
        return replace(
            nothing,
            groups=report.used_groups(found),
            levels=found.levels,
            parameters=report.learned(self.network, found, self.known),
            note="; ".join(notes),
            nodes=report.members(self.network, found, self.known),
        )

    def _grouping(self) -> Grouping:
        observed, seed = self.observed, self.request.seed
        if len(self.known) == self._fewest:
            return Classes(observed, self._fewest, seed).grouping()
        return Search(observed, seed).grouping(self.groups, self._fewest)

    @property
    def _notes(self) -> tuple[str, ...]:
        given = ", ".join(self.request.given("epsilon", "mu", "rho"))
        notes = [f"the parameters are learned, whatever {given} says"] if given else []
        if self.observed.attributes and (rows := self.observed.attributes.wild_rows):
            count, names = counted(len(rows), "node"), some(self.network.names(rows[:4]))
            notes.append(f"the covariates of {count} lie far out, and were pulled in: {names}")
        return tuple(notes)

    @property
    def _fewest(self) -> int:
        return self.groups or max(len(self.known), 2)

    @cached_property
    def _null(self) -> Choice:
        layers, attributes = self.observed.layers, self.observed.attributes

        def why_not_er() -> str | None:
            return why_not_random(layers) or (why_not_noise(attributes) if attributes else None)

        with one_thread():
            return pick_null(self.request.null, why_not_er)

    @property
    def _test(self) -> PropagationTest:
        groups = min(self._fewest, max(self.observed.affordable_groups, len(self.known)))
        against = self._null.name, self.request.alpha, self.request.seed
        with one_thread(), progress("Testing for groups"):
            return significance(self.observed, self.network.core, groups, *against)


def _known(nodes: int, labels: Mapping[int, Label]) -> tuple[tuple[Label, ...], np.ndarray]:
    """The names of the known groups, and each node's place among them."""
    if not labels:
        return (), NO_GROUPS
    places = {name: place for place, name in enumerate(sorted(set(labels.values())))}
    if len(places) > _core.MAX_GROUPS:
        raise InputError(f"`known` has {len(places)} groups, and the limit is {_core.MAX_GROUPS}")
    known = np.full(nodes, _core.UNKNOWN, np.uint32)
    known[list(labels)] = [places[label] for label in labels.values()]
    return tuple(places), known
