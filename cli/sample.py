"""`treefind sample`."""

from typing import Any

import click

from treefind import sampling
from treefind.cli import options
from treefind.cli.plant import check_outputs, save


@click.group()
def sample() -> None:
    """Draw a graph from a model.

    \b
    Example:
      treefind sample planted --nodes 100000 --mean-degree 0.5 --shape path --size 40
    """


@sample.command()
@options.model
@options.one_shape
@options.running
@options.truth
@options.output
@options.quiet
def planted(truth: str | None, output: str | None, quiet: bool, **model: Any) -> None:
    """Draw G(n, λ/n), with a shape planted on random nodes if one is given.

    \b
    Example:
      treefind sample planted --nodes 100000 --mean-degree 2 --shape tree --height 8 -o tree.txt
    """
    check_outputs(output, truth, [model["pattern"]])
    save(sampling.sample_planted(**model), output, truth)
