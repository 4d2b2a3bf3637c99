"""A long sequence whose items are made only when they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar, overload

Item = TypeVar("Item")


class Lazy(Sequence[Item]):
    """`make` gives the item at a place. It compares, hashes and pickles as the tuple of all items.

    Examples
    --------
    >>> squares = Lazy(lambda at: at**2, 4)
    >>> squares[-1], squares[:2], squares == (0, 1, 4, 9)
    (9, (0, 1), True)
    """

    def __init__(self, make: Callable[[int], Item], length: int) -> None:
        self._make, self._places = make, range(length)

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Item]:
        return map(self._make, self._places)

    @overload
    def __getitem__(self, at: int) -> Item: ...
    @overload
    def __getitem__(self, at: slice) -> tuple[Item, ...]: ...
    def __getitem__(self, at: int | slice) -> Item | tuple[Item, ...]:
        if isinstance(at, slice):
            return tuple(map(self._make, self._places[at]))
        return self._make(self._places[at])

    def __repr__(self) -> str:
        return f"<sequence of {len(self):,}>"

    def __eq__(self, other: object) -> bool:
        return tuple(self) == other

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)
