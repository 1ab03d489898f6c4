"""Options that several commands share."""

import os
import sys
from collections.abc import Callable
from functools import wraps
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


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """How tables are read. The command receives one dict, `reading`, of the readers' keywords."""

    @click.option("--delimiter", metavar="CHAR", help="What separates a table's cells, or tab. [default: detected]")
    @click.option("--header/--no-header", default=None, help="Whether tables have a header. [default: detected]")
    @click.option("--sheet", metavar="NAME", help="Which sheet of a workbook.")
    @encoding_option
    @wraps(command)
    def gathered(**options: Any) -> Any:
        reading = {name: options.pop(name) for name in ("delimiter", "header", "sheet", "encoding")}
        return command(reading=reading, **options)

    return gathered


def _or_none(context: click.Context, option: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...] | None:
    return names or None


def column_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Which columns of a table hold a text and its id. The command receives one dict, `columns`, of keywords."""

    @click.option("--title-column", metavar="NAME", help="The column with the titles.")
    @click.option(
        "--text-column", metavar="NAME", multiple=True, callback=_or_none,
        help="The column with the texts. Repeat it for several.",
    )  # fmt: skip
    @click.option("--id-column", metavar="NAME", help="The column with your own ids, the keys. [default: id or key]")
    @click.option("--no-id-column", is_flag=True, help="Take no column for the keys.")
    @wraps(command)
    def gathered(no_id_column: bool, **options: Any) -> Any:
        columns = {name: options.pop(name) for name in ("title_column", "text_column", "id_column")}
        if no_id_column and columns["id_column"] is not None:
            raise click.UsageError("Give --id-column or --no-id-column, not both.")
        return command(columns=columns | ({"id_column": False} if no_id_column else {}), **options)

    return gathered


def table_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """`column_options`, and the rest of `build`'s keywords for columns."""

    @column_options
    @click.option("--alias-column", metavar="NAME", help="The column with other names. [default: aliases or synonyms]")
    @click.option("--keep", metavar="NAME", multiple=True, help="A column to keep as metadata. Repeat it for several.")
    @click.option("--group-by", metavar="COLUMN", help="Merge rows into one document for each value.")
    @wraps(command)
    def gathered(columns: dict[str, Any], keep: tuple[str, ...], **options: Any) -> Any:
        columns |= {name: options.pop(name) for name in ("alias_column", "group_by")}
        kept = [name.strip() for names in keep for name in names.split(",") if name.strip()]
        return command(columns=columns | {"keep": kept if keep else None}, **options)

    return gathered


min_weight_option = click.option(
    "--min-weight", default=0.0, type=click.FloatRange(0, 1), metavar="W",
    help="Leave out concepts with a lower weight. From 0.3, most guesses are gone.",
)  # fmt: skip
vocabulary_option = click.option(
    "--vocabulary", is_flag=True, help="Take each row of a table, or each line of a text file, for a label."
)
level_option = click.option(
    "--level",
    type=click.IntRange(min=1),
    metavar="N",
    help="Roll a vocabulary's concepts up to this level; 1 is the top.",
)
stop_word_option = click.option(
    "--stop-word", "stop_words", multiple=True, metavar="WORD", help="A word or phrase to ignore. Repeat it."
)
look_up_options = combined(
    min_weight_option,
    click.option("--exclude", multiple=True, metavar="TITLE", help="A concept to leave out, or its key. Repeat it."),
    stop_word_option,
)
encoding_option = click.option("--encoding", metavar="NAME", help="Of the files, such as cp1252. [default: detected]")
file_option = click.option(
    "--file", metavar="FILE", help="Read the text from a file. Without TEXT it comes from standard input."
)
keys_file_option = click.option(
    "--file", metavar="FILE", help="Read one key or title from each line; - for standard input."
)
select_option = click.option(
    "--select", type=click.Choice(["wikipedia", "all"], case_sensitive=False),
    help="Drop a wiki's stubs, lists and the like, or keep everything. [default: wikipedia for dumps, else all]",
)  # fmt: skip
pair_columns_option = click.option(
    "--text-column", metavar="NAME", multiple=True, callback=_or_none, help="A column of the pairs. Give it twice."
)
source_option = click.option("--source", metavar="NAME", help="Look only among the documents from this source.")
purge_option = click.option("--purge", is_flag=True, help="Erase them from the files now, not at the next merge.")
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


def given_text(text: str | None, file: str | None, encoding: str | None) -> str:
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

    return read_text(file or "-", encoding=encoding)


def given_keys(keys: tuple[str, ...], file: str | None, encoding: str | None) -> list[str]:
    """The arguments, and the lines of a file or of standard input (for "-")."""
    if file is None and not keys:
        raise click.UsageError("Give keys or titles, or --file with one on each line.")
    from esa_indexer.io.text import open_text

    if file is None:
        return [*keys]
    with open_text(Path(file), encoding) as lines:
        return [*keys, *filter(str.strip, lines.read().splitlines())]
