"""`scan`: one verdict for each window of a log, from the windows before it."""

from __future__ import annotations

import logging
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from treefind.errors import ParameterError
from treefind.io.options import ReadKeywords, ReadOptions
from treefind.io.provenance import input_files, option_files
from treefind.io.read.graphs import GraphLike, as_pattern
from treefind.io.read.logs import Cutting, Logs
from treefind.io.read.parsed import is_frame
from treefind.io.source import is_file
from treefind.model.checks import whole_number
from treefind.model.requests import Settings, TreeRequest
from treefind.model.shapes import requested_shapes
from treefind.model.shortcuts import PathLike
from treefind.model.times import Duration, duration
from treefind.results.scans import Scan, Window
from treefind.runtime.threads import using_threads
from treefind.trees.logs.cases import ID_DIGITS
from treefind.trees.logs.scanning import Scanner
from treefind.trees.logs.state import ScanRequest, ScanState

HISTORY = 500
MAX_HISTORY = 10_000_000
MAX_STEPS = 1000
"""How many windows may overlap."""

_LOG = logging.getLogger("treefind")


def scan(
    log: Any,
    shape: str | Iterable[str] | None = None,
    *,
    window: Duration,
    step: Duration | None = None,
    history: int | Duration | None = None,
    grace: Duration = 0,
    time_format: str | None = None,
    ordered: bool = False,
    state: PathLike | None = None,
    accept: str | Iterable[str] = (),
    size: int | None = None,
    arity: int | None = None,
    height: int | None = None,
    pattern: GraphLike | None = None,
    alpha: float = 0.01,
    seed: int = 0,
    threads: int | None = None,
    on_note: Callable[[str], None] = _LOG.warning,
    **options: Unpack[ReadKeywords],
) -> Scan:
    """Run `detect` on each window of a log that holds an edge, against the windows before it.

    `for window in scan(...)` gets each `Window` as it closes, and keeps none. `list(scan(...))`
    keeps them all, and `scan(...).to_pandas()` a table of them.

    Parameters
    ----------
    log : path, frame, triples, or a list of paths or frames
        Rows of two names and a time, in any order. `-` is a sorted stream on standard input.
    shape : str or list of str, optional
        Any of "path", "star", "tree" and "connected", which is a tree of any shape.
    window : str, float or timedelta
        The length of a window, such as "15min" or "1d". A number counts seconds.
    step : str, float or timedelta, optional
        From the start of one window to the next. By default they do not overlap.
    history : int, str or timedelta, optional
        The windows to remember, as their number or a length of time. The first 20 are not tested,
        or the first `history` if that is fewer.
    grace : str, float or timedelta
        How long a stream's window stays open after its end.
    time_format : str, optional
        Such as "%d/%m/%Y %H:%M", or the unit of numbers: "s", "ms", "us", "ns" or "excel".
    ordered : bool
        Whether a copy counts only if its hops follow each other in time and in direction.
    state : path, optional
        The scan goes on from this file if it exists, and saves it after the last window. That
        window is `provisional`, and comes again if a later run adds rows to it.
    accept : str or list of str, optional
        The `id` of a finding that is normal. It is learned instead of reported.
    size, arity, height : int, optional
        The shape's nodes; a tree's children for each node; its edges from root to leaf.
    pattern : Graph, path or object, optional
        Any tree, drawn as a graph.
    alpha : float
        Bounds the chance of a false alarm in one window.
    seed : int
        The same seed gives the same result.
    threads : int, optional
        By default all cores.
    on_note : callable, optional
        Is told at once what a stream leaves out, and at the end of an id in `accept` that no
        finding has had. By default that is logged as a warning.
    **options
        The reading options of `read_graph`.

    Returns
    -------
    Scan
        An iterator of one `Window` for each window.

    Raises
    ------
    InputError
        If the log cannot be read, or is ambiguous.
    ParameterError
        If an option is out of range, or contradicts another.

    Examples
    --------
    >>> day = 86_400
    >>> log = [(f"pc{pc}", f"server{pc % 9}", at * day) for at in range(30) for pc in range(300)]
    >>> log += [(f"pc{pc}", f"pc{pc + 1}", 25 * day + pc) for pc in range(11)]
    >>> for window in scan(log, window="1d"):
    ...     if window.detected:
    ...         print(window.start, window.finding.shape, window.finding.size)
    1970-01-26T00:00:00Z path 12
    """
    shapes = requested_shapes(shape, size, arity, height, as_pattern(pattern))
    trees = TreeRequest(shapes, alpha=alpha, settings=Settings(seed))
    cutting, accepted = _cutting(window, step, grace), _ids(accept)
    request = ScanRequest(trees, cutting.window, _kept_windows(history, cutting.window), ordered)
    is_several = isinstance(log, list | tuple) and log and all(map(_is_log, log))
    given = list(log) if is_several else [log]
    files = input_files(*given, pattern, option_files(options))
    logs = Logs(cutting, time_format, ReadOptions(**options))
    with ExitStack() as on_failure:
        if state is None:
            judged = _windows(ScanState(request), logs, accepted, on_note)
        else:
            from treefind.api.resuming import ResumedScan

            resumed = ResumedScan(state, ScanState(request), logs, accepted, files)
            on_failure.callback(resumed.close)
            judged = resumed.windows(on_note)
        with using_threads(threads):
            logs.open(given, may_be_empty=state is not None)
        on_failure.pop_all()
    judged = _on_threads(judged, threads)
    judged = (replace(one, network=one.network.replace(inputs=files)) for one in judged)
    return Scan(
        judged, lambda: logs.windows.odd_rows[0], request.warm_up, logs.readings, logs.notes
    )


