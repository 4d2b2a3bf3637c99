"""What all results have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any, TypeAlias

from treefind.model.shortcuts import Annotating, Exported, Printed, Saved, Shown
from treefind.results.tables import Table, single_row

SCHEMA = 1
_SCALARS = {str, int, float, bool, type(None)}

Marks: TypeAlias = tuple[Mapping[str, Mapping[str, Any]], Iterable[tuple[str, str]]]
"""For each attribute its values by node, and the edges of the copy."""


class Result(Shown, Printed):
    """A frozen dataclass whose fields are the keys of the JSON."""

    def to_dict(self) -> dict[str, Any]:
        """The object that the command prints as JSON."""
        return {"schema": SCHEMA, **plain(self)}

    def table(self) -> Table:
        """By default, one row of the plain values."""
        return single_row(self.to_dict())


class Located(Result, Annotating, Exported, Saved, ABC):
    """A result that points at nodes and edges of a graph."""

    @abstractmethod
    def marks(self) -> Marks: ...


def plain(value: Any) -> Any:
    """`value` in the types of JSON. Fields that take no part in comparisons are left out."""
    if type(value) in _SCALARS:
        return value
    if is_dataclass(value):
        return {f.name: plain(getattr(value, f.name)) for f in fields(value) if f.compare}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [item if type(item) is str else plain(item) for item in value]
    return value.value if isinstance(value, Enum) else value
