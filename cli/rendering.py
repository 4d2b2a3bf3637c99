"""From results to the lines that are printed."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

import click

from treefind.records import Result
from treefind.text import printable
from treefind.writing.files import writing

_EXIT_CODES = {False: 0, True: 1, None: 3}


def emit(lines: Iterable[str], output: str | None = None) -> None:
    with writing(output) as file:
        file.write("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))


def json_line(result: Result) -> list[str]:
    return [json.dumps(result.to_dict(), allow_nan=False)]


def note(text: str, quiet: bool) -> None:
    if text and not quiet:
        click.echo(f"Note: {printable(text)}", err=True)


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def p_value(value: float | None) -> str:
    if value is None:
        return "-"
    return "<1e-300" if value < 1e-300 else f"{value:.2g}"


def emit_verdict(lines: Iterable[str], output: str | None, exit_on: bool | None) -> None:
    """Print, and exit with the status for `exit_on` even if the reader closes the pipe."""
    context = click.get_current_context()
    context.meta["exit_code"] = _EXIT_CODES[exit_on]
    emit(lines, output)
    context.exit(context.meta["exit_code"])


def check_one_format(as_json: bool, names_only: bool) -> None:
    if as_json and names_only:
        raise click.UsageError("--json and --names-only are two formats: give one of them")
