"""How close a reconstruction is to the truth."""

from __future__ import annotations

from collections.abc import Iterable

from treefind.results import Reconstruction, ShapeTest

NodeSet = Reconstruction | ShapeTest | Iterable[object]


def overlap(found: NodeSet, truth: NodeSet) -> float:
    """The shared nodes over the larger of the two sets, or 0 if both are empty.

    Each side is a reconstruction, a test with its copy, a truth, or names.

    Examples
    --------
    >>> overlap(["a", "b", "c"], ["b", "c", "d", "e"])
    0.5
    """
    ours, theirs = _names(found), _names(truth)
    return len(ours & theirs) / max(len(ours), len(theirs), 1)


def _names(nodes: NodeSet) -> set[str]:
    if isinstance(nodes, Reconstruction):
        return set(nodes.names)
    return set(map(str, nodes.nodes if isinstance(nodes, ShapeTest) else nodes))
