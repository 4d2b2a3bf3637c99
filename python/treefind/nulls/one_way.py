"""Direction as further evidence for a null that knows none, as that of a random graph."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from treefind import _core
from treefind.model.graph import Graph
from treefind.model.requests import Settings
from treefind.model.shapes import Shape
from treefind.nulls.fitted.null import FittedNull
from treefind.nulls.protocol import Evidence, Location, NullMaker
from treefind.runtime.caching import cached_property

# A shape that the other null cannot test stays untested, unless a one-way copy is below this.
_LN_TELLS = math.log(0.01)


class _FittedOneWay(FittedNull):
    @cached_property
    def _searches(self) -> list[_core.WeightedSearch]:
        return list(filter(None, [self._fit().one_way()]))


class WithOneWay:
    """The tests of the null that `make` builds, and those for one-way plants. Each counts half."""

    def __init__(self, graph: Graph, settings: Settings, make: NullMaker) -> None:
        self._undirected, self._one_way = make(graph, settings), _FittedOneWay(graph, settings)
        self._led_one_way: set[Shape] = set()

    def search(self, shapes: Sequence[Shape]) -> None:
        self._one_way.search(shapes)

    def test(self, shape: Shape) -> Evidence:
        best, one_way = self._undirected.test(shape), self._one_way.test(shape)
        if one_way.found is None:
            return best
        if (one_way.ln_p or 0) < min(best.ln_p or 0, _LN_TELLS):
            self._led_one_way.add(shape)
            best = one_way
        return replace(best, ln_p=best.ln_p and min(best.ln_p + math.log(2), 0.0))

    def locate(self, shape: Shape, evidence: Evidence) -> Location:
        null = self._one_way if shape in self._led_one_way else self._undirected
        return null.locate(shape, evidence)
