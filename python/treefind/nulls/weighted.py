"""What the nulls with weights have in common: their searches, and where those place a plant."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from treefind import _core
from treefind.errors import ParameterError
from treefind.model.graph import Graph
from treefind.model.requests import Settings
from treefind.model.shapes import CONNECTED, Shape
from treefind.nulls.protocol import Evidence, Location
from treefind.runtime.caching import cached_property

_LOOKAHEAD_BYTES = 4 << 30
# The ratio for any tree sums over far more near copies than the others do, and takes in odd nodes
# nearby, so it would outrank the very shape that was planted. This only orders the findings. A path
# gets little, since every tree holds one.
_HEAD_STARTS = {"tree": 16.0, "pattern": 16.0, "star": 10.0, "path": 2.0}
# Two copies that share so much of the larger one are views of one structure.
_SAME_STRUCTURE = 0.8
# Half the nodes on a path in a tree have a branch, and a tenth of those on a path that touches one.
# So many without a branch make the second a thousand times as likely, and a branch undoes three.
_PLAIN_NODES, _BRANCH_COST = 12, 3
# For the wording alone: a copy whose p-value is this low has its ratio told.
_LN_NOTABLE = math.log(0.02)


class WeightedNull(ABC):
    """A null whose evidence for a shape is the likelihood ratio of its heaviest copy."""

    name: ClassVar[str]
    instead: ClassVar[str]
    """What a user who presumes a random graph can do to get another null."""

    def __init__(self, graph: Graph, settings: Settings) -> None:
        if settings.presumes_random:
            option = "`method='paper'`" if settings.method == "paper" else "`mean_degree`"
            raise ParameterError(
                f"{option} holds for a random graph, and this one is compared with the "
                f"{self.name} null: leave it out, or {self.instead}"
            )
        self._graph = graph
        self._seed = settings.seed
        self._scored: dict[Shape, _core.ScoredEmbedding | None] = {}
        self._finders: dict[Shape, _core.WeightedSearch] = {}

    @abstractmethod
    def _fit(self) -> _core.WeightedSearch: ...

    @abstractmethod
    def _ln_p(self, shape: Shape, scored: _core.ScoredEmbedding) -> float: ...

    @abstractmethod
    def _ln_odds_of_place(self, shape: Shape, scored: _core.ScoredEmbedding) -> float:
        """The odds that the plant is near this copy and not elsewhere, given that there is one."""

    @property
    def _stands_alone(self) -> bool:
        """If not, other tests look at direction and for trees of any shape."""
        return True

    @cached_property
    def _searches(self) -> list[_core.WeightedSearch]:
        """One that ignores direction, and where that is evidence, one for plants that follow it."""
        undirected = self._fit()
        one_way = undirected.one_way() if self._stands_alone else None
        return [undirected, one_way] if one_way else [undirected]

    def search(self, shapes: Iterable[Shape]) -> dict[Shape, _core.ScoredEmbedding | None]:
        """The best copy of each shape that can be tested. They are sought side by side, once."""
        shapes = [shape for shape in shapes if self._obstacle(shape) is None]
        if new := [shape for shape in shapes if shape not in self._scored]:
            targets, ln_prior = list(map(target_of, new)), -math.log(len(self._searches) or 1)
            best = dict.fromkeys(new)
            for search in self._searches:
                for shape, scored in zip(new, search.strongest(targets, ln_prior), strict=True):
                    if scored and (
                        (held := best[shape]) is None or scored.strength > held.strength
                    ):
                        best[shape], self._finders[shape] = scored, search
            self._scored |= best
        return {shape: self._scored[shape] for shape in shapes}

    def test(self, shape: Shape) -> Evidence:
        if (obstacle := self._obstacle(shape)) is not None:
            return Evidence(None, note=obstacle)
        scored = self.search([shape])[shape]
        if scored is None:
            # Only a star's search is complete, and a shape of any size has merely no evidence.
            conclusive = shape.size is None or is_star(shape) or shape.size > self._graph.nodes
            return Evidence(0.0, note="the search found no copy", conclusive=conclusive)
        ln_p, note = self._ln_p(shape, scored), "nothing stands out"
        if scored.ln_ratio > 0 or ln_p < _LN_NOTABLE:
            note = f"ln likelihood ratio {scored.ln_ratio:.1f}"
            note += ", on well-connected nodes" if scored.by_degree else ""
            note += ", in an overlay with cycles" if scored.spans_overlay else ""
            note += ", one way" if self._finders[shape].is_one_way else ""
        explain = partial(self._finders[shape].explain, scored)
        strength = self._strength(shape, scored)
        return Evidence(
            ln_p,
            scored.found,
            note,
            strength=strength,
            explain=explain,
            spans_overlay=scored.spans_overlay,
        )

    def _strength(self, shape: Shape, scored: _core.ScoredEmbedding) -> float:
        """What orders the findings. A path goes before a tree that has merely swallowed it."""
        strength = scored.ln_ratio + self._companions(scored)
        strength += _HEAD_STARTS.get(shape.kind, 0) * self._stands_alone
        tree = self._scored.get(CONNECTED)
        if shape.kind == "path" and tree and _is_unbranched(scored.found, tree.found):
            return max(strength, math.nextafter(self._strength(CONNECTED, tree), math.inf))
        return strength

    def _companions(self, scored: _core.ScoredEmbedding) -> float:
        """What other plants add. They stand beside these nodes, in whatever shape."""
        nodes = set(scored.found.nodes)
        return max(
            other.strength - other.ln_ratio
            for other in filter(None, self._scored.values())
            if len(nodes.intersection(other.found.nodes))
            >= _SAME_STRUCTURE * max(len(nodes), other.found.size)
        )

    def locate(self, shape: Shape, evidence: Evidence) -> Location:
        scored = self._scored.get(shape)
        if scored is None:
            return Location(_core.Posterior([]), None, evidence.note)
        chance = 1 / (1 + math.exp(min(-self._ln_odds_of_place(shape, scored), 500)))
        # Even a blind guess hits as often as the copy's share of the nodes.
        chance = max(chance, scored.found.size / self._graph.nodes)
        any_size = shape.kind in ("path", "connected") and shape.size is None
        posterior = self._finders[shape].posterior(scored, target_of(shape), chance)
        size = round(posterior.expected_size / chance) if any_size else scored.found.size
        note = "" if scored.ln_ratio > 0 else "no copy stands out, so these nodes are a guess"
        return Location(posterior, scored.found, note, size)

    def _obstacle(self, shape: Shape) -> str | None:
        """Why this shape cannot be tested here, if it cannot."""
        if shape.kind == "connected" and not self._stands_alone:
            return "a tree of any shape is sought by its times, and only if no size is given"
        if not self._graph.edges:
            return "a null cannot be fitted to a graph without an edge"
        if shape.kind in ("path", "connected") or is_star(shape):
            return None
        tree_degree = shape.drawn.max_degree if shape.drawn else (shape.arity or 0) + 1
        if tree_degree > _core.MAX_TREE_DEGREE:
            return (
                f"the {self.name} null takes nodes with up to {_core.MAX_TREE_DEGREE} planted edges"
            )
        if shape.drawn and 16 * shape.drawn.size * self._graph.nodes > _LOOKAHEAD_BYTES:
            return "the pattern is too large for a graph this large"
        return None


def _is_unbranched(path: _core.Embedding, tree: _core.Embedding) -> bool:
    """Whether the tree holds the path, with far fewer branches than a path in a tree would have."""
    nodes = tree.nodes
    edges_at = Counter([*nodes[1:], *(nodes[parent] for parent in tree.parents[1:])])
    plain = sum(edges_at[node] == 2 for node in path.nodes[1:-1])
    return plain - _BRANCH_COST * (path.size - 2 - plain) >= _PLAIN_NODES


def is_star(shape: Shape) -> bool:
    return shape.kind == "star" or shape.height == 1


def target_of(shape: Shape) -> _core.Target:
    if shape.kind == "path":
        return _core.Target.Path(shape.size)
    if shape.kind == "connected":
        return _core.Target.AnyTree()
    if is_star(shape):
        return _core.Target.Star(shape.size)
    if shape.size is None and shape.arity is not None:
        return _core.Target.CompleteTree(shape.arity)
    return _core.Target.Pattern(shape.pattern())
