"""`esa related`"""

from typing import Any

import click

from esa_search.cli.concepts import print_concepts
from esa_search.cli.language import check_text_language
from esa_search.cli.opening import open_esa
from esa_search.cli.options import encoding_option, esa_options, file_option, given_text, json_option, k_option
from esa_search.cli.output import as_dicts, name_unknown, notice, print_json, print_table
from esa_search.esa import ESA


@click.command("related")
@click.argument("text", required=False)
@click.option("--concept", metavar="TITLE", help="Show the concepts nearest to this one, and its own words.")
@k_option("How many results.")
@file_option
@encoding_option
@esa_options
@json_option
def command(
    text: str | None, concept: str | None, k: int, file: str | None, encoding: str | None, as_json: bool, **opening: Any
) -> None:
    """Show the words nearest to a text, or the concepts nearest to a concept.

    \b
    Examples:
      esa related volcano
      esa related "interest rates and inflation" -k 20 --json
      esa related --concept "Jazz"
    """
    if concept is None:
        text = given_text(text, file, encoding)
        show_related_words(open_esa(**opening), text, k, as_json)
    elif text is None and file is None:
        show_related_concepts(open_esa(**opening), concept, k, as_json)
    else:
        raise click.UsageError("Give a text or --concept, not both.")


def show_related_words(esa: ESA, text: str, k: int, as_json: bool = False) -> None:
    words, unknown = esa.related_words(text, k), esa.unknown_words(text)
    check_text_language(text, esa.language)
    name_unknown(unknown)
    if as_json:
        print_json({"words": as_dicts(words), "unknown": unknown})
    elif words:
        rows = [(rank, f"{w.score:.3f}", w.word, "; ".join(w.concepts)) for rank, w in enumerate(words, 1)]
        print_table(("#", "Score", "Word", "Shared concepts"), rows, {"#", "Score"})
    else:
        notice("No related words: the text shares no concept with another word of the index.")


def show_related_concepts(esa: ESA, title: str, k: int, as_json: bool = False) -> None:
    concepts, words = esa.related_concepts(title, k), esa.concept_words(title, k)
    if as_json:
        print_json({"concepts": as_dicts(concepts), "words": as_dicts(words)})
    elif concepts:
        print_concepts(concepts)
        notice(f"By way of its words: {', '.join(word.word for word in words)}")
    else:
        notice("No related concepts: its words evoke no other.")
