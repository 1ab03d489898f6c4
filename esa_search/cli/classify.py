"""`esa classify`"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any

import click

from esa_indexer.base.errors import SourceError
from esa_indexer.io.file_options import FileOptions
from esa_indexer.io.table import has_table_suffix
from esa_search.cli.language import checking_language
from esa_search.cli.opening import open_esa
from esa_search.cli.options import esa_options, json_option, k_option, reading_options
from esa_search.cli.output import joined_titles, name_unknown, notice, print_table, shortened
from esa_search.cli.streams import write_json_array, write_tsv
from esa_search.esa import ESA
from esa_search.files import read_texts
from esa_search.files.labels import is_label_table, read_examples, read_labels, split_label
from esa_search.files.texts import has_column
from esa_search.results.classification import Classification
from esa_search.tasks.classification.by_examples import ESAClassifier
from esa_search.tasks.classification.by_labels import label_scorer
from esa_search.tasks.classification.labels import checked

Chunk = tuple[list[str], list[Classification]]
_UNLABELLED_EXAMINED = 100


@click.command("classify")
@click.argument("texts", nargs=-1)
@click.option("-l", "--label", multiple=True, metavar="NAME[:DESCRIPTION]", help="A label. Repeat it for each.")
@click.option("--labels", "names", metavar="A,B,C", help="Labels that need no description.")
@click.option(
    "--labels-file", type=Path, metavar="FILE", help="A label on each line, a table of them, or a JSON object."
)
@click.option("--examples", metavar="FILE", help="Learn the labels from a table with columns text and label.")
@click.option("--label-column", default="label", metavar="NAME", help="The examples' column of labels.")
@click.option(
    "--labels-header/--no-labels-header", default=None,
    help="Whether the labels or examples have a header. --header is for the texts, if they are a table.",
)  # fmt: skip
@click.option("--file", metavar="FILE", help="A text on each line, or a table. [default: standard input]")
@click.option("--text-column", metavar="NAME", help="The column of texts in the tables.")
@click.option("--refine", is_flag=True, help="Adapt the labels to the texts, which are then all read first.")
@k_option("How many deciding concepts; 0 is faster.", default=3, least=0)
@reading_options
@esa_options
@json_option
def command(
    texts: tuple[str, ...],
    label: tuple[str, ...],
    names: str | None,
    labels_file: Path | None,
    examples: str | None,
    label_column: str,
    labels_header: bool | None,
    file: str | None,
    text_column: str | None,
    refine: bool,
    k: int,
    reading: dict[str, Any],
    as_json: bool,
    **opening: Any,
) -> None:
    """Give each text a label, with the concepts that decided it.

    Texts from a file or standard input give tab-separated rows, in their order.

    \b
    Examples:
      esa classify "The striker scored twice" --labels sport,finance,medicine
      esa classify --file news.txt -l "Sport: game, team" -l "Business: company, market" --refine
      esa classify --file mail.csv --text-column body --labels-file labels.txt > labelled.tsv
      esa classify --file new.txt --examples labelled.csv --json
    """
    if [bool(label) or names is not None, labels_file is not None, examples is not None].count(True) != 1:
        raise click.UsageError("Give the labels in one way: --label or --labels, --labels-file, or --examples.")
    if refine and examples is not None:
        raise click.UsageError("--refine adapts labels that have no examples. Leave it out with --examples.")
    typed = texts not in ((), ("-",))
    if typed and file is not None:
        raise click.UsageError("Give texts or --file, not both.")
    options = FileOptions(**reading)
    has_label_table = examples is not None or (labels_file is not None and is_label_table(labels_file, options))
    if has_label_table and (typed or not _is_table(file, text_column, options, examples is not None)):
        # The options are meant for that table, and the texts stay lines.
        header_keyword, column, reading = "header", None, {"encoding": options.encoding}
    else:
        header_keyword, column, options = "labels_header", text_column, replace(options, header=None)
    if labels_header is not None:
        options = replace(options, header=labels_header)
    given: Iterable[str] = texts if typed else _read(file, column, reading)
    if examples is None:
        with _advising(header_keyword):
            labels = _labels(label, names, labels_file, options)
        esa, unlabelled = open_esa(**opening), list(given) if refine else []
        scorer = label_scorer(esa.interpreter, labels, unlabelled, esa.jobs)
        given = unlabelled or given
    else:
        with _advising(header_keyword):
            labelled = read_examples(examples, text_column, label_column, options)
        esa = open_esa(**opening)
        scorer = ESAClassifier(esa).fit(*labelled).scorer()
    given, echoed = tee(checking_language(given, esa.language))
    results = scorer.classify(given, k, explain_now=True)
    chunks = _noting_unlabelled(esa, ((list(islice(echoed, len(chunk))), chunk) for chunk in results))
    if as_json:
        write_json_array(map(_as_objects, chunks))
    elif typed:
        _print_aligned(chunks)
    else:
        write_tsv(("label", "score", "concepts", "text"), map(_as_columns, chunks))


def _is_table(file: str | None, column: str | None, options: FileOptions, has_examples: bool) -> bool:
    """Whether the texts are a table. Beside a .txt file that lacks it, `column` is the examples' alone."""
    path = Path(file or "-")
    if column is None or not has_examples or path.suffix.lower() != ".txt" or not path.is_file():
        return column is not None or has_table_suffix(path)
    return has_column(path, column, options)


