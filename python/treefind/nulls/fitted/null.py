"""The null that is fitted to the network itself. Its p-value comes from the likelihood ratio."""

from __future__ import annotations

from treefind import _core
from treefind.model.shapes import Shape
from treefind.nulls.fitted import tuning
from treefind.nulls.weighted import WeightedNull, is_star


class FittedNull(WeightedNull):
    name = "fitted"
    meaning = "a model fitted to this network, so that its hubs and habits count as normal"
    compares_hubs = True
    instead = "add `null='er'`"

    def _fit(self) -> _core.WeightedSearch:
        return _core.WeightedSearch.fitted(self._graph.core, self._seed)

    def _ln_p(self, shape: Shape, scored: _core.ScoredEmbedding) -> float:
        none_at, all_at = tuning.CREDIT_SIZES
        share = min(max((scored.found.size - none_at) / (all_at - none_at), 0), 1)
        credit = _credit(shape, self._finders[shape].is_one_way)
        return min(-scored.ln_ratio - share * credit, 0.0)

    def _ln_odds_of_place(self, shape: Shape, scored: _core.ScoredEmbedding) -> float:
        if is_star(shape):
            intercept, per_nat = tuning.STAR_PLACE
            return per_nat * scored.ln_ratio + intercept
        intercept, per_nat, per_node = tuning.TREE_PLACE
        return per_nat * scored.ln_ratio + per_node * scored.found.size + intercept


def _credit(shape: Shape, is_one_way: bool) -> float:
    if is_star(shape):
        return tuning.STAR_CREDIT
    if shape.kind == "path":
        return tuning.ONE_WAY_PATH_CREDIT if is_one_way else tuning.PATH_CREDIT
    if shape.kind == "pattern":
        return tuning.PATTERN_CREDIT
    is_slim = is_one_way if shape.kind == "connected" else shape.arity == 2
    return tuning.TREE_CREDIT if is_slim else tuning.BUSHY_CREDIT
