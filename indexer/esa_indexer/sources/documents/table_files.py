"""Files with a document in each row: JSON Lines, JSON, CSV, TSV, Parquet and workbooks."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from esa_indexer.io.compression import read_head, suffix_of
from esa_indexer.io.json_files import holds_json, read_json
from esa_indexer.io.names import name_key
from esa_indexer.io.parquet import PARQUET_MAGIC, read_parquet
from esa_indexer.io.row_slice import RowSlice
from esa_indexer.io.text import open_text
from esa_indexer.io.workbooks import is_workbook
from esa_indexer.sources.documents.csv_files import csv_rows, workbook_rows
from esa_indexer.sources.documents.layout import (
    SUMMARY_NAMES,
    TEXT_NAMES,
    WIKI_COLUMNS,
    choose_layout,
    maps_titles_to_texts,
    may_hold_codes,
    named_text_columns,
)
from esa_indexer.sources.documents.records import layout_of, parse_rows, row_batches
from esa_indexer.sources.source import BATCH_BYTES, Batch, ReadOptions, Skipped

PREVIEW_BYTES = 64 << 10
WIKI_URL = re.compile(
    r"https?://([a-z-]+)\.wik(?:ipedia|ibooks|inews|iquote|isource|iversity|ivoyage|tionary)\.org/wiki[/?]"
)


@dataclass(frozen=True)
class Preview:
    """What a table's first rows show."""

    empty: bool
    wiki: str | None = None
    """The wiki that it was extracted from, by its host's first label, such as "de" or "simple"."""


def table_batches(path: Path, options: ReadOptions) -> Iterator[Batch]:
    return row_batches(_rows(path, options, BATCH_BYTES), options, str(path))


def preview(path: Path, options: ReadOptions) -> Preview:
    """Read the first rows, so that a table without the columns needed fails before the build starts."""
    with closing(_rows(path, options, PREVIEW_BYTES)) as slices:
        for rows in slices:
            values = [row for _, row in rows if not isinstance(row, Skipped)]
            if values:
                parse_rows(rows, layout_of(rows, options, str(path)), options)
                wikis = set(map(_wiki_of, values))
                return Preview(False, wikis.pop() if len(wikis) == 1 and not options.group_by else None)
    return Preview(True)


def _wiki_of(row: object) -> str | None:
    """wikiextractor and Hugging Face write the same columns; one's own notes on articles have others."""
    if not isinstance(row, dict) or row.keys() - {"revid"} != WIKI_COLUMNS:
        return None
    match = WIKI_URL.match(str(row["url"]))
    return match[1] if match else None


def _rows(path: Path, options: ReadOptions, slice_bytes: int) -> Generator[RowSlice, None, None]:
    if is_workbook(path):
        yield from workbook_rows(path, options, slice_bytes)
        return
    if _is_parquet(path):
        yield from read_parquet(path, slice_bytes, partial(_needed_columns, options, str(path)))
        return
    with open_text(path, options.encoding) as file:
        if not holds_json(file, options):
            yield from csv_rows(file, options, slice_bytes)
        elif suffix_of(path) == ".json":
            yield from (_spread(rows, options) for rows in read_json(file, slice_bytes))
        else:
            yield from read_json(file, slice_bytes)


def _spread(rows: RowSlice, options: ReadOptions) -> RowSlice:
    """An object of titles and their texts becomes a row for each."""
    value = rows.items[0]
    if len(rows.items) > 1 or not maps_titles_to_texts(value, options):
        return rows
    if not all(isinstance(text, str) for text in value.values()):
        return rows
    return RowSlice(rows.place, range(1, len(value) + 1), list(value.items()), rows.size)


def _is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet" or read_head(path).startswith(PARQUET_MAGIC + b"\x15")


def _needed_columns(options: ReadOptions, label: str, columns: list[str]) -> list[str]:
    """Columns such as embeddings and images are left on disk, unless all are kept."""
    layout = choose_layout(columns, options, label)
    if layout.kept is None:
        return columns
    may_move = not named_text_columns(options) and any(map(may_hold_codes, layout.texts))
    usual = [name for name in columns if name_key(name) in (*TEXT_NAMES, *SUMMARY_NAMES)] if may_move else []
    roles = layout.title, layout.url, layout.links, layout.categories, layout.key, layout.aliases
    return [*roles, *layout.texts, *usual, *layout.kept, *WIKI_COLUMNS]
