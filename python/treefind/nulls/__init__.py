"""What a graph is compared with."""

from __future__ import annotations

from collections.abc import Callable

from treefind.errors import ParameterError
from treefind.graph import Graph
from treefind.nulls.choice import Choice, choose_null
from treefind.nulls.er import ErNull
from treefind.nulls.fitted import FittedNull
from treefind.nulls.history import HistoryNull
from treefind.nulls.protocol import Evidence, Location, Null, Settings
from treefind.text import counted

__all__ = [
    "NULLS",
    "Choice",
    "Evidence",
    "Location",
    "Null",
    "Settings",
    "choose_null",
    "pick_null",
]

NULLS: dict[str, Callable[[Graph, Settings], Null]] = {"er": ErNull, "fitted": FittedNull}


def pick_null(graph: Graph, name: str, settings: Settings) -> tuple[Null, Choice]:
    """Build the null of this name, or for "auto" the one that fits."""
    if settings.past is not None:
        if name not in ("auto", HistoryNull.name):
            raise ParameterError(f"--baseline and --null {name} each name a null: give one of them")
        earlier = counted(settings.past.windows, "earlier graph")
        return HistoryNull(graph, settings), Choice(HistoryNull.name, f"a baseline of {earlier}")
    if name == HistoryNull.name:
        raise ParameterError("--null history compares with earlier graphs: give --baseline")
    choice = Choice(name, "as asked")
    if name == "auto":
        presumed = settings.mean_degree is not None or settings.method == "paper"
        choice = choose_null(graph, presumed_random=presumed)
    if choice.name not in NULLS:
        raise ParameterError(f"there is no null named {choice.name!r}: take {' or '.join(NULLS)}")
    return NULLS[choice.name](graph, settings), choice
