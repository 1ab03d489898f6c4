"""`esa compare`"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click
import numpy as np

from esa_search.cli.language import check_pair_languages
from esa_search.cli.opening import open_esa
from esa_search.cli.options import esa_options, given_text, json_option, k_option, pair_columns_option, reading_options
from esa_search.cli.output import name_unknown, notice, print_json, print_table
from esa_search.cli.streams import write_json_array, write_tsv
from esa_search.esa import ESA
from esa_search.results.explanation import Explanation

if TYPE_CHECKING:
    from esa_search.tasks.cross_lingual.esa import CrossLingualESA

_ZERO_PAIRS_EXAMINED = 100


@click.command("compare")
@click.argument("a", required=False)
@click.argument("b", required=False)
@click.option("--explain", is_flag=True, help="Show the shared concepts and the words behind them.")
@k_option("How many concepts to explain.")
@click.option("--files", is_flag=True, help="A and B are files. In any case, - is standard input.")
@click.option("--pairs", metavar="FILE", help="Score each row of a two-column file, or of standard input for -.")
@click.option("--index-b", metavar="DIR", help="The index for B, if that is in another language.")
@click.option("--alignment", metavar="FILE", help="With --index-b: a file of title pairs, or langlinks.sql.gz.")
@click.option("--languages", metavar="A,B", help="For langlinks, if the indexes do not record their languages.")
@pair_columns_option
@reading_options
@esa_options
@json_option
def command(
    a: str | None,
    b: str | None,
    explain: bool,
    k: int,
    files: bool,
    pairs: str | None,
    text_column: tuple[str, ...] | None,
    reading: dict[str, Any],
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
      esa compare cat gato --index enwiki --index-b eswiki --alignment eswiki-latest-langlinks.sql.gz
    """
    if pairs is not None:
        if a is not None or explain or files:
            raise click.UsageError("--pairs takes no texts, --files or --explain.")
        # --header is meant for the pairs. It would cost an alignment without a header its first row.
        esa = _open(reading | {"header": None}, **opening)
        _score_file(esa, pairs, reading | {"text_column": text_column}, as_json)
        return
    if a is None or b is None or a == b == "-":
        raise click.UsageError("Give two texts, only one of them from standard input, or --pairs FILE.")
    a, b = (given_text(None if files else text, text if files else None, reading["encoding"]) for text in (a, b))
    compare(_open(reading, **opening), a, b, k, explain, as_json)


def _open(
    reading: dict[str, Any], index_b: str | None, alignment: str | None, languages: str | None, **opening: Any
) -> "ESA | CrossLingualESA":
    if index_b is None and alignment is None and languages is None:
        return open_esa(**opening)
    if index_b is None or alignment is None:
        raise click.UsageError("Comparing across languages takes both --index-b and --alignment.")
    from esa_search.tasks.cross_lingual.esa import CrossLingualESA

    other: dict[str, Any] = opening | {"index": index_b}
    codes: Any = languages and tuple(languages.lower().replace(",", " ").split())
    return CrossLingualESA(open_esa(**opening), open_esa(**other), alignment, languages=codes, **reading)


def compare(esa: "ESA | CrossLingualESA", a: str, b: str, k: int, explain: bool, as_json: bool = False) -> None:
    explanation = esa.explain(a, b, k)
    check_pair_languages([(a, b)], _languages(esa))
    name_unknown([*explanation.unknown_a, *explanation.unknown_b])
    if as_json:
        result = explanation.to_dict()
        print_json(result if explain else {key: result[key] for key in ("score", "unknown_a", "unknown_b")})
    elif explain:
        _print_explanation(explanation)
    else:
        click.echo(f"{explanation.score:.4f}")


def _print_explanation(explanation: Explanation) -> None:
    lines = [(c.contribution, c.title, c.key, ", ".join(c.words_a), ", ".join(c.words_b)) for c in explanation.concepts]
    lines += [(part, name, "", "", "") for name, part in explanation.remainder()]
    lines.append((explanation.score, "= relatedness", "", "", ""))
    print_table(
        ("Adds", "Concept", "Key", "From A", "From B"), [(f"{part:.4f}", *rest) for part, *rest in lines], {"Adds"}
    )


def _score_file(esa: "ESA | CrossLingualESA", path: str, reading: dict[str, Any], as_json: bool) -> None:
    from esa_search.files import read_pairs

    chunks = _scored(esa, filter(None, read_pairs(path, **reading)))
    if as_json:
        write_json_array(
            [{"a": a, "b": b, "score": score} for a, b, score in zip(*chunk, strict=True)] for chunk in chunks
        )
    else:
        write_tsv(("a", "b", "score"), chunks)


def _scored(esa: "ESA | CrossLingualESA", chunks: Iterable[list[tuple[str, str]]]) -> Iterator[list[list[Any]]]:
    """Columns of first texts, second texts and scores. At the end, it names unknown words behind scores of 0."""
    zero_count, zero_pairs = 0, list[tuple[str, str]]()
    for position, pairs in enumerate(chunks):
        if position == 0:
            check_pair_languages(pairs, _languages(esa))
        scores = esa.relatedness_pairs(pairs)
        yield [[a for a, _ in pairs], [b for _, b in pairs], scores.tolist()]
        zeros = np.flatnonzero(scores == 0)
        zero_count += len(zeros)
        zero_pairs += [pairs[number] for number in zeros[: _ZERO_PAIRS_EXAMINED - len(zero_pairs)]]
    if unknown := [word for pair in zero_pairs for words in _unknown_words(esa, *pair) for word in words]:
        notice(f"Pairs that score 0: {zero_count:,}. The first {len(zero_pairs)} were read for unknown words.")
        name_unknown(unknown)


def _languages(esa: "ESA | CrossLingualESA") -> tuple[str | None, str | None]:
    return (esa.language, esa.language) if isinstance(esa, ESA) else esa.languages


def _unknown_words(esa: "ESA | CrossLingualESA", a: str, b: str) -> tuple[list[str], list[str]]:
    return (esa.unknown_words(a), esa.unknown_words(b)) if isinstance(esa, ESA) else esa.unknown_words(a, b)
