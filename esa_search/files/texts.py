"""Files that hold one text, or many."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io import table as tables
from esa_indexer.io.file_options import FileOptions
from esa_indexer.io.header import ColumnError, Header, named_row
from esa_indexer.io.json_files import holds_json
from esa_indexer.io.names import list_columns
from esa_indexer.io.rows import Block
from esa_indexer.io.table import Table, has_table_suffix, text_table
from esa_indexer.io.text import TextFile, open_text
from esa_indexer.sources.documents.layout import TextColumns, text_columns
from esa_indexer.sources.documents.text_files import read_document

CHUNK_CHARACTERS = 1 << 20


def read_text(path: str | os.PathLike[str], *, encoding: str | None = None) -> str:
    """All of a file, or of standard input for "-". Markdown, HTML, PDF, Word and e-mail files give their words."""
    return read_document(Path(path), FileOptions(encoding=encoding).encoding)


def read_texts(
    path: str | os.PathLike[str],
    column: str | None = None,
    *,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Iterator[list[str]]:
    """Stream a file's texts in chunks: its lines that are not blank, or a table's column, row for row."""
    path, expected = Path(path), TextColumns(column)
    options = FileOptions(delimiter=delimiter, header=header, encoding=encoding, sheet=sheet)
    if column is not None or delimiter is not None or header or has_table_suffix(path):
        with tables.open_table(path, options, expected) as table:
            yield from _column_chunks(table, column, header)
        return
    with open_text(path, encoding) as file:
        if holds_json(file, options):
            yield from _column_chunks(text_table(file, options, expected), None, header)
        else:
            yield from _line_chunks(file)


def open_table(
    path: str | os.PathLike[str], *, delimiter: str | None = None, encoding: str | None = None, sheet: str | None = None
) -> AbstractContextManager[Table]:
    """Open any table, to iterate over its numbered rows of strings. A header is a row like the others."""
    return tables.open_table(Path(path), FileOptions(delimiter=delimiter, encoding=encoding, sheet=sheet))


def has_column(path: Path, column: str, options: FileOptions) -> bool:
    """Whether a file's header has that name or, for a number, whether all its rows have several cells."""
    try:
        with tables.open_table(path, options, TextColumns(column)) as table:
            if column.isdecimal():
                return all(row.cells[1:] for row in table.head)
            return named_row(table.head, TextColumns(column)) is not None
    except SourceError:
        return False


def read_lines(path: Path, encoding: str | None) -> Iterator[list[str]]:
    with open_text(path, encoding) as file:
        yield from _line_chunks(file)


def read_data_header(table: Table, expected: TextColumns, has_header: bool | None) -> Header:
    """The header of a table that must have rows of data."""
    if not table.head:
        raise SourceError(f"{table.label} is empty. Save it again.")
    header = table.read_header(expected, has_header)
    if not table.head_below(header):
        raise SourceError(f"{table.label} has a header but no rows. If that is a row of data, use `header=False`.")
    return header


def text_positions(table: Table, header: Header, name: str | None, keyword: str) -> list[int]:
    """The columns that make the text: the one named, or those with usual names, or the only one."""
    sample = [dict(zip(header.names, row.cells, strict=False)) for row in table.head_below(header)]
    names = text_columns(header.names, sample) if name is None else [str(name)]
    if names:
        return [table.position(header, one, keyword) for one in names]
    used = {column for row in table.head for column, cell in enumerate(row.cells) if cell}
    if len(used) == 1 and (header.row is None or len(header.names) == 1):
        return list(used)
    raise ColumnError(
        f"{table.label} has no obvious text column among {list_columns(header.names)}. "
        f"Choose with `{keyword}`, by name or, if there is no header, by number."
    )


def joined_texts(block: Block, positions: Sequence[int]) -> list[str]:
    return ["\n\n".join(filter(None, cells)) for cells in zip(*map(block.column, positions), strict=True)]


def _column_chunks(table: Table, name: str | None, has_header: bool | None) -> Iterator[list[str]]:
    header = read_data_header(table, TextColumns(name), has_header)
    positions = text_positions(table, header, name, "column")
    for block in table.blocks(header.start, len(header.names)):
        yield joined_texts(block, positions)


def _line_chunks(file: TextFile) -> Iterator[list[str]]:
    empty = True
    while lines := file.read_lines(CHUNK_CHARACTERS):
        if texts := list(filter(None, map(str.strip, lines.split("\n")))):
            empty = False
            yield texts
    if empty:
        raise SourceError(f"{file.label} is empty. Put a text on each line.")
