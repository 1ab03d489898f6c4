"""Recognises tables. `table_files.py` reads them."""

import csv
import io

from esa_indexer.base.errors import SourceError
from esa_indexer.io.header import Match, named_row
from esa_indexer.io.json_files import JSON_START
from esa_indexer.io.parquet import PARQUET_MAGIC
from esa_indexer.io.table import TABLE_SUFFIXES, open_table
from esa_indexer.sources.documents.layout import expected_columns
from esa_indexer.sources.formats import FileHead, Format
from esa_indexer.sources.source import ReadOptions


def has_header(head: FileHead, options: ReadOptions) -> bool:
    """Whether the options say that a file is a table, or its first line or an early line with tabs is a header."""
    expected = expected_columns(options)
    if options.delimiter is not None:
        return True
    try:
        with open_table(head.path, options, expected) as table:
            rows, has_tabs = table.head, table.delimiter == "\t"
    except SourceError:
        return False
    position, match = named_row(rows, expected) or (0, Match.NONE)
    is_named = match >= Match.STRONG or expected.numbered
    return bool(rows) and is_named and len(rows[position].cells) > 1 and (position == 0 or has_tabs)


def is_unicode_text(head: FileHead) -> bool:
    """Excel's "Unicode Text" is a .txt file in UTF-16, with the same number of tabs in every row."""
    if b"\t\0" not in head.data or head.suffix != ".txt":
        return False
    lines = io.StringIO(head.data.decode("utf-16", "replace"), newline=None)
    rows = [row for row in csv.reader(lines, delimiter="\t") if row]
    whole = rows[: max(2, len(rows) - 1)]  # The head may end within a row.
    is_regular = len(whole) > 1 and all(len(row) == len(rows[0]) > 1 for row in whole)
    return is_regular and any(row[0] for row in whole)  # Indented paragraphs are regular too.


def _is_table(head: FileHead) -> bool:
    return head.data.startswith(PARQUET_MAGIC) or bool(JSON_START.match(head.ascii)) or is_unicode_text(head)


TABLE = Format(
    name="CSV, TSV, JSON, JSON Lines, Parquet, Excel",
    suffixes=TABLE_SUFFIXES,
    signature=_is_table,
)
