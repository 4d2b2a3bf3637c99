"""Measures one piece of work in a process of its own. It needs Linux, for the peak memory.

A piece of work is a function that prepares its input, does the job inside `with clock:`, and
returns an answer that JSON can hold. Imports and preparation count for memory, but not for time.
"""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

ENOUGH_SECONDS = 3
"""Work is not repeated once it has been timed for this long."""
TREEFIND = str(Path(sys.executable).with_name("treefind"))


class Measurement(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    answer: Any = None


class Clock:
    """Times each block that it guards, child processes included."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.runs: list[Measurement] = []

    def __enter__(self) -> None:
        # With no handler the alarm ends the process, even inside compiled code.
        signal.alarm(self.limit)
        self.start = time.perf_counter(), _cpu_seconds()

    def __exit__(self, *_: object) -> None:
        wall, cpu = time.perf_counter() - self.start[0], _cpu_seconds() - self.start[1]
        signal.alarm(0)
        # getrusage would give this process the peak of the one that started it.
        own = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
        child = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        self.runs.append(Measurement(wall, cpu, max(own, child) * 1024 / 1e6))


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def command(clock: Clock, *words: str) -> str:
    """A whole command as a piece of work. Its answer is the start of what it prints."""
    with clock:
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode() or f"exit status {done.returncode}")
    return done.stdout[:100_000].decode(errors="replace")


def measure(
    work: Callable[..., Any],
    *arguments: object,
    runs: int = 1,
    limit: int = 0,
    threads: int | None = None,
    python: str = sys.executable,
) -> Measurement | None:
    """The fastest run, with the first one's memory, or None if a run takes over `limit` seconds.

    Raises a `ChildProcessError` with the last line of stderr if the work fails.
    """
    module = Path(work.__code__.co_filename).stem
    request = json.dumps([module, work.__name__, arguments, runs, limit], default=str)
    counts = ("RAYON_NUM_THREADS", "OPENBLAS_NUM_THREADS") if threads else ()
    with subprocess.Popen(
        [python, __file__, request],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # Start-up is timed as users have it, with the bytecode kept.
        env=os.environ | dict.fromkeys(counts, str(threads)) | {"PYTHONDONTWRITEBYTECODE": ""},
        text=True,
        process_group=0,
    ) as process:
        try:
            printed, errors = process.communicate()
        finally:
            _end_group(process.pid)
    if process.returncode == -signal.SIGALRM:
        return None
    if process.returncode:
        raise ChildProcessError((errors.strip() or f"status {process.returncode}").splitlines()[-1])
    return Measurement(*json.loads(printed.splitlines()[-1]))


def _end_group(leader: int) -> None:
    """A command outlives the process that timed it, if the alarm ended that."""
    try:
        os.killpg(leader, signal.SIGKILL)
    except ProcessLookupError:
        return


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")


def figure(value: float) -> str:
    """Three significant digits, without an exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def chosen(names: Iterable[str], prefixes: list[str]) -> list[str]:
    """The names that start with one of the prefixes, or all if there is no prefix."""
    names = list(names)
    for prefix in prefixes:
        if not any(name.startswith(prefix) for name in names):
            sys.exit(f"{prefix} is none of: {', '.join(names)}")
    return [name for name in names if name.startswith(tuple(prefixes) or "")]


if __name__ == "__main__":
    module, name, arguments, runs, limit = json.loads(sys.argv[1])
    work, clock = getattr(import_module(module), name), Clock(limit)
    answer = work(clock, *arguments)
    while len(clock.runs) < runs and sum(run.seconds for run in clock.runs) < ENOUGH_SECONDS:
        work(clock, *arguments)
    print(json.dumps(min(clock.runs)._replace(megabytes=clock.runs[0].megabytes, answer=answer)))
