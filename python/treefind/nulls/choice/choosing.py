"""Whether a graph could be G(n, λ/n) plus a few plants, or needs the fitted null.

A plant must not sway the choice. One that can be pointed at, such as a star or a tall tree, is
taken out first. One that cannot, such as a path in a giant component, is allowed for by
the checks in `goodness_of_fit`.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

from treefind import _core
from treefind.model.graph import Graph
from treefind.model.shapes import Shape, tree_size
from treefind.nulls.census import Census
from treefind.nulls.choice import tuning
from treefind.nulls.choice.goodness_of_fit import (
    has_more_hubs_than_plants,
    has_short_cycles,
    is_nearly_random,
    objection,
)
from treefind.results.verdicts import Choice
from treefind.stats.shapes import (
    ln_embeddings_given_edges,
    ln_p_degree_given_edges,
    ln_p_height,
    pairs,
)


def choose_null(
    graph: Graph, *, presumed_random: bool = False, pattern: Graph | None = None
) -> Choice:
    """`er` if the graph could be G(n, λ/n) plus a few plants, and otherwise `fitted`.

    One random graph in a hundred fails by chance.

    Parameters
    ----------
    graph : Graph
        A graph as `read_graph` returns it.
    presumed_random : bool
        Whether only a gross misfit counts, as for a user who knows the mean degree.
    pattern : Graph, optional
        What is sought. If it has short cycles, the graph may have those too.

    Returns
    -------
    Choice
        The `name` of the null, and the `reason`.

    Raises
    ------
    KeyboardInterrupt
        On Ctrl-C. Any graph gets a null.

    Examples
    --------
    >>> choose_null(Graph([(node, (node + 1) % 100) for node in range(100)]))
    Choice(name='fitted', reason='its components are not those of a random graph')
    """
    census = Census.of(graph)
    reason = objection(census)
    if reason is not None and presumed_random and is_nearly_random(census):
        return Choice("er", "the options presume a random graph, and it is close to one")
    if reason is not None and pattern is not None and _has_cycles_of(pattern, census):
        return Choice(
            "er", "it is close to a random graph, but for short cycles like the pattern's"
        )
    if reason is not None and not _fits_without_plants(graph, census):
        return Choice("fitted", reason)
    in_stars = max(sum(census.hubs), census.max_degree)
    if not (census.complete or presumed_random) and graph.edges - in_stars < tuning.FEWEST_EDGES:
        return Choice("fitted", "it has too few edges to show that it is a random graph")
    return Choice("er", "its degrees, short cycles and components fit a random graph")


def _has_cycles_of(pattern: Graph, census: Census) -> bool:
    """Whether the graph has too many short cycles, and would pass without those of the pattern."""
    if pattern.edges < pattern.nodes or not census.edges or not has_short_cycles(census):
        return False
    return is_nearly_random(census, Census.of(pattern))


def _fits_without_plants(graph: Graph, census: Census) -> bool:
    """One plant need only stand out. Of several, each must be beyond doubt."""
    if census.edges and has_more_hubs_than_plants(census):
        return False
    remains = math.isqrt(graph.edges)
    for taken in range(tuning.MOST_PLANTS):
        clearest = None
        for ln_p, plant in _plants(graph, census):
            is_clear = ln_p < tuning.LN_BEYOND_DOUBT
            if taken and not is_clear:
                continue
            rest = graph.with_edges(_core.without_copy(graph.core, plant, with_rows=False))
            left = remains + (int(tuning.REMAINS * plant.size) if any(plant.parents) else 0)
            if not objection(of_rest := Census.of(rest), largest_plant=left):
                return True
            clearest = clearest or (is_clear and (rest, of_rest, left))
        if not clearest:
            return False
        graph, census, remains = clearest
    return False


def _plants(graph: Graph, census: Census) -> Iterator[tuple[float, _core.Embedding]]:
    """The star, the path and the tree that are too large for chance, each with its log p-value."""
    nodes, mean_degree = census.background()
    degrees = [degree for degree, count in census.degrees[-2:] for _ in range(min(count, 2))]
    if len(degrees) < 2 or len(census.hubs) > tuning.MOST_PLANTS:
        return
    ln_p_star = ln_p_degree_given_edges(nodes, census.edges, census.max_degree)
    if ln_p_star < tuning.LN_STANDS_OUT:
        yield ln_p_star, _core.largest_star(graph.core)
    if degrees[-2] > tuning.LARGEST_ARITY + 3 * mean_degree:
        return
    if mean_degree < 1:
        ln_paths = ln_embeddings_given_edges(nodes, census.edges, census.long_path.size)
        if ln_paths < tuning.LN_BEYOND_DOUBT:
            yield ln_paths, census.long_path
    is_even = (
        census.wedges - pairs(census.max_degree) < tuning.FEWEST_WEDGES * census.chance_wedges.mean
    )
    if is_even or has_short_cycles(census):
        return

    def ln_p(arity: int, height: int) -> float:
        return ln_p_height(*census.background(tree_size(arity, height)), arity, height)

    trees = []
    for arity in range(2, min(degrees[-2], tuning.LARGEST_ARITY) + 1):
        limit = Shape("tree", int(tuning.LARGEST_TREE * nodes), arity).height or 0
        if limit < 2 or ln_p(arity, limit) >= tuning.LN_STANDS_OUT:
            continue
        endless = limit + tuning.SPARE_HEIGHTS
        if 1 < _core.height_bound(graph.core, arity, endless) < endless:
            found, height, _ = _core.tallest_tree(graph.core, arity, limit, 0)
            trees += [(ln_p(arity, height), found)] * (height > 1)
    if trees and (best := min(trees, key=lambda tree: tree[0]))[0] < tuning.LN_STANDS_OUT:
        yield best
