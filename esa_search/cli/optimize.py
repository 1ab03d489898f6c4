"""`esa optimize`"""

from typing import Any

import click

from esa_search.cli.options import field_options, overwrite_option


@click.command("optimize")
@click.argument("source")
@click.option("--index", metavar="DIR", required=True, help="The folder to write.")
@overwrite_option
@field_options
def command(source: str, index: str, **options: Any) -> None:
    """Copy another application's index into the fast layout.

    The copy gives the same scores. SOURCE is not changed.

    \b
    Examples:
      esa optimize their/index --index fast-copy
      esa optimize their/index --field body --field title=3 --index fast-copy
    """
    from esa_search.tasks.indexing import optimize

    click.echo(f"Copied {optimize(source, index, **options):,} concepts to {index}")
