"""Files that hold one text, or many."""

import os
from collections.abc import Iterator
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import plain_name
from esa_indexer.io.json_files import JSON_SUFFIXES, holds_json
from esa_indexer.io.names import find_column, list_columns
from esa_indexer.io.table import DELIMITERS, HEADER_ROWS, SPREADSHEET_SUFFIXES, Table, open_table, text_table
from esa_indexer.io.text import TextFile, open_text
from esa_indexer.sources.documents.layout import text_columns
from esa_indexer.sources.documents.text_files import read_document

CHUNK_CHARACTERS = 1 << 20
TABLE_SUFFIXES = (*DELIMITERS, *JSON_SUFFIXES, *SPREADSHEET_SUFFIXES, ".parquet")


def read_text(path: str | os.PathLike[str]) -> str:
    """All of a file, or of standard input for "-". Markdown, HTML, PDF, Word and e-mail files give their words."""
    return read_document(Path(path))


def read_texts(path: str | os.PathLike[str], column: str | None = None) -> Iterator[list[str]]:
    """Chunks of the texts in a file: its lines that are not blank, or a table's column, row for row."""
    path = Path(path)
    if column is not None or plain_name(path).suffix.lower() in TABLE_SUFFIXES:
        with open_table(path) as table:
            yield from _column_chunks(table, column)
        return
    with open_text(path) as file:
        yield from _column_chunks(text_table(file), None) if holds_json(file) else _line_chunks(file)


def read_lines(path: Path) -> Iterator[list[str]]:
    with open_text(path) as file:
        yield from _line_chunks(file)


def _line_chunks(file: TextFile) -> Iterator[list[str]]:
    empty = True
    while lines := file.readlines(CHUNK_CHARACTERS):
        if texts := list(filter(None, map(str.strip, lines))):
            empty = False
            yield texts
    if empty:
        raise SourceError(f"{file.label} is empty. Put a text on each line.")


def _column_chunks(table: Table, name: str | None) -> Iterator[list[str]]:
    start, width, columns = _find_columns(table, name)
    if start > table.head[-1].number:
        raise SourceError(f"{table.label} has a header but no rows. Save it again.")
    for block in table.blocks(start, width):
        present = [block.columns[column] for column in columns if column < len(block.columns)]
        yield ["\n\n".join(filter(None, cells)) for cells in zip(*present, strict=True)] or [""] * len(block.numbers)


def _find_columns(table: Table, name: str | None) -> tuple[int, int, list[int]]:
    """The first line of data, the width of the header, and the columns that make the text."""
    if not table.head:
        raise SourceError(f"{table.label} is empty. Save it again.")
    counted = table.counted_header([name] if name else [])
    rows = [counted] if counted else table.head[:HEADER_ROWS]
    width = max(len(row.cells) for row in rows)
    for number, cells in rows if width > 1 else rows[:1]:
        names = text_columns(cells) if name is None else list(filter(None, [find_column(cells, [name])]))
        if names:
            return number + 1, len(cells), [cells.index(found) for found in names]
    if name is None and width == 1 and table.delimiter is None:
        return 1, 1, [0]
    header = max(rows, key=lambda row: sum(map(bool, row.cells)))
    fault = "no obvious text column" if name is None else f"no column {name!r}"
    raise SourceError(
        f"{table.label} has {fault} among {list_columns(header.cells)}. "
        "Choose with --text-column, by name or, if there is no header, by number."
    )
