"""Recognises tables. `table_files.py` reads them."""

import csv
import io
import re

from esa_indexer.io.json_files import JSON_START, JSON_SUFFIXES
from esa_indexer.io.names import find_column
from esa_indexer.io.parquet import PARQUET_MAGIC
from esa_indexer.io.table import DELIMITERS, HEADER_ROWS
from esa_indexer.io.text import encoding_of
from esa_indexer.sources.documents.layout import ID_NAMES, TITLE_NAMES, named_text_columns, text_columns
from esa_indexer.sources.formats import FileHead, Format
from esa_indexer.sources.source import ReadOptions


def has_header(head: FileHead, options: ReadOptions) -> bool:
    """Whether the first line, or an early line with tabs, names the columns that documents need."""
    first, *others = head.data.decode(encoding_of(head.data), "replace").lstrip().splitlines()[:HEADER_ROWS] or [""]
    rows = [re.split(r"[\t,;|]", first), *(line.split("\t") for line in others)]
    return any(_is_header(cells, options) for cells in rows if len(cells) > 1)


def _is_header(cells: list[str], options: ReadOptions) -> bool:
    named = [*named_text_columns(options), *filter(None, [options.title_column, options.group_by])]
    if named:
        numbers = [str(number) for number in range(1, len(cells) + 1)]
        return all(find_column(cells + numbers, [name]) for name in named)
    return bool(text_columns(cells) and find_column(cells, TITLE_NAMES + ID_NAMES))


def _is_unicode_text(head: FileHead) -> bool:
    """Excel's "Unicode Text" is a .txt file in UTF-16, with the same number of tabs in every row."""
    if b"\t\0" not in head.data or head.suffix != ".txt":
        return False
    lines = io.StringIO(head.data.decode("utf-16", "replace"), newline=None)
    rows = [row for row in csv.reader(lines, delimiter="\t") if row]
    whole = rows[: max(2, len(rows) - 1)]  # The head may end within a row.
    is_regular = len(whole) > 1 and all(len(row) == len(rows[0]) > 1 for row in whole)
    return is_regular and any(row[0] for row in whole)  # Indented paragraphs are regular too.


def _is_table(head: FileHead) -> bool:
    return head.data.startswith(PARQUET_MAGIC) or bool(JSON_START.match(head.ascii)) or _is_unicode_text(head)


TABLE = Format(
    name="CSV, TSV, JSON, JSON Lines, Parquet",
    suffixes=(*DELIMITERS, *JSON_SUFFIXES, ".parquet"),
    signature=_is_table,
)
