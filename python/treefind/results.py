"""What `detect` and `reconstruct` return."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from treefind.records import Result
from treefind.shapes import label
from treefind.writing.exports import Located, Marks, Reported
from treefind.writing.tables import Table, table_of

if TYPE_CHECKING:
    from treefind import _core
    from treefind.community_results import Communities
    from treefind.graph import Graph, Summary
    from treefind.pictures.canvas import Picture

Edges = tuple[tuple[str, str], ...]


def named_copy(graph: Graph, found: _core.Found | None) -> tuple[tuple[str, ...], Edges]:
    """The names of a copy's nodes, root first, and its edges as (parent, child)."""
    if found is None:
        return (), ()
    names = tuple(graph.names(found.nodes))
    parents = (names[parent] for parent in found.parents[1:])
    return names, tuple(zip(parents, names[1:], strict=True))


@dataclass(frozen=True)
class ShapeTest:
    """The test for one shape. Where it could not decide, `detected` and `p_value` are None.

    `nodes` and `edges` are the copy that was found, whether or not it is significant.
    `ln_p_value` tells p-values apart that are too small for a float.
    """

    shape: str
    detected: bool | None
    p_value: float | None
    ln_p_value: float | None = field(repr=False)
    size: int | None
    arity: int | None
    height: int | None
    nodes: tuple[str, ...] = field(repr=False)
    edges: Edges = field(repr=False)
    note: str

    @property
    def label(self) -> str:
        return label(self.shape, self.arity)


@dataclass(frozen=True)
class Detection(Result, Located, Reported):
    """The verdict on a graph. It is None if nothing could be tested.

    `strongest` is the place in `tests` of the finding that best explains the graph.
    """

    graph: Summary
    null: str
    null_reason: str = field(repr=False)
    alpha: float
    seed: int
    detected: bool | None
    p_value: float | None
    strongest: int | None = field(repr=False)
    tests: tuple[ShapeTest, ...]
    network: Graph = field(repr=False, compare=False)
    _locate: Callable[[], Reconstruction | Communities] | None = field(
        default=None, repr=False, compare=False, kw_only=True
    )

    @cached_property
    def located(self) -> Reconstruction | Communities | None:
        """What `reconstruct` gives, if detected. On first use, it goes on from this search."""
        return self._locate() if self._locate else None

    def __getstate__(self) -> dict[str, Any]:
        # A search does not pickle.
        return vars(self) | {"_locate": None}

    def _draw(self) -> Picture:
        from treefind.pictures.findings import draw_detection

        return draw_detection(self)

    def _page(self, command: str | None) -> str:
        from treefind.reports.findings import detection_page

        return detection_page(self, command)

    def table(self) -> Table:
        return table_of(
            self.tests, "shape", "detected", "p_value", "size", "arity", "height", "note"
        )

    def marks(self) -> Marks:
        best = None if self.strongest is None else self.tests[self.strongest]
        nodes, edges = (best.nodes, best.edges) if best else ((), ())
        return {"in_copy": dict.fromkeys(nodes, True)}, edges


class Listing(Located, Reported):
    """What `reconstruct` returns, for trees or for communities."""

    def _draw(self) -> Picture:
        from treefind.pictures.findings import draw_reconstruction

        return draw_reconstruction(cast("Reconstruction | Communities", self))

    def _page(self, command: str | None) -> str:
        from treefind.reports.findings import reconstruction_page

        return reconstruction_page(cast("Reconstruction | Communities", self), command)


@dataclass(frozen=True, slots=True)
class Row:
    """A node that may be planted. `in_copy` and `parent` describe the best verified copy."""

    node: str
    probability: float
    in_copy: bool
    parent: str | None


@dataclass(frozen=True)
class Reconstruction(Result, Listing):
    """The nodes of a finding, the most probable first. Without a finding there are none.

    `exact` says whether the probabilities were summed over all copies. `network` is the graph,
    and `copy` has the edges of the best verified copy, as (parent, child).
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
    copy: Edges = field(default=(), repr=False, compare=False)

    @property
    def names(self) -> list[str]:
        return [row.node for row in self.nodes]

    def table(self) -> Table:
        return table_of(self.nodes, "node", "probability", "in_copy", "parent")

    def marks(self) -> Marks:
        values: dict[str, dict[str, float]] = {
            "probability": {row.node: row.probability for row in self.nodes},
            "in_copy": {row.node: row.in_copy for row in self.nodes},
        }
        return values, [(row.parent, row.node) for row in self.nodes if row.parent]
