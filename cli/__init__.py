"""The `treefind` command, which loads each of its subcommands when it is run."""

import atexit
import gc
from importlib import import_module
from typing import Any

import click

from treefind.cli.endings import ending_cleanly, watching_the_core

# Python would search all that was imported for garbage, just before the process ends.
atexit.register(gc.freeze)

# Each is the function of its name in the module of its name, loaded when it is run.
COMMANDS = {
    "detect": "Test whether something is hidden in a network.",
    "reconstruct": "List the hidden nodes, with probabilities.",
    "scan": "Test each window of a log against the windows before it.",
    "info": "Show how a file is read, its sizes and which null fits.",
    "plant": "Add a shape to a network.",
    "power": "Measure how large a plant must be to be found.",
    "sample": "Draw a graph from a model.",
    "threshold": "Calculate what can be detected in a random graph.",
    "count": "Count the copies of a shape, cycles, or decorated cycles and paths.",
    "figure": "Reproduce Figure 4 or 5 of the multilayer paper.",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"treefind.cli.{name}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["words"] = ["treefind", *args]
        with ending_cleanly(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with ending_cleanly(ctx), watching_the_core():
            return super().invoke(ctx)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="treefind", prog_name="treefind")
def main() -> None:
    """Find hidden paths, stars, trees and communities in networks.

    \b
    Example:
      treefind detect graph.edgelist
    """
