"""`esa add`"""

from typing import Any

import click

from esa_search.cli.build_report import print_update
from esa_search.cli.options import json_option, reading_options, select_option, table_options, vocabulary_option


@click.command("add")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--index", metavar="DIR", required=True, help="The index to change.")
@select_option
@table_options
@vocabulary_option
@reading_options
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="How many cores to use. [default: all]")
@json_option
def command(
    sources: tuple[str, ...], columns: dict[str, Any], reading: dict[str, Any], as_json: bool, **options: Any
) -> None:
    """Add concepts to an index, or replace them by their keys.

    A SOURCE is anything that `esa build` reads. The columns that you chose for the build need not be named again.

    \b
    Examples:
      esa add glossary.csv --index wiki
      esa add notes/changed.md --index notes-index
    """
    from esa_search.tasks.indexing.updating import add

    print_update(add(list(sources), **columns, **reading, **options), "concept", as_json)
