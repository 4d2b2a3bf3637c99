"""The null that is fitted to the network itself. Its p-value is one over the likelihood ratio."""

from __future__ import annotations

import math
from functools import cached_property

from treefind import _core
from treefind.errors import ParameterError
from treefind.graph import Graph
from treefind.nulls.protocol import Evidence, Location, Settings
from treefind.shapes import Shape

_LOOKAHEAD_BYTES = 4 << 30


class FittedNull:
    def __init__(self, graph: Graph, settings: Settings) -> None:
        if settings.method == "paper" or settings.mean_degree is not None:
            option = "--method paper" if settings.method == "paper" else "--mean-degree"
            raise ParameterError(
                f"{option} holds for a random graph, and this one is compared with the fitted "
                "null: leave it out, or add --null er"
            )
        self._graph = graph
        self._seed = settings.seed
        self._weighed: dict[Shape, _core.Weighed] = {}

    @cached_property
    def _fit(self) -> _core.Fitted:
        return _core.Fitted(self._graph.core, self._seed)

    def test(self, shape: Shape) -> Evidence:
        if (obstacle := self._obstacle(shape)) is not None:
            return Evidence(None, note=obstacle)
        weighed = self._search(shape)
        if weighed is None:
            # Only a star's search is complete, and a shape of any size has merely no evidence.
            conclusive = shape.size is None or _is_star(shape)
            return Evidence(0.0, note="the search found no copy", conclusive=conclusive)
        self._weighed[shape] = weighed
        note = "nothing stands out"
        if weighed.ln_ratio > 0:
            note = f"ln likelihood ratio {weighed.ln_ratio:.1f}"
            note += ", on well-connected nodes" if weighed.by_degree else ""
        return Evidence(min(-weighed.ln_ratio, 0.0), weighed.found, note, strength=weighed.ln_ratio)

    def locate(self, shape: Shape, evidence: Evidence) -> Location:
        weighed = self._weighed.get(shape)
        if weighed is None:
            return Location(_core.Posterior([]), None, evidence.note)
        # Even a blind guess hits as often as the copy's share of the nodes.
        chance = max(_chance_of_place(shape, weighed), weighed.found.size / self._graph.nodes)
        any_size = shape.kind == "path" and shape.size is None
        posterior = self._fit.posterior(weighed, any_size, chance)
        size = round(posterior.expected_size / chance) if any_size else weighed.found.size
        note = "" if weighed.ln_ratio > 0 else "no copy stands out, so these nodes are a guess"
        return Location(posterior, weighed.found, note, size)

    def _obstacle(self, shape: Shape) -> str | None:
        """Why this shape cannot be tested here, if it cannot."""
        if shape.kind == "connected":
            return "needs a random graph: in a real network, large trees are everywhere"
        if not self._graph.edges:
            return "a null cannot be fitted to a graph without an edge"
        if shape.kind == "path" or _is_star(shape):
            return None
        meeting = shape.drawn.max_degree if shape.drawn else (shape.arity or 0) + 1
        if meeting > _core.MAX_MEETING:
            return f"the fitted null takes nodes with up to {_core.MAX_MEETING} planted edges"
        if shape.drawn and 16 * shape.drawn.size * self._graph.nodes > _LOOKAHEAD_BYTES:
            return "the pattern is too large for a graph this large"
        return None

    def _search(self, shape: Shape) -> _core.Weighed | None:
        if shape.kind == "path":
            return self._fit.path(shape.size)
        if _is_star(shape):
            return self._fit.star(shape.size)
        if shape.size is None and shape.arity is not None:
            return self._fit.tree(shape.arity)
        return self._fit.pattern(shape.pattern())


def _is_star(shape: Shape) -> bool:
    return shape.kind == "star" or shape.height == 1


def _chance_of_place(shape: Shape, weighed: _core.Weighed) -> float:
    """The chance that the plant is near this copy and not elsewhere, given that there is one.

    The ratio counts few of the copies nearby, and fewer the larger the shape. So the odds are a
    regression on faint plants in real networks.
    """
    if _is_star(shape):
        ln_odds = 0.7 * weighed.ln_ratio + 2.8
    else:
        ln_odds = 0.15 * weighed.ln_ratio + 0.06 * weighed.found.size + 0.8
    return 1 / (1 + math.exp(min(-ln_odds, 500)))
