"""Where a path, a star or a tree is: a finding with its hops, and the list of its nodes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from treefind import _core
from treefind.model.graph import Graph
from treefind.model.shortcuts import Reported
from treefind.results.base import Located, Marks
from treefind.results.tables import Table, table_of
from treefind.results.verdicts import Edges


def named_copy(graph: Graph, found: _core.Embedding | None) -> tuple[tuple[str, ...], Edges]:
    """The names of a copy's nodes, root first, and its edges as (parent, child)."""
    if found is None:
        return (), ()
    names = tuple(graph.names(found.nodes))
    parents = (names[parent] for parent in found.parents[1:])
    return names, tuple(zip(parents, names[1:], strict=True))


@dataclass(frozen=True, slots=True)
class Hop:
    """One edge of a finding.

    Attributes
    ----------
    source, target : str
        Its ends. `source` is the one nearer to the finding's first node.
    evidence : float
        Its share of the log likelihood ratio.
    reasons : tuple of str
        Why it stands out, each a short phrase.

    Examples
    --------
    >>> from treefind import detect, sample_planted
    >>> graph, _ = sample_planted(nodes=10_000, mean_degree=0.5, shape="path", size=30)
    >>> detect(graph).findings[0].hops[0].evidence > 0
    True
    """

    source: str
    target: str
    evidence: float
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class Finding:
    """One significant structure, however many tests saw it.

    Attributes
    ----------
    shape : str
        That of the test which explains it best.
    p_value : float
        That test's, adjusted for all that was tried.
    size : int or None
        The number of its nodes. It is None for a test that points at no copy.
    nodes : tuple of str
        The names of its nodes, root first.
    hops : tuple of Hop
        Its edges, each checked against the graph.

    Examples
    --------
    >>> from treefind import detect, sample_planted
    >>> graph, _ = sample_planted(nodes=10_000, mean_degree=0.5, shape="star", size=30)
    >>> [finding.shape for finding in detect(graph).findings]
    ['star']
    """

    shape: str
    p_value: float
    size: int | None = None
    nodes: tuple[str, ...] = field(default=(), repr=False)
    hops: Sequence[Hop] = field(default=(), repr=False)


@dataclass(frozen=True, slots=True)
class Row:
    """A node that may be planted.

    `in_copy` and `parent` describe the best verified copy of its `finding`, which counts from 1.
    """

    node: str
    probability: float
    in_copy: bool
    parent: str | None
    finding: int = 1


class Copy(NamedTuple):
    """The best verified copy of one finding. Its edges are (parent, child), parents first."""

    shape: str
    arity: int | None
    edges: Edges


@dataclass(frozen=True)
class Reconstruction(Located, Reported):
    """The nodes of all findings. Without a finding there are none.

    Attributes
    ----------
    nodes : tuple of Row
        Finding by finding, the most probable first. `names` has each name once.
    shape, size, arity, height
        What the first finding forms.
    detected, p_value, null, null_reason
        The verdict of its test, as in a `Detection`.
    exact : bool
        Whether the probabilities were summed over all copies.
    note : str
        What to mind, or why no node is listed.
    network : Graph
        The graph.
    copy : tuple
        The edges of the first finding's best verified copy, as (parent, child).
    copies : tuple of Copy
        For each finding, the `shape`, `arity` and `edges` of that copy.

    Examples
    --------
    >>> from treefind import reconstruct, sample_planted
    >>> graph, truth = sample_planted(5000, 1, "star", size=30)
    >>> reconstruct(graph).names[0] == truth.nodes[0]
    True
    """

    shape: str | None
    detected: bool | None
    p_value: float | None
    null: str
    null_reason: str = field(repr=False)
    size: int
    arity: int | None
    height: int | None
    exact: bool = field(repr=False)
    note: str
    nodes: tuple[Row, ...] = field(repr=False)
    network: Graph = field(repr=False, compare=False)
    copies: tuple[Copy, ...] = field(default=(), repr=False, compare=False)

    @property
    def copy(self) -> Edges:
        return self.copies[0].edges if self.copies else ()

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(row.node for row in self.nodes))

    def table(self) -> Table:
        return table_of(self.nodes, "node", "probability", "in_copy", "parent", "finding")

    def marks(self) -> Marks:
        values: dict[str, dict[str, float]] = {
            "probability": {row.node: row.probability for row in self.nodes},
            "in_copy": {row.node: row.in_copy for row in self.nodes},
            "finding": {row.node: row.finding for row in self.nodes},
        }
        return values, [(row.parent, row.node) for row in self.nodes if row.parent]
