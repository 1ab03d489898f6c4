"""Tables of documents whose header is one of their rows: CSV, TSV and the sheets of workbooks."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from esa_indexer.io.header import ColumnError, Header
from esa_indexer.io.row_slice import RowSlice
from esa_indexer.io.table import Table, sheet_table, text_table
from esa_indexer.io.text import TextFile
from esa_indexer.io.workbooks import open_sheets
from esa_indexer.sources.documents.layout import choose_layout, expected_columns
from esa_indexer.sources.source import ReadOptions, Skipped


def csv_rows(file: TextFile, options: ReadOptions, slice_bytes: int) -> Iterator[RowSlice]:
    """The rows under the header, as dicts by column."""
    table = text_table(file, options, expected_columns(options))
    if table.head:
        yield from _slices(table, _checked_header(table, options), slice_bytes, file.advance)


def workbook_rows(path: Path, options: ReadOptions, slice_bytes: int) -> Iterator[RowSlice]:
    """The rows of every sheet. Those of a sheet that is hidden, or lacks the columns, are counted as skipped."""
    misfits: list[ColumnError] = []
    skipped: list[Skipped] = []
    has_documents = False
    with open_sheets(path, options.sheet) as sheets:
        for sheet in sheets:
            table = sheet_table(sheet)
            if sheet.is_hidden:
                skipped += [Skipped(f"on the hidden sheet {sheet.name!r}")] * sum(1 for _ in table)
            elif table.head:
                try:
                    header = _checked_header(table, options)
                except ColumnError as error:
                    misfits.append(error)
                    skipped += [Skipped(f"on the sheet {sheet.name!r}, without a text column")] * sum(1 for _ in table)
                else:
                    has_documents = True
                    yield from _slices(table, header, slice_bytes, lambda: 0)
    if misfits and not has_documents:
        raise misfits[0]
    yield RowSlice(f"{path}, row", range(len(skipped)), skipped, path.stat().st_size)


def _checked_header(table: Table, options: ReadOptions) -> Header:
    expected = expected_columns(options)
    header = table.find_header(expected, options.header)
    if len(header.names) == 1 and not expected.chosen:
        header = replace(header, names=("text",))  # The only column, whatever its name.
    layout = choose_layout(header.names, options, table.label)
    for name in filter(None, (layout.title, *layout.texts, layout.key)):
        table.position(header, name, "text_column")  # Refuses a name that stands twice.
    return header


def _slices(table: Table, header: Header, slice_bytes: int, advance: Callable[[], int]) -> Iterator[RowSlice]:
    numbers = [row.number for row in header.above]
    items: list[Any] = [Skipped("above the header")] * len(numbers)
    repeated = header.row and header.row.cells
    characters = 0
    for block in table.blocks(header.start, len(header.names)):
        numbers += block.numbers
        columns = list(map(block.column, range(len(header.names))))
        items += [
            Skipped("repeated header") if cells == repeated else dict(zip(header.names, cells, strict=True))
            for cells in zip(*columns, strict=True)
        ]
        characters += sum(sum(map(len, column)) + len(column) for column in columns)
        if characters >= slice_bytes:
            yield RowSlice(table.place, numbers, items, advance())
            numbers, items, characters = [], [], 0
    yield RowSlice(table.place, numbers, items, advance())
