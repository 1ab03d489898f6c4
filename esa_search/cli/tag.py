"""`esa tag`"""

import sys
from collections.abc import Iterator
from typing import Any

import click

from esa_indexer.base.progress import progress_bar
from esa_search.cli.documents import GivenDocuments, document_options
from esa_search.cli.opening import check_excluded
from esa_search.cli.options import (
    esa_options,
    json_option,
    k_option,
    level_option,
    look_up_options,
)
from esa_search.cli.output import as_dicts
from esa_search.cli.streams import write_json_array, write_tsv
from esa_search.results.concepts import ConceptList

Tagged = tuple[list[str], list[ConceptList]]
_FIELDS = "concept", "weight", "key", "url"
_RESULTS_AT_ONCE = 100_000


@click.command("tag")
@k_option("How many concepts for each text.", default=5)
@look_up_options
@level_option
@click.option("--wide", is_flag=True, help="One row for each text, with | between its concepts.")
@document_options
@esa_options
@json_option
def command(
    k: int, min_weight: float, exclude: tuple[str, ...], level: int | None, wide: bool, as_json: bool, **options: Any
) -> None:
    """Give each row of a table, or each document of a folder, its concepts.

    It writes tab-separated rows, one for each concept, with the text's id first.

    \b
    Examples:
      esa tag tickets.csv --id-column ticket --text-column body > tags.tsv
      esa tag reports/ -k 3 --min-weight 0.4 --json
      esa tag news.jsonl --stop-word AP --stop-word Reuters --wide
    """
    if wide and as_json:
        raise click.UsageError("Give --wide or --json, not both.")
    given = GivenDocuments(**options)
    check_excluded(esa := given.esa, exclude)

    def tagged() -> Iterator[Tagged]:
        step = max(_RESULTS_AT_ONCE // k, 1)
        with progress_bar("Tagging", None, " texts", not sys.stdout.isatty()) as advance:
            for ids, texts in given.chunks:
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
    given.name_skipped("Files that got no concepts")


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
