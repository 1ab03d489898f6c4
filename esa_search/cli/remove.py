"""`esa remove`"""

from typing import Any

import click

from esa_search.cli.build_report import print_update
from esa_search.cli.options import (
    encoding_option,
    given_keys,
    json_option,
    keys_file_option,
    purge_option,
    source_option,
)


@click.command("remove")
@click.argument("keys", metavar="KEY...", nargs=-1)
@click.option("--index", metavar="DIR", required=True, help="The index to change.")
@keys_file_option
@encoding_option
@source_option
@purge_option
@json_option
def command(keys: tuple[str, ...], file: str | None, encoding: str | None, as_json: bool, **options: Any) -> None:
    """Remove concepts from an index, by key or by title.

    If one is not found, none is removed.

    \b
    Examples:
      esa remove G-17 "Curse tablet" --index wiki
      esa remove --file obsolete.txt --index wiki
    """
    from esa_search.tasks.indexing.updating import remove

    print_update(remove(given_keys(keys, file, encoding), **options), "concept", as_json)
