"""Options that several commands share."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def combined(*decorators: Decorator) -> Decorator:
    def apply(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def _weighted_fields(
    context: click.Context, option: click.Parameter, specs: tuple[str, ...]
) -> dict[str, float] | None:
    parts = (part.strip().replace("^", "=").partition("=") for spec in specs for part in spec.split(","))
    try:
        return {name: float(weight or 1) for name, _, weight in parts} or None
    except ValueError:
        raise click.BadParameter(f"{' '.join(specs)!r} is not NAME or NAME=WEIGHT, such as title=3.") from None


def k_option(help: str, default: int = 10, least: int = 1) -> Decorator:
    return click.option("-k", default=default, type=click.IntRange(min=least), show_default=True, help=help)


file_option = click.option(
    "--file", metavar="FILE", help="Read the text from a file. Without TEXT it comes from standard input."
)
table_options = combined(
    click.option("--title-column", metavar="NAME", help="The column with the titles."),
    click.option(
        "--text-column", metavar="NAME", multiple=True, callback=lambda context, option, names: names or None,
        help="The column with the texts. Repeat it for several.",
    ),
    click.option("--group-by", metavar="COLUMN", help="Merge rows into one document for each value."),
)  # fmt: skip
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace an index that is already there.")
field_options = combined(
    click.option(
        "--field", multiple=True, metavar="NAME[=WEIGHT]", callback=_weighted_fields,
        help="The text field of another application's index. Repeat it for several.",
    ),
    click.option("--title-field", metavar="NAME", help="The stored field that names a concept."),
    click.option("--index-name", metavar="NAME", help="Which index, in a folder that holds several."),
    click.option("--trust", is_flag=True, help="Let the index load its application's classes, which runs code."),
)  # fmt: skip
index_option = click.option(
    "--index", metavar="DIR", help="An index's folder, or a wiki's name. [default: $ESA_INDEX, else the starter]"
)
RECIPE_HELP = "default or paper, perhaps with changes: default,top_concepts=500"
esa_options = combined(
    index_option, click.option("--recipe", default="default", metavar="NAME", help=RECIPE_HELP), field_options
)
"""The command receives them under the names of `ESA`'s arguments."""


def given_text(text: str | None, file: str | None) -> str:
    """The argument, the file's contents, or standard input (also for "-")."""
    if text is not None and file is not None:
        raise click.UsageError("Give a text or --file, not both.")
    if text is not None and text != "-":
        if Path(text).suffix and os.path.isfile(text):
            raise click.UsageError(
                f"{text} is a file, and its name would be taken for the text. To read it, use --file "
                "(--files with compare); to look up its name, pipe that in."
            )
        return text
    if text is None and file is None and (sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError("Give a text, or --file, or pipe a text in.")
    from esa_search.files import read_text

    return read_text(file or "-")
