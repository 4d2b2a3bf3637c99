"""The options that only communities take, and whether a request is for them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, cast

from treefind.errors import ParameterError
from treefind.graph import Graph
from treefind.multilayer import Multilayer
from treefind.reading.options import PathLike, ReadOptions

SHAPE = "communities"
ENGINE = "bp"
PAPERS_METHODS = ("cycles", "paths", "walks")
METHODS = (ENGINE, *PAPERS_METHODS)
ROUNDINGS = ("eigenvector", "gaussian")
_SIZE_FLAGS = ("--size", "--arity", "--height", "--pattern")


class CommunityOptions(TypedDict, total=False):
    epsilon: float | Iterable[float] | None
    """One for each layer."""
    mu: float | None
    rho: float | None
    length: int | None
    colourings: int | None
    groups: int | None
    known: PathLike | Mapping[Any, Any] | None
    """The groups of some nodes: a table of names and labels, or a dict."""
    tau_share: float | None
    """The c of the paper's threshold τ = c · E[f_H]."""
    rounding: str | None


class SearchOptions(ReadOptions, CommunityOptions, total=False):
    """How to read the input, and how to look for communities."""


def each(values: float | Iterable[float] | None) -> list[float]:
    """The values of an option that is given once for each layer."""
    if values is None:
        return []
    return list(values) if isinstance(values, Iterable) else [values]


def split(options: SearchOptions) -> tuple[ReadOptions, CommunityOptions]:
    """The options for reading, and those for communities that have a value."""
    reading: dict[str, Any] = dict(options)
    own = {name: reading.pop(name, None) for name in CommunityOptions.__annotations__}
    own = {name: value for name, value in own.items() if not _is_unset(value)}
    return cast(ReadOptions, reading), cast(CommunityOptions, own)


def wants_communities(
    network: Graph, shapes: list[str], sizes: Iterable[object], method: str, own: CommunityOptions
) -> bool:
    """Layers ask for communities, as do their methods and options, unless a shape is named."""
    flags = [f"--{name.replace('_', '-')}" for name in own]
    flags += [f"--method {method}"] * (method in METHODS)
    others = [f"--shape {shape}" for shape in shapes if shape != SHAPE]
    others += [flag for flag, size in zip(_SIZE_FLAGS, sizes, strict=True) if size is not None]
    if (SHAPE in shapes or flags) and others:
        raise ParameterError(
            f"{flags[0] if flags else '--shape communities'} is for communities and {others[0]} "
            "is for trees: run them one at a time"
        )
    return not others and (SHAPE in shapes or bool(flags) or isinstance(network, Multilayer))


def _is_unset(value: object) -> bool:
    return value is None or (isinstance(value, tuple) and not value)
