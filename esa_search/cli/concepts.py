"""`esa concepts`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from esa_search.cli.language import check_text_language
from esa_search.cli.opening import check_excluded, open_esa
from esa_search.cli.options import (
    encoding_option,
    esa_options,
    file_option,
    given_text,
    json_option,
    k_option,
    level_option,
    look_up_options,
)
from esa_search.cli.output import as_dicts, name_unknown, notice, print_json, print_table, printable
from esa_search.esa import ESA, MENTION_WEIGHT
from esa_search.results.concepts import Concept
from esa_search.results.look_up import ConceptExplanation

_REASONS_SHOWN = 5


@click.command("concepts")
@click.argument("text", required=False)
@k_option("How many concepts.")
@look_up_options
@level_option
@click.option("--explain", is_flag=True, help="Say why each concept ranks where it does.")
@click.option("--mentions", is_flag=True, help="Show all the names in the text, with their places.")
@file_option
@encoding_option
@esa_options
@json_option
def command(
    text: str | None,
    k: int,
    min_weight: float,
    exclude: tuple[str, ...],
    level: int | None,
    explain: bool,
    mentions: bool,
    file: str | None,
    encoding: str | None,
    as_json: bool,
    **opening: Any,
) -> None:
    """Show the concepts that a text evokes. For a table or a folder, see esa tag.

    \b
    Examples:
      esa concepts "Jaguar car models"
      esa concepts "The central bank raised interest rates" -k 3 --explain
      esa concepts --file article.txt -k 20 --min-weight 0.3 --index wiki
      echo "Apple releases a tablet" | esa concepts --json
    """
    if explain + mentions + (level is not None) > 1:
        raise click.UsageError("Give only one of --explain, --mentions and --level.")
    if file is not None:
        _refuse_many_texts(file, encoding)
    text, esa = given_text(text, file, encoding), open_esa(**opening)
    check_excluded(esa, exclude)
    if mentions:
        _show_mentions(esa, text, as_json, exclude=exclude, **({"min_weight": min_weight} if min_weight else {}))
    else:
        look_up(
            esa,
            text,
            k,
            as_json,
            explain,
            min_weight=min_weight,
            exclude=exclude,
            **({"level": level} if level else {}),
        )


def look_up(esa: ESA, text: str, k: int, as_json: bool = False, explain: bool = False, **wanted: Any) -> None:
    explanations = esa.explain_concepts(text, k, **wanted) if explain else []
    concepts = [one.concept for one in explanations] if explain else esa.concepts(text, k, **wanted)
    unknown = esa.unknown_words(text)
    check_text_language(text, esa.language)
    name_unknown(unknown)
    if as_json:
        print_json({"concepts": [one.to_dict() for one in explanations] or as_dicts(concepts), "unknown": unknown})
    elif explanations:
        _print_explanations(explanations)
    elif concepts:
        print_concepts(concepts)
    elif any(wanted.values()) and esa.concepts(text, 1):
        notice("No concepts: each is excluded, or under --min-weight.")
    else:
        notice("No concepts: the text has no word that the index knows.")


def print_concepts(concepts: Sequence[Concept]) -> None:
    rows = [
        (rank, f"{one.weight:.3f}", one.title, one.key, "; ".join(one.broader.values()), one.source)
        for rank, one in enumerate(concepts, 1)
    ]
    print_table(("#", "Weight", "Concept", "Key", "Broader", "Source"), rows, {"#", "Weight"})


def _refuse_many_texts(file: str, encoding: str | None) -> None:
    from esa_indexer.sources.source import ReadOptions
    from esa_search.files.documents import is_table

    path = Path(file)
    if path.is_dir() or is_table(path, ReadOptions(encoding=encoding)):
        kind, part = ("a folder", "document") if path.is_dir() else ("a table", "row")
        raise click.UsageError(
            f"{file} is {kind}. For the concepts of each {part}, run: esa tag {file}"
            + ("" if path.is_dir() else ". To read it as one text, pipe it in.")
        )


def _show_mentions(esa: ESA, text: str, as_json: bool, **wanted: Any) -> None:
    found = esa.mentions(text, **wanted)
    if as_json:
        print_json({"mentions": [one.to_dict() for one in found]})
    elif found:
        rows = [(start, end, text[start:end], f"{one.weight:.3f}", one.title, one.key) for start, end, one in found]
        print_table(("Start", "End", "Name", "Weight", "Concept", "Key"), rows, {"Start", "End", "Weight"})
    else:
        notice(f"The text names no concept with a weight of {wanted.get('min_weight', MENTION_WEIGHT)} or more.")


def _print_explanations(explanations: Sequence[ConceptExplanation]) -> None:
    for rank, (concept, log_odds, name, words, reasons) in enumerate(explanations, 1):
        click.secho(
            printable(f"{rank}. {concept.title}: weight {concept.weight:.3f}, log odds {log_odds:+.2f}"), bold=True
        )
        origins = [f'named by "{name}"'] * bool(name) + [f"evoked by {', '.join(words)}"] * bool(words)
        click.echo(printable(f"   {'; '.join(origins)}"))
        telling = sorted((one for one in reasons if one.signal != "base"), key=lambda one: -abs(one.contribution))
        shown = [one for one in reasons if one in telling[:_REASONS_SHOWN]]
        for reason in shown:
            click.echo(f"   {reason.contribution:+6.2f}  {reason.description}")
        click.echo(
            f"   {log_odds - sum(one.contribution for one in shown):+6.2f}  where it starts, and smaller reasons"
        )