@contextmanager
def _advising(header_keyword: str) -> Iterator[None]:
    """Advice to give --header would, beside a table of texts, act on the wrong file."""
    try:
        yield
    except SourceError as error:
        raise SourceError(str(error).replace("`header=", f"`{header_keyword}=")) from error


def _labels(described: tuple[str, ...], names: str | None, file: Path | None, options: FileOptions) -> dict[str, str]:
    if file is not None:
        return read_labels(file, options)
    if names is not None and ":" in names:
        raise click.UsageError('--labels takes names alone. Describe a label with -l "NAME: DESCRIPTION".')
    return checked(map(split_label, [*described, *([] if names is None else names.split(","))]))


def _read(file: str | None, column: str | None, reading: dict[str, Any]) -> Iterator[str]:
    if file is None and sys.stdin.isatty():
        raise click.UsageError("Give texts, or --file, or pipe texts in.")
    return chain.from_iterable(read_texts(file or "-", column, **reading))


def _noting_unlabelled(esa: ESA, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    count, examined = 0, list[str]()
    for texts, results in chunks:
        unlabelled = [text for text, result in zip(texts, results, strict=True) if result.label is None]
        count += len(unlabelled)
        examined += unlabelled[: _UNLABELLED_EXAMINED - len(examined)]
        yield texts, results
    if count:
        notice(f"Texts that share no concept with any label, and so have none: {count:,}.")
        name_unknown([word for text in examined for word in esa.unknown_words(text)])


def _print_aligned(chunks: Iterable[Chunk]) -> None:
    rows = [
        (result.label or "(none)", f"{result.score:.4f}", joined_titles(result.concepts), shortened(text))
        for chunk in chunks
        for text, result in zip(*chunk, strict=True)
    ]
    print_table(("Label", "Score", "Concepts", "Text"), rows, {"Score"})


def _as_columns(chunk: Chunk) -> list[list[Any]]:
    texts, results = chunk
    titles = [joined_titles(result.concepts) for result in results]
    return [[result.label or "" for result in results], [result.score for result in results], titles, texts]


def _as_objects(chunk: Chunk) -> list[dict[str, Any]]:
    # An argument that was not valid UTF-8 holds surrogates, which JSON cannot.
    return [{"text": text.encode(errors="replace").decode()} | one.as_dict() for text, one in zip(*chunk, strict=True)]
