"""The one place where an error or a signal becomes a line and an exit status."""

import math
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO

import click

from treefind.errors import TreefindError

_OUT_OF_MEMORY = "out of memory: try a smaller graph, or a larger machine"
_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_SECONDS_TO_SAVE = 5


class Failure(click.ClickException):
    exit_code = 2

    def __init__(self, message: str) -> None:
        from treefind.cli.spelling import as_flags
        from treefind.model.text import printable

        super().__init__(printable(as_flags(message)))

    def show(self, file: object = None) -> None:
        say(f"Error: {self.message}")


class Stopped(KeyboardInterrupt):
    """A signal to stop, with its number."""


def say(line: str) -> None:
    """Print on standard error. That nobody reads it changes no result."""
    try:
        click.echo(line, err=True)
    except OSError:
        _discard(sys.stderr)


@contextmanager
def ending_cleanly(context: click.Context) -> Iterator[None]:
    """Left to themselves, Python and click would end with status 1, which means a finding."""
    if not sys.stdout:
        raise Failure("standard output is closed: send it to /dev/null instead")
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            with _stopping_on_signals():
                yield
        finally:
            sys.stdout.flush()
    except (click.exceptions.Exit, click.exceptions.NoArgsIsHelpError, SystemExit):
        raise
    except TreefindError as error:
        raise Failure(str(error)) from error
    except click.UsageError as error:
        command = (error.ctx or context).command_path
        reason = " ".join(error.format_message().split())
        raise Failure(f"{reason} See '{command} --help'.") from error
    except MemoryError:
        raise Failure(_OUT_OF_MEMORY) from None
    except KeyboardInterrupt as stop:
        context.exit(128 + (stop.args[0] if isinstance(stop, Stopped) else signal.SIGINT))
    except OSError as error:
        _discard(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise Failure(f"{error.filename or 'the output'}: {error.strerror or error}") from error
        # A reader that has seen enough, such as `head`, changes no verdict.
        context.exit(context.meta.get("exit_code", 0))
    except BaseException as error:  # a panic in the core is no `Exception`
        if os.environ.get("TREEFIND_TRACEBACK"):
            sys.excepthook(type(error), error, error.__traceback__)
        raise Failure(
            f"unexpected {type(error).__name__}: {' '.join(str(error).split())[:300]}. Please "
            "report this, with the details that TREEFIND_TRACEBACK=1 prints"
        ) from error


@contextmanager
def watching_the_core() -> Iterator[None]:
    """Its panics and its lack of memory end in one line too. `--help` need not load it."""
    from treefind import _core

    _core.fail_briefly(f"Error: {_OUT_OF_MEMORY}\n", Failure.exit_code)
    try:
        yield
    finally:
        _core.fail_as_usual()


@contextmanager
def _stopping_on_signals() -> Iterator[None]:
    """A second signal, such as `timeout` sends, must not cut the saving short."""
    last = -math.inf

    def stop(number: int, frame: object) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_TO_SAVE:
            last = time.monotonic()
            raise Stopped(number)

    with ExitStack() as handlers:
        for number in _STOPS if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                handlers.callback(signal.signal, number, signal.signal(number, stop))
        yield


def _discard(stream: TextIO) -> None:
    """Python would try to flush the rest once more as it exits."""
    if stream in (sys.__stdout__, sys.__stderr__):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
