"""`treefind count`."""

import math
from typing import Any

import click

from treefind import counting
from treefind.cli import options, rendering
from treefind.cli.inputs import Inputs, input_options


@click.group()
def count() -> None:
    """Count the copies of a shape.

    \b
    Example:
      treefind count copies graph.edgelist --shape path --size 10
    """


@count.command()
@options.one_shape
@options.known_degree
@options.running
@options.as_json
@options.quiet
@input_options
def copies(inputs: Inputs, as_json: bool, quiet: bool, **what: Any) -> None:
    """Count the copies of a shape in FILE, against those of a random graph.

    The count is exact where that is affordable, and otherwise has a standard error.

    \b
    Example:
      treefind count copies graph.edgelist --shape tree --arity 2 --height 3
    """
    counted = counting.count_copies(inputs.read(threads=what["threads"], quiet=quiet), **what)
    rendering.emit(rendering.json_line(counted) if as_json else rendering.table(_rows(counted)))


def _rows(counted: counting.Copies) -> list[tuple[str, str]]:
    if counted.value is None and counted.ln_value is None:
        return [("Copies", counted.note)]
    value = f"{counted.value:,}" if isinstance(counted.value, int) else _power(counted.ln_value)
    error = "exact" if counted.exact else f"standard error {counted.relative_error:.2%}"
    return [
        ("Copies", f"{value} ({error})"),
        ("Expected in G(n, λ/n)", _power(counted.ln_expected)),
        ("Likelihood ratio", _power(counted.ln_likelihood_ratio)),
        *([("Note", counted.note)] if counted.note else []),
    ]


def _power(ln: float | None) -> str:
    """A number from its logarithm, whatever its magnitude."""
    if ln is None or abs(ln) < 700:
        return "0" if ln is None else f"{math.exp(ln):.5g}"
    exponent, rest = divmod(ln / math.log(10), 1)
    return f"{10**rest:.4f}e{exponent:+.0f}"
