"""`esa compare`"""

import sys
from dataclasses import asdict
from itertools import chain
from typing import Any

import click
import numpy as np

from esa_search.cli.options import esa_options, given_text, json_option
from esa_search.cli.output import name_unknown, notice, print_json, print_table, spreadsheet_cells
from esa_search.esa import ESA
from esa_search.explanation import Explanation

_ZERO_PAIRS_EXAMINED = 100


@click.command("compare")
@click.argument("a", required=False)
@click.argument("b", required=False)
@click.option("--explain", is_flag=True, help="Show the shared concepts and the words behind them.")
@click.option(
    "-k", default=10, type=click.IntRange(min=1), show_default=True, help="How many concepts to explain."
)
@click.option("--files", is_flag=True, help="A and B are files. In any case, - is standard input.")
@click.option(
    "--pairs", metavar="FILE", help="Score each row of a two-column file, or of standard input for -."
)
@esa_options
@json_option
def command(
    a: str | None,
    b: str | None,
    explain: bool,
    k: int,
    files: bool,
    pairs: str | None,
    as_json: bool,
    **opening: Any,
) -> None:
    """Say how related two texts are, from 0 to 1.

    \b
    Examples:
      esa compare cat mouse
      esa compare "The bank raised rates" "Loans cost more" --explain
      esa compare --files one.txt other.txt
      esa compare --pairs pairs.tsv > scores.tsv
    """
    if pairs is not None:
        if a is not None or explain or files:
            raise click.UsageError("--pairs takes no texts, --files or --explain.")
        _score_file(ESA(**opening), pairs, as_json)
        return
    if a is None or b is None or a == b == "-":
        raise click.UsageError("Give two texts, only one of them from standard input, or --pairs FILE.")
    a, b = (given_text(None, text) if files else given_text(text, None) for text in (a, b))
    compare(ESA(**opening), a, b, k, explain, as_json)


def compare(esa: ESA, a: str, b: str, k: int, explain: bool, as_json: bool = False) -> None:
    explanation = esa.explain(a, b, k)
    name_unknown([*explanation.unknown_a, *explanation.unknown_b])
    if as_json:
        result = asdict(explanation) | {"concepts": [concept._asdict() for concept in explanation.concepts]}
        print_json(result if explain else {key: result[key] for key in ("score", "unknown_a", "unknown_b")})
    elif explain:
        _print_explanation(explanation)
    else:
        click.echo(f"{explanation.score:.4f}")


def _print_explanation(explanation: Explanation) -> None:
    lines = [
        (c.contribution, c.title, ", ".join(c.words_a), ", ".join(c.words_b)) for c in explanation.concepts
    ]
    if explanation.rest_count:
        lines.append((explanation.rest, f"({explanation.rest_count:,} more shared concepts)", "", ""))
    if explanation.background:
        lines.append((explanation.background, "(background: what any two texts share)", "", ""))
    lines.append((explanation.score, "= relatedness", "", ""))
    print_table(
        ("Adds", "Concept", "From A", "From B"), [(f"{part:.4f}", *rest) for part, *rest in lines], {"Adds"}
    )


def _score_file(esa: ESA, path: str, as_json: bool) -> None:
    """Streams, so that memory stays flat."""
    import orjson

    from esa_search.files import read_pairs

    zero_count, zero_pairs = 0, []
    opening = "[\n" if as_json else "a\tb\tscore\n"
    for pairs in filter(None, read_pairs(path)):
        scores = esa.relatedness_pairs(pairs)
        if as_json:
            rows = [
                {"a": a, "b": b, "score": score} for (a, b), score in zip(pairs, scores.tolist(), strict=True)
            ]
            click.echo(opening.encode() + orjson.dumps(rows)[1:-1], nl=False)
        else:
            cells: list[Any] = [None] * (3 * len(pairs))
            texts = spreadsheet_cells(list(chain.from_iterable(pairs)))
            cells[0::3], cells[1::3], cells[2::3] = texts[0::2], texts[1::2], scores.tolist()
            sys.stdout.write(opening + "%s\t%s\t%.6f\n" * len(pairs) % tuple(cells))
        opening = ",\n" if as_json else ""
        zeros = np.flatnonzero(scores == 0)
        zero_count += len(zeros)
        zero_pairs += [pairs[number] for number in zeros[: _ZERO_PAIRS_EXAMINED - len(zero_pairs)]]
    if as_json:
        click.echo("[]" if opening == "[\n" else "\n]")
    if unknown := [word for pair in zero_pairs for text in pair for word in esa.unknown_words(text)]:
        notice(
            f"Pairs that score 0: {zero_count:,}. The first {len(zero_pairs)} were searched for unknown words."
        )
        name_unknown(unknown)
