"""What `detect` and `reconstruct` return for communities."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from treefind.records import Result
from treefind.results import Listing, ShapeTest
from treefind.writing.exports import Marks
from treefind.writing.tables import Table, table_of

if TYPE_CHECKING:
    from treefind.decorated.model import MultilayerModel
    from treefind.graph import Graph


@dataclass(frozen=True)
class CommunityTest(ShapeTest):
    """`statistic` is f_H, or the growth of the walks. The p-value comes from `draws` null draws.

    `above_tau` is the paper's own rule, f_H ≥ `tau`. It has no set level, and decides nothing here.
    """

    method: str
    length: int
    parameters: MultilayerModel
    statistic: float
    draws: int
    z: float | None = None
    tau: float | None = None
    above_tau: bool | None = None


@dataclass(frozen=True, slots=True)
class Member:
    """A node's group, 0 or 1, and the probability of that group if the model holds."""

    node: str
    group: int
    probability: float


@dataclass(frozen=True)
class Communities(Result, Listing):
    """The group of each node. Without a finding there are no rows.

    Where the test was skipped, `detected` and `p_value` are None.
    """

    shape: str
    detected: bool | None
    p_value: float | None
    null: str
    null_reason: str = field(repr=False)
    groups: int
    method: str
    length: int
    parameters: MultilayerModel
    note: str
    nodes: tuple[Member, ...] = field(repr=False)
    network: Graph = field(repr=False, compare=False)

    @property
    def names(self) -> list[str]:
        return [row.node for row in self.nodes]

    @property
    def labels(self) -> dict[str, int]:
        return {row.node: row.group for row in self.nodes}

    def table(self) -> Table:
        return table_of(self.nodes, "node", "group", "probability")

    def marks(self) -> Marks:
        chances = {row.node: row.probability for row in self.nodes}
        return ({"group": self.labels, "probability": chances} if self.nodes else {}), ()
