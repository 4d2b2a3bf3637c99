"""The copies of a shape in a graph, and the likelihood ratio of Lemma 5."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Unpack

from treefind import _core
from treefind.inputs import GraphLike, ReadOptions, as_graph
from treefind.nulls import Settings
from treefind.nulls.er.model import Model
from treefind.records import Result
from treefind.shapes import one_shape
from treefind.theory.tails import ln_falling, ln_sum
from treefind.threads import using_threads

_LN_LARGEST = 700.0
_LARGEST_EXACT_FLOAT = 2**53
_ROUGH = 0.2


@dataclass(frozen=True)
class Copies(Result):
    """A count of copies, and its ratio to the mean count in G(n, λ/n).

    A number too large for a float is None beside its logarithm, as is the logarithm of 0.
    If the count is undecided, both are None and `note` says why.
    """

    value: int | float | None
    exact: bool
    standard_error: float | None
    relative_error: float | None
    ln_value: float | None
    ln_expected: float | None
    likelihood_ratio: float | None
    ln_likelihood_ratio: float | None
    note: str


def count_copies(
    graph: GraphLike,
    shape: str | None = None,
    *,
    size: int | None = None,
    arity: int | None = None,
    height: int | None = None,
    pattern: GraphLike | None = None,
    mean_degree: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    **options: Unpack[ReadOptions],
) -> Copies:
    """Count the copies of a shape: exactly where that is affordable, or with a standard error.

    Examples
    --------
    >>> count_copies([(0, 1), (1, 2), (2, 3), (3, 0)], "path", size=3).value
    4
    """
    with using_threads(threads):
        drawn = one_shape(shape, size, arity, height, pattern).pattern()
        model = Model(as_graph(graph, **options), Settings(seed, mean_degree))
        ln_expected = model.ln_embeddings(drawn.size) - drawn.ln_automorphisms()
        value, ln_value, error = _count(model, drawn) or (None, -math.inf, math.inf)
    if error is not None and ln_value == -math.inf:
        note = "undecided: the copies could be neither listed nor drawn within the budget"
        return Copies(None, False, None, None, None, _finite(ln_expected), None, None, note)
    ln_ratio = ln_value - ln_expected if value != 0 else -math.inf
    return Copies(
        value=value if ln_value < _LN_LARGEST else None,
        exact=error is None,
        standard_error=None if error is None or ln_value >= _LN_LARGEST else error * (value or 0),
        relative_error=error,
        ln_value=_finite(ln_value),
        ln_expected=_finite(ln_expected),
        likelihood_ratio=math.exp(ln_ratio) if ln_ratio < _LN_LARGEST else None,
        ln_likelihood_ratio=_finite(ln_ratio),
        note="few draws carry the estimate, so it may be far too low" * ((error or 0) > _ROUGH),
    )


def _count(model: Model, pattern: _core.Pattern) -> tuple[int | float, float, float | None] | None:
    """The copies, their logarithm, and the relative error unless they are exact."""
    if pattern.max_degree == pattern.size - 1:
        return *_count_stars(model, pattern.max_degree), None
    counted = _core.Part(model.graph, pattern.size).count(pattern, model.seed)
    if counted is not None and counted[2] is None and counted[0] < _LARGEST_EXACT_FLOAT:
        return round(counted[0]), counted[1], None
    return counted


def _count_stars(model: Model, leaves: int) -> tuple[int | float, float]:
    # A single edge has two centres.
    centres = 2 if leaves == 1 else 1
    able = [(degree, count) for degree, count in model.census.degrees if degree >= leaves]
    ln_ordered = ln_sum(math.log(count) + ln_falling(degree, leaves) for degree, count in able)
    ln_value = ln_ordered - math.lgamma(leaves + 1) - math.log(centres)
    if ln_value >= _LN_LARGEST:
        return math.inf, ln_value
    return sum(count * math.comb(degree, leaves) for degree, count in able) // centres, ln_value


def _finite(ln: float) -> float | None:
    return ln if math.isfinite(ln) else None
