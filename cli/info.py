"""`treefind info`."""

import json

import click

from treefind import description
from treefind.cli.inputs import Inputs, input_options


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--threads", type=int, metavar="N", help="Threads to use.  [default: all cores]")
@input_options
def info(inputs: Inputs, as_json: bool, threads: int | None) -> None:
    """Show how FILE is read, its sizes and degrees, and which null fits.

    \b
    Examples:
      treefind info graph.edgelist
      treefind info auth.csv.gz --source src --target dst --json
    """
    found = description.info(inputs.read(threads=threads, quiet=True), threads=threads)
    click.echo(json.dumps(found.to_dict(), allow_nan=False) if as_json else found)
