"""`esa tag`"""

import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import click

from esa_indexer.analysis.detection import other_language
from esa_indexer.base.progress import progress_bar
from esa_indexer.sources.skipped import SkippedFile, list_causes
from esa_indexer.sources.source import ReadOptions
from esa_search.cli.language import name_mismatch
from esa_search.cli.opening import check_excluded, open_esa
from esa_search.cli.options import (
    column_options,
    esa_options,
    json_option,
    k_option,
    level_option,
    look_up_options,
    reading_options,
)
from esa_search.cli.output import as_dicts, notice
from esa_search.cli.streams import write_json_array, write_tsv
from esa_search.files.documents import DocumentReader, Texts
from esa_search.results.concepts import ConceptList

Tagged = tuple[list[str], list[ConceptList]]
_FIELDS = "concept", "weight", "key", "url"
_RESULTS_AT_ONCE = 100_000
_LINES_THAT_MAY_BE_TEXTS = 5


@click.command("tag")
@click.argument("paths", metavar="[FILE_OR_FOLDER]...", nargs=-1, type=click.Path(path_type=Path))
@k_option("How many concepts for each text.", default=5)
@look_up_options
@level_option
@column_options
@click.option("--lines", "as_lines", is_flag=True, help="Take each line for a text, as with standard input.")
@click.option("--wide", is_flag=True, help="One row for each text, with | between its concepts.")
@reading_options
@esa_options
@json_option
def command(
    paths: tuple[Path, ...],
    k: int,
    min_weight: float,
    exclude: tuple[str, ...],
    level: int | None,
    columns: dict[str, Any],
    as_lines: bool,
    wide: bool,
    reading: dict[str, Any],
    as_json: bool,
    **opening: Any,
) -> None:
    """Give each row of a table, or each document of a folder, its concepts.

    It writes tab-separated rows, one for each concept, with the text's id first.

    \b
    Examples:
      esa tag tickets.csv --id-column ticket --text-column body > tags.tsv
      esa tag reports/ -k 3 --min-weight 0.4 --json
      esa tag news.jsonl --stop-word AP --stop-word Reuters --wide
    """
    if not paths and sys.stdin.isatty():
        raise click.UsageError("Give a table, a document or a folder, or pipe texts in.")
    if wide and as_json:
        raise click.UsageError("Give --wide or --json, not both.")
    skipped: list[SkippedFile] = []
    reader = DocumentReader(ReadOptions(**columns, **reading), as_lines, skipped.append)
    chunks = (chunk for chunk in reader.read([path.expanduser() for path in paths] or [Path("-")]) if chunk.ids)
    first = next(chunks, Texts([], []))
    esa = open_esa(**opening)
    check_excluded(esa, exclude)
    name_mismatch("the texts", other_language(first.texts[:200], esa.language), esa.language)
    if len(paths) == 1 and first.ids == [paths[0].name] and paths[0].suffix.lower() == ".txt":
        _suggest_lines(paths[0], first.texts[0])

    def tagged() -> Iterator[Tagged]:
        step = max(_RESULTS_AT_ONCE // k, 1)
        with progress_bar("Tagging", None, " texts", not sys.stdout.isatty()) as advance:
            for ids, texts in chain([first], chunks):
                for at in range(0, len(ids), step):
                    own = texts[at : at + step]
                    yield (
                        ids[at : at + step],
                        esa.concepts_batch(own, k, min_weight=min_weight, exclude=exclude, level=level),
                    )
                    advance(len(own))

    if as_json:
        write_json_array(map(_as_objects, tagged()))
    elif wide:
        write_tsv(("id", *(f"{name}s" for name in _FIELDS)), map(_row_for_each_text, tagged()))
    else:
        write_tsv(("id", "rank", *_FIELDS), map(_row_for_each_concept, tagged()))
    if skipped:
        notice(f"Files that got no concepts: {len(skipped):,}. {list_causes(skipped)}")


def _suggest_lines(path: Path, text: str) -> None:
    if text.strip().count("\n") >= _LINES_THAT_MAY_BE_TEXTS - 1 and "\n\n" not in text.strip():
        notice(f"{path} is read as one document. If each line is a text, add --lines.")


def _as_objects(chunk: Tagged) -> list[dict[str, Any]]:
    return [{"id": id, "concepts": as_dicts(concepts)} for id, concepts in zip(*chunk, strict=True)]


def _cells(concepts: ConceptList) -> list[tuple[str, ...]]:
    return [(one.title, f"{one.weight:.3f}", one.key or "", one.url or "") for one in concepts]


def _row_for_each_concept(chunk: Tagged) -> list[Any]:
    rows = []
    for id, concepts in zip(*chunk, strict=True):
        rows += [(id, str(rank), *cells) for rank, cells in enumerate(_cells(concepts), 1)] or [
            (id, "", "", "", "", "")
        ]
    return [*zip(*rows, strict=True)]


def _row_for_each_text(chunk: Tagged) -> list[Any]:
    def joined(concepts: ConceptList) -> list[str]:
        fields = zip(*_cells(concepts), strict=True) if concepts else [()] * len(_FIELDS)
        return ["|".join(value.replace("|", "\\|") for value in values) if any(values) else "" for values in fields]

    return [chunk[0], *zip(*map(joined, chunk[1]), strict=True)]
