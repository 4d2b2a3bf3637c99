"""What `detect` and `reconstruct` ask of a null."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias, runtime_checkable

from treefind import _core
from treefind.model.graph import Graph
from treefind.model.requests import Settings
from treefind.model.shapes import Shape
from treefind.results.verdicts import ShapeTest, Status

Term: TypeAlias = tuple[str, float, str]
"""One part of an edge's log weight: its name, its value, and the reason in a short phrase."""


class Doubt(NamedTuple):
    """Evidence that holds only under an assumption which the user has not made."""

    ln_p: float
    reason: str


@dataclass(frozen=True)
class Evidence:
    """What the test for one shape gave.

    Parameters
    ----------
    ln_p : float or None
        The log of a p-value that is adjusted over the sizes tried, but not over the shapes. It is
        None where the shape cannot be tested.
    found : Embedding, optional
        The best copy, significant or not.
    note : str
        What the test saw, or why it has no p-value.
    conclusive : bool
        If not, as after a search that ran out of budget, the evidence counts if it is significant,
        and is undecided otherwise.
    strength : float, optional
        About a log likelihood ratio, and by default −`ln_p`. It orders the findings.
    status : Status
        Why there is no p-value, if there is none.
    doubt : Doubt, optional
        If its log p-value is significant and `ln_p` is not, the whole verdict is undecided.
    explain : callable, optional
        Gives the terms of each edge of `found`. Without it, the edges share the evidence equally.
    make_test : callable, optional
        Builds the test's result from the keywords of a `ShapeTest`, and may add keys of its own.
    spans_overlay : bool
        Whether the other edges among the nodes of `found` are planted too.

    Examples
    --------
    >>> Evidence(None, note="this null tests only stars").status
    <Status.UNTESTED: 'untested'>
    """

    ln_p: float | None
    found: _core.Embedding | None = None
    note: str = ""
    conclusive: bool = True
    strength: float | None = None
    status: Status = Status.UNTESTED
    doubt: Doubt | None = None
    explain: Callable[[], Sequence[Sequence[Term]]] | None = None
    make_test: Callable[..., ShapeTest] = ShapeTest
    spans_overlay: bool = False

    @staticmethod
    def undecided(reason: str, found: _core.Embedding | None = None) -> Evidence:
        return Evidence(None, found, reason, status=Status.UNDECIDED)


@dataclass(frozen=True)
class Location:
    """Where a plant is.

    Parameters
    ----------
    posterior : Posterior
        The probability of each node, built from pairs of a node's number and its probability.
    found : Embedding or None
        The best verified copy.
    note : str
        What the user should mind.
    size : int, optional
        How many nodes to list if the user gave no size. By default, the sum of the probabilities.
    chosen : list of int, optional
        Which nodes to list, for an estimator that does not go by probability.

    Examples
    --------
    >>> Location(_core.Posterior([(0, 1.0), (4, 0.5)]), None).posterior.expected_size
    1.5
    """

    posterior: _core.Posterior
    found: _core.Embedding | None
    note: str = ""
    size: int | None = None
    chosen: list[int] | None = None


class Null(Protocol):
    """A model of the graph without a plant. It is built as `Class(graph, settings)`.

    After each finding it is built again, for the graph without the edges of that.

    Attributes
    ----------
    meaning : str, optional
        A phrase that tells the reader of a report what the graph was compared with.
    compares_hubs : bool, optional
        Whether a star is held against the other hubs, so that no tree can hide one.

    Examples
    --------
    >>> from treefind.nulls import NULLS
    >>> NULLS["er"].meaning[:14]
    'a random graph'
    """

    def test(self, shape: Shape) -> Evidence:
        """Look for `shape`, at its size or, if it has none, at every size."""
        ...

    def locate(self, shape: Shape, evidence: Evidence) -> Location:
        """Suppose that `shape` is planted. `evidence` is from `test`, and may hold no finding."""
        ...


@runtime_checkable
class SharesWork(Protocol):
    """A null that is told all the shapes before it tests any."""

    def search(self, shapes: Sequence[Shape]) -> object: ...


NullMaker: TypeAlias = Callable[[Graph, Settings], Null]
