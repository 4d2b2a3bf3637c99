"""What all results have in common."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from treefind.writing.exports import Tabular

SCHEMA = 1


class Result(Tabular):
    """A frozen dataclass whose fields are the keys of the JSON."""

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {"schema": SCHEMA, **plain(self)}


def plain(value: Any) -> Any:
    """`value` in the types of JSON. Fields that take no part in comparisons are left out."""
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [item if type(item) is str else plain(item) for item in value]
    if is_dataclass(value):
        return {f.name: plain(getattr(value, f.name)) for f in fields(value) if f.compare}
    return value
