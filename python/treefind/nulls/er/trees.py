"""Complete trees and drawn patterns under G(n, λ/n).

A tree that is taller than chance allows settles the matter. Below that height, the likelihood
ratio of Lemma 5 still sees a plant, by how many copies there are around it.
"""

from __future__ import annotations

import math
from dataclasses import replace

from treefind import _core
from treefind.model.shapes import Shape, tree_size
from treefind.nulls.er import tuning
from treefind.nulls.er.model import NOWHERE, SMALL_GRAPH_EDGES, ErModel
from treefind.nulls.protocol import Evidence, Location
from treefind.stats.shapes import ln_p_height, ln_root_chances, ln_root_moments
from treefind.stats.tails import ln_sum

_MODEST_SIZE = 400
# Without a height to aim at, the ratio is taken only while it needs this many edges' messages.
_UNASKED_WORK = 2_500_000
_TOO_LARGE = "the tree has too many kinds of subtree, or too many children, for a graph this large"


def weigh(model: ErModel, shape: Shape) -> Evidence:
    assert shape.arity is not None
    fitting = shape.sized(model.graph.node_count).height or 0
    ln_p_at = [
        ln_p_height(model.nodes, model.mean_degree, shape.arity, h) for h in range(fitting + 1)
    ]
    by_height = ln_p_at[shape.height or fitting] < tuning.LN_HEIGHT_TELLS
    heights = [] if model.by_paper else _ratio_heights(model, shape, ln_p_at)
    tallest, bound = _tallest(model, shape, ln_p_at)
    if bound < (shape.height or 0):
        return Evidence(0.0, tallest.found, f"no copy: {tallest.note}")
    if not heights:
        if by_height or (model.by_paper and ln_p_at[fitting] < tuning.LN_HEIGHT_TELLS):
            return tallest
        note = f"at mean degree {model.mean_degree:.2f}, such trees arise by chance"
        return Evidence(None, tallest.found, note + (f" ({tallest.note})" if tallest.found else ""))
    if by_height and (tallest.ln_p or 0) < tuning.LN_HEIGHT_DECIDES:
        return tallest
    ratio = _by_ratio(model, shape, heights, bound, tallest)
    if ratio is None:
        return tallest if by_height else Evidence.undecided(_TOO_LARGE, tallest.found)
    if not by_height:
        return ratio
    better = min(tallest, ratio, key=lambda evidence: evidence.ln_p or 0.0)
    return replace(better, ln_p=min((better.ln_p or 0.0) + math.log(2), 0.0))


