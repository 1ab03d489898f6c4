"""`esa classify`"""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from esa_search.cli.options import esa_options, json_option
from esa_search.cli.output import name_unknown, notice, print_table, spreadsheet_cells
from esa_search.esa import ESA

if TYPE_CHECKING:
    from esa_search.tasks.classification.result import Classification

Chunk = tuple[list[str], list["Classification"]]
_SHOWN_CHARACTERS = 60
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
@click.option("--file", metavar="FILE", help="A text on each line, or a table. [default: standard input]")
@click.option("--text-column", metavar="NAME", help="The column of texts in the tables.")
@click.option("--refine", is_flag=True, help="Adapt the labels to the texts, which are then all read first.")
@click.option(
    "-k", default=3, type=click.IntRange(min=0), show_default=True, help="How many deciding concepts; 0 is faster."
)
@esa_options
@json_option
def command(
    texts: tuple[str, ...],
    label: tuple[str, ...],
    names: str | None,
    labels_file: Path | None,
    examples: str | None,
    label_column: str,
    file: str | None,
    text_column: str | None,
    refine: bool,
    k: int,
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
    from esa_search.tasks.classification.by_labels import label_scorer
    from esa_search.tasks.classification.result import classifications

    if [bool(label) or names is not None, labels_file is not None, examples is not None].count(True) != 1:
        raise click.UsageError("Give the labels in one way: --label or --labels, --labels-file, or --examples.")
    if refine and examples is not None:
        raise click.UsageError("--refine adapts labels that have no examples. Leave it out with --examples.")
    typed = texts not in ((), ("-",))
    if typed and file is not None:
        raise click.UsageError("Give texts or --file, not both.")
    given: Iterable[str] = texts if typed else _read(file, text_column)
    if examples is None:
        labels = _labels(label, names, labels_file)
        esa, unlabelled = ESA(**opening), list(given) if refine else []
        scorer, classes = label_scorer(esa.interpreter, labels, unlabelled, esa.jobs), list(labels)
        given = unlabelled or given
    else:
        from esa_search.files.labels import read_examples
        from esa_search.tasks.classification.by_examples import ESAClassifier

        esa = ESA(**opening)
        classifier = ESAClassifier(esa).fit(*read_examples(examples, text_column, label_column))
        scorer, classes = classifier.scorer(), classifier.classes_.tolist()
    given, echoed = tee(given)
    results = classifications(scorer, classes, given, k, explain_now=True)
    chunks = _noting_unlabelled(esa, ((list(islice(echoed, len(chunk))), chunk) for chunk in results))
    (_print_json if as_json else _print_aligned if typed else _print_rows)(chunks)


def _labels(described: tuple[str, ...], names: str | None, file: Path | None) -> dict[str, str]:
    from esa_search.files.labels import read_labels, split_label
    from esa_search.tasks.classification.labels import checked

    if file is not None:
        return read_labels(file)
    if names is not None and ":" in names:
        raise click.UsageError('--labels takes names alone. Describe a label with -l "NAME: DESCRIPTION".')
    return checked(map(split_label, [*described, *([] if names is None else names.split(","))]))


def _read(file: str | None, column: str | None) -> Iterator[str]:
    from esa_search.files import read_texts

    if file is None and sys.stdin.isatty():
        raise click.UsageError("Give texts, or --file, or pipe texts in.")
    return chain.from_iterable(read_texts(file or "-", column))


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


def _titles(result: "Classification") -> str:
    return "; ".join([concept.title for concept in result.concepts])


def _print_aligned(chunks: Iterable[Chunk]) -> None:
    rows = [
        (result.label or "(none)", f"{result.score:.4f}", _titles(result), _shortened(text))
        for chunk in chunks
        for text, result in zip(*chunk, strict=True)
    ]
    print_table(("Label", "Score", "Concepts", "Text"), rows, {"Score"})


def _shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 3] + "..."


def _print_rows(chunks: Iterable[Chunk]) -> None:
    header = "label\tscore\tconcepts\ttext\n"
    for texts, results in chunks:
        rows = zip(
            spreadsheet_cells([result.label or "" for result in results]),
            [f"{result.score:.6f}" for result in results],
            spreadsheet_cells(list(map(_titles, results))),
            spreadsheet_cells(texts),
            strict=True,
        )
        sys.stdout.write(header + "\n".join(map("\t".join, rows)) + "\n")
        header = ""


def _print_json(chunks: Iterable[Chunk]) -> None:
    import orjson

    opening = b"[\n"
    for chunk in chunks:
        # An argument that was not valid UTF-8 holds surrogates, which orjson refuses.
        rows = [
            {"text": text.encode(errors="replace").decode()} | result.as_dict()
            for text, result in zip(*chunk, strict=True)
        ]
        click.echo(opening + b",\n".join(map(orjson.dumps, rows)), nl=False)
        opening = b",\n"
    click.echo("[]" if opening == b"[\n" else "\n]")