def _windows(
    state: ScanState, logs: Logs, accepted: set[str], tell: Callable[[str], None]
) -> Iterator[Window]:
    scanner = Scanner(state, logs.places, accepted)
    for cut, graph in logs.cuts(tell):
        window = scanner.window(cut, graph)
        if cut.is_step:
            yield window
    for note in scanner.unmet_notes(accepted):
        tell(note)


def _ids(accept: str | Iterable[str]) -> set[str]:
    ids = {
        str(given).strip().lower() for given in ([accept] if isinstance(accept, str) else accept)
    }
    if wrong := sorted(
        given for given in ids if not re.fullmatch(f"[0-9a-f]{{{ID_DIGITS}}}", given)
    ):
        raise ParameterError(
            f"`accept` takes the id of a finding, such as 3fa9c217, not {wrong[0]!r}"
        )
    return ids


def _on_threads(windows: Iterator[Window], threads: int | None) -> Iterator[Window]:
    """The setting holds while a window is judged, and not while the caller looks at it."""
    return iter(using_threads(threads)(partial(next, windows)), None)


def _is_log(value: Any) -> bool:
    return is_file(value) or is_frame(value)


def _cutting(window: Duration, step: Duration | None, grace: Duration) -> Cutting:
    length = duration("window", window)
    if not length:
        raise ParameterError(f"`window` must be longer than {window}")
    apart = length if step is None else duration("step", step)
    if not length / MAX_STEPS <= apart <= length:
        raise ParameterError(
            f"`step` must be no longer than `window`, and at least 1/{MAX_STEPS} of it, not {step}"
        )
    return Cutting(length, apart, duration("grace", grace))


def _kept_windows(history: int | Duration | None, window: int) -> int:
    if history is None:
        return HISTORY
    if isinstance(history, str) and history.strip().isdecimal():
        history = int(history)
    if isinstance(history, float) or hasattr(history, "__index__"):
        return whole_number("history", history, 1, MAX_HISTORY)
    if (length := duration("history", history)) < window:
        raise ParameterError(f"`history` must be at least one window, not {history}")
    return min(math.ceil(length / window), MAX_HISTORY)