def _tallest(model: ErModel, shape: Shape, ln_p_at: list[float]) -> tuple[Evidence, int]:
    """The test by the height of the tallest tree, and a bound on that height."""
    assert shape.arity is not None
    limit = fitting = len(ln_p_at) - 1
    if ln_p_at[fitting] >= tuning.LN_HEIGHT_TELLS:
        if model.census.edges > SMALL_GRAPH_EDGES:
            return Evidence(None), fitting
        # No height would tell anything, and a tree that fills the graph is slow to find.
        modest = shape.sized(max(model.graph.node_count // 10, shape.size or 0, _MODEST_SIZE))
        limit = min(modest.height or 0, fitting)
    found, height, bound = _core.tallest_tree(model.graph, shape.arity, limit, model.seed)
    note = f"the tallest has height {height}" + (f" to {bound}" if bound > height else "")
    if bound == limit < fitting:
        note, bound = f"the tallest has height at least {height}", fitting
    conclusive = height >= (shape.height or 0)
    return Evidence(ln_p_at[height], model.trimmed(found, shape.size), note, conclusive), bound


def _ratio_heights(model: ErModel, shape: Shape, ln_p_at: list[float]) -> list[int]:
    """The heights at which to take the likelihood ratio. They depend on n and λ alone."""
    assert shape.arity is not None
    if shape.size is not None and shape.size**2 <= tuning.EASY_DRAWS * model.nodes:
        return [shape.height or 0]
    heights = []
    moments = ln_root_moments(model.mean_degree, shape.arity)
    chances, work = ln_root_chances(model.mean_degree, shape.arity), 0.0
    for height, ln_p in enumerate(ln_p_at[: (shape.height or len(ln_p_at)) + 1]):
        if tree_size(shape.arity, height) ** 2 > tuning.POSSIBLE_DRAWS * model.nodes:
            break
        if shape.size is None and work > _UNASKED_WORK:
            break
        work += model.census.edges * math.exp(next(chances))
        if next(moments) > math.log(model.nodes) and height > 1:
            heights.append(height)
        if ln_p < tuning.LN_HEIGHT_DECIDES:
            break
    return heights


def _by_ratio(
    model: ErModel, shape: Shape, heights: list[int], bound: int, tallest: Evidence
) -> Evidence | None:
    """The test by the mean likelihood ratio over `heights`, which is 0 above `bound`."""
    nothing = replace(tallest, ln_p=0.0)
    sizes = [tree_size(shape.arity or 0, height) for height in heights if height <= bound]
    if not sizes:
        return nothing
    patterns = [(shape.sized(size).pattern(), model.ln_embeddings(size)) for size in sizes]
    part = _core.LargeComponents.for_trees(model.graph, shape.arity or 0, heights[0])
    ratios = part.evidence(patterns, True, model.seed)
    if ratios is None:
        return None
    ln_ratios, found, _ = ratios
    ln_ratio = ln_sum(ln_ratios) - math.log(len(heights))
    if ln_ratio <= 0 or found is None:
        return nothing
    note = f"ln likelihood ratio {ln_ratio:.1f}" + (f"; {tallest.note}" if tallest.found else "")
    return Evidence(-ln_ratio, found, note, conclusive=tallest.conclusive)


def weigh_pattern(model: ErModel, shape: Shape) -> Evidence:
    pattern = shape.pattern()
    ln_expected = model.ln_embeddings(pattern.size)
    part = _core.LargeComponents(model.graph, pattern.size)
    ratios = part.evidence([(pattern, ln_expected)], False, model.seed)
    if ratios is None:
        return Evidence.undecided(_TOO_LARGE)
    (ln_ratio,), found, absent = ratios
    if found is None:
        note = "no copy" if absent else "the search for a copy ran out of budget"
        return Evidence(0.0, note=note, conclusive=absent)
    # One copy alone bounds the ratio from below, which helps where the draws all dead-end.
    ln_single = pattern.ln_automorphisms() - ln_expected
    if model.by_paper:
        ln_ratio = ln_single
    elif pattern.size**2 > tuning.EASY_DRAWS * model.nodes:
        ln_ratio = ln_sum([ln_ratio, ln_single]) - math.log(2)
    note = f"ln likelihood ratio {ln_ratio:.1f}" if ln_ratio > 0 else "copies arise by chance"
    # A ratio that could only be bounded from below does not show that nothing is planted.
    conclusive = model.by_paper or pattern.size**2 <= tuning.POSSIBLE_DRAWS * model.nodes
    return Evidence(min(-ln_ratio, 0.0), found, note, conclusive)


def locate(model: ErModel, shape: Shape, evidence: Evidence) -> Location:
    found = evidence.found
    if shape.size is None:
        assert shape.arity is not None
        found = found or _core.tallest_tree(model.graph, shape.arity, 2, model.seed)[0]
        shape = shape.sized(found.size)
    pattern = shape.pattern()
    located = _core.LargeComponents(model.graph, pattern.size).posterior(pattern, model.seed)
    if located is None:
        note = f"the nodes of one copy, without probabilities: {_TOO_LARGE}"
        return Location(NOWHERE, found, note, pattern.size)
    posterior, likeliest = located
    note = "" if posterior.top(1) else "the graph holds no copy, so no node has any probability"
    if model.by_paper and found is not None:
        return Location(posterior, found, note, pattern.size, found.nodes)
    return Location(posterior, likeliest or found, note, pattern.size)
