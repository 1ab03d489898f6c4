"""CSV and TSV files of documents."""

from collections.abc import Iterator
from typing import Any

from esa_indexer.base.errors import SourceError
from esa_indexer.io.row_slice import RowSlice
from esa_indexer.io.table import HEADER_ROWS, Row, Table, text_table
from esa_indexer.io.text import TextFile
from esa_indexer.sources.documents.layout import ColumnError, choose_layout, named_text_columns
from esa_indexer.sources.source import ReadOptions, Skipped


def csv_rows(file: TextFile, options: ReadOptions, slice_bytes: int) -> Iterator[RowSlice]:
    """The rows under the header, as dicts by column."""
    table = text_table(file)
    if not table.head:
        return
    header = find_header(table, options)
    place = f"{table.label}, line"
    numbers = [row.number for row in table.head if row.number < header.number]
    items: list[Any] = [Skipped("above the header")] * len(numbers)
    characters = 0
    for block in table.blocks(header.number + 1, len(header.cells)):
        numbers += block.numbers
        padding = ("",) * (len(header.cells) - len(block.columns))
        for _, cells in block.rows():
            repeated = cells == header.cells
            items.append(
                Skipped("repeated header") if repeated else dict(zip(header.cells, cells + padding, strict=False))
            )
        characters += sum(sum(map(len, column)) for column in block.columns)
        if characters >= slice_bytes:
            yield RowSlice(place, numbers, items, file.advance())
            numbers, items, characters = [], [], 0
    yield RowSlice(place, numbers, items, file.advance())


def find_header(table: Table, options: ReadOptions) -> Row:
    """The first row that names the columns needed, or a row of numbers if the options count columns."""
    counted = table.counted_header(named_text_columns(options))
    rows = [counted] if counted else table.head[:HEADER_ROWS]
    for row in rows:
        try:
            layout = choose_layout(row.cells, options, table.label)
        except ColumnError:
            continue
        for name in (layout.title, *layout.texts):
            if row.cells.count(name) > 1:
                raise SourceError(f"{table.place(row.number)} has two columns named {name!r}. Rename one.")
        return row
    widest = max(rows, key=lambda row: sum(map(bool, row.cells)))
    choose_layout(widest.cells, options, table.label)  # Raises, and lists the likeliest header.
    return widest
