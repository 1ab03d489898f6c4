"""Finds the subcommand, and turns errors into short messages."""

import atexit
import gc
import importlib
import io
import sys
from typing import Any

import click

from esa_indexer.base.errors import ESAError
from esa_indexer.base.version import __version__
from esa_search.cli.output import printable
from esa_search.cli.wording import with_options

COMMANDS = (
    "concepts", "tag", "compare", "duplicates", "cluster", "build", "add", "remove", "info", "evaluate", "classify",
    "search", "related", "optimize", "serve", "shell",
)  # fmt: skip
"""Each is the `command` of the module of its name, which is imported only when it runs."""
_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"esa_search.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A file gets every character, and a terminal those that it can show.
            sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
        # Batches make millions of objects and no cycles, and the collector need not go through them on exit.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (ESAError, OSError) as error:
            raise click.ClickException(printable(with_options(str(error)))) from error
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="esa-search")
def main() -> None:
    """Explicit Semantic Analysis: texts into named concepts, and how related two texts are.

    \b
    Examples:
      esa concepts "Jaguar car models"
      esa tag tickets.csv
      esa compare cat mouse --explain
      esa build simplewiki
      esa concepts "Jaguar car models" --index simplewiki
    """
