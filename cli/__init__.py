"""The `treefind` command: the one place where an error becomes a line and an exit status."""

from typing import Any

import click

from treefind import __version__
from treefind.errors import TreefindError


class Failure(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TreefindError as error:
            raise Failure(str(error)) from error
        except KeyboardInterrupt:
            ctx.exit(130)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="treefind")
def main() -> None:
    """Find hidden paths, stars and trees in networks."""
