"""The simple cycles of one length."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Unpack

from treefind import _core
from treefind.errors import ParameterError
from treefind.inputs import GraphLike, ReadOptions, as_network
from treefind.multilayer import Multilayer
from treefind.parameters import whole_number
from treefind.records import Result
from treefind.threads import using_threads

MAX_LENGTH = 100


@dataclass(frozen=True)
class Cycles(Result):
    """The number of simple cycles with `length` edges."""

    value: int
    exact: bool
    length: int


def count_cycles(
    graph: GraphLike, length: int, *, threads: int | None = None, **options: Unpack[ReadOptions]
) -> Cycles:
    """Count the simple cycles of a length, exactly.

    Lengths 3 to 5 are quick on any sparse graph. Longer ones are refused if they would not be.

    Examples
    --------
    >>> count_cycles([(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)], length=3).value
    2
    """
    length = whole_number("--length", length, 3, MAX_LENGTH)
    with using_threads(threads):
        network = as_network(graph, **options)
        if isinstance(network, Multilayer):
            raise ParameterError(
                "plain cycles are counted in one graph: leave out --layers, --layer-column and "
                "--covariates, or take count decorated"
            )
        return Cycles(_core.count_cycles(network.core, length), True, length)
