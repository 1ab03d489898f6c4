"""`esa concepts`"""

from collections.abc import Sequence
from typing import Any

import click

from esa_search.cli.language import check_text_language
from esa_search.cli.opening import open_esa
from esa_search.cli.options import encoding_option, esa_options, file_option, given_text, json_option, k_option
from esa_search.cli.output import as_dicts, name_unknown, notice, print_json, print_table
from esa_search.esa import ESA
from esa_search.results.concepts import Concept


@click.command("concepts")
@click.argument("text", required=False)
@k_option("How many concepts.")
@file_option
@encoding_option
@esa_options
@json_option
def command(text: str | None, k: int, file: str | None, encoding: str | None, as_json: bool, **opening: Any) -> None:
    """Show the concepts that a text evokes.

    \b
    Examples:
      esa concepts "Jaguar car models"
      esa concepts --file article.txt -k 20 --index wiki
      echo "Apple releases a tablet" | esa concepts --json
    """
    text = given_text(text, file, encoding)
    look_up(open_esa(**opening), text, k, as_json)


def look_up(esa: ESA, text: str, k: int, as_json: bool = False) -> None:
    concepts, unknown = esa.concepts(text, k), esa.unknown_words(text)
    check_text_language(text, esa.language)
    name_unknown(unknown)
    if as_json:
        print_json({"concepts": as_dicts(concepts), "unknown": unknown})
    elif concepts:
        print_concepts(concepts)
    else:
        notice("No concepts: the text has no word that the index knows.")


def print_concepts(concepts: Sequence[Concept]) -> None:
    rows = [(rank, f"{one.weight:.3f}", one.title, one.key, one.source) for rank, one in enumerate(concepts, 1)]
    print_table(("#", "Weight", "Concept", "Key", "Source"), rows, {"#", "Weight"})
