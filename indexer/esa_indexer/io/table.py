"""Any tabular file as numbered rows of text."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.cells import as_text, shorten
from esa_indexer.io.compression import suffix_of
from esa_indexer.io.delimited import BLOCK_CHARACTERS, read_delimited
from esa_indexer.io.file_options import AUTOMATIC, FileOptions
from esa_indexer.io.header import ColumnError, ExpectedColumns, Header, find_header
from esa_indexer.io.json_files import JSON_SUFFIXES, holds_json, read_json
from esa_indexer.io.names import find_column, list_columns
from esa_indexer.io.parquet import read_parquet
from esa_indexer.io.row_slice import RowSlice
from esa_indexer.io.rows import BlankRow, Block, Row, to_blocks
from esa_indexer.io.text import TextFile, open_text
from esa_indexer.io.workbooks import WORKBOOK_SUFFIXES, Sheet, is_workbook, open_sheets

DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
TABLE_SUFFIXES = (*DELIMITERS, *JSON_SUFFIXES, *WORKBOOK_SUFFIXES, ".parquet")
HEAD_ROWS = 100
ANY_COLUMNS = ExpectedColumns()
logger = logging.getLogger(__name__)


class Table:
    """Iterating over it gives each `Row` that is not blank, the header included. It can be read once."""

    def __init__(self, label: str, unit: str, parts: Iterator[Block | BlankRow], delimiter: str | None = None) -> None:
        self.label = label
        self.place = f"{label}, {unit}"
        """Goes before a row's number in a message."""
        self.delimiter = delimiter
        self.is_records = unit == "record"
        """Its format names the columns, if they have names, so no row is a header."""
        self.head: list[Row] = []
        """The first rows that are not blank."""
        self.last_blank = 0
        """Once all is read, the ordinal of the last row if that has only empty cells."""
        seen, blocks = [], self._noting_blanks(parts)
        for block in blocks:
            seen.append(block)
            self.head += islice(block.rows(), HEAD_ROWS - len(self.head))
            if len(self.head) == HEAD_ROWS:
                break
        self._blocks = chain(seen, blocks)

    def _noting_blanks(self, parts: Iterator[Block | BlankRow]) -> Iterator[Block]:
        for part in parts:
            if isinstance(part, Block):
                yield part
            else:
                self.last_blank = part.ordinal

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(block.rows() for block in self._blocks)

    def find_header(self, expected: ExpectedColumns, said: bool | None) -> Header:
        if self.is_records and said is None and all(len(row.cells) == 1 for row in self.head):
            said = False  # a list of strings
        return find_header(self.head, expected, said, self.place)

    def read_header(self, expected: ExpectedColumns, said: bool | None) -> Header:
        """`find_header`, with a warning that counts the rows above the table."""
        header = self.find_header(expected, said)
        if header.above:
            first = shorten(next(filter(None, header.above[0].cells)))
            logger.warning("%s: rows above the table, not read: %d, from %s.", self.label, len(header.above), first)
        return header

    def head_below(self, header: Header) -> list[Row]:
        """The first rows of data."""
        return [row for row in self.head if row.number >= header.start]

    def rows_below(self, header: Header) -> Iterator[Row]:
        """All rows of data. The header may recur among them, as where exports were joined, and is left out."""
        rows = chain.from_iterable(block.rows() for block in self.blocks(header.start, len(header.names)))
        return (row for row in rows if not header.row or row.cells != header.row.cells)

    def position(self, header: Header, name: str, keyword: str) -> int:
        """Find a column by name. `keyword` is the option that chooses it."""
        found = find_column(header.names, [name])
        if found is None:
            raise ColumnError(
                f"{self.label} has no column {name!r} among {list_columns(header.names)}. "
                f"Choose with `{keyword}`, by name or, if there is no header, by number."
            )
        if header.names.count(found) > 1:
            raise SourceError(f"{self.label} has two columns named {found!r}. Rename one, or give numbers.")
        return header.names.index(found)

    def blocks(self, start: int, width: int) -> Iterator[Block]:
        """The rows from line `start` on. One with more than `width` cells has lost its quotes."""
        for block in self._blocks:
            if block.numbers[-1] < start:
                continue
            if block.numbers[0] < start:
                block = block.where([number >= start for number in block.numbers])
            if any(map(any, block.columns[width:])):
                number, cells = next(row for row in block.rows() if any(row.cells[width:]))
                advice = f"Put a cell that holds {self.delimiter!r} in double quotes, or set `delimiter`."
                raise SourceError(
                    f"{self.place} {number} has {len(cells)} cells where {width} are expected. "
                    f"{advice if self.delimiter else 'Mend or remove it.'}"
                )
            yield block


@contextmanager
def open_table(
    path: Path, options: FileOptions = AUTOMATIC, expected: ExpectedColumns = ANY_COLUMNS
) -> Iterator[Table]:
    """Open CSV, TSV, JSON, JSON Lines, Parquet or a workbook's sheet, or standard input for "-"."""
    if path.suffix.lower() == ".parquet":
        yield Table(str(path), "record", _record_blocks(read_parquet(path, BLOCK_CHARACTERS)))
    elif is_workbook(path):
        with open_sheets(path, options.sheet) as sheets:
            yield sheet_table(_only_sheet(path, sheets))
    else:
        with open_text(path, options.encoding) as file:
            yield text_table(file, options, expected)


def text_table(file: TextFile, options: FileOptions, expected: ExpectedColumns) -> Table:
    if holds_json(file, options):
        return Table(file.label, "record", _record_blocks(read_json(file, BLOCK_CHARACTERS)))
    usual_delimiter = DELIMITERS.get(suffix_of(file.path))
    delimiter, blocks = read_delimited(file, options.delimiter, usual_delimiter, expected)
    return Table(file.label, "line", blocks, delimiter)


def sheet_table(sheet: Sheet) -> Table:
    return Table(sheet.label, "row", sheet.blocks)


def has_table_suffix(path: Path) -> bool:
    return suffix_of(path) in TABLE_SUFFIXES


def _only_sheet(path: Path, sheets: Iterable[Sheet]) -> Sheet:
    first, *others = sheets
    if others:
        names = list_columns([sheet.name for sheet in (first, *others)])
        raise SourceError(f"{path} has several sheets with data: {names}. Choose with `sheet`.")
    return first


def _record_blocks(slices: Iterable[RowSlice]) -> Iterator[Block | BlankRow]:
    names: list[str] = []
    for rows in slices:
        records = list(rows)
        if not names:
            names = list({name: None for _, row in records if isinstance(row, dict) for name in row})
            yield from to_blocks([0], [list(map(str, names))])
        cells = [_cells(row, names, f"{rows.place} {number}") for number, row in records]
        yield from to_blocks([number for number, _ in records], cells)


def _cells(record: object, names: Sequence[str], place: str) -> list[str]:
    if not isinstance(record, dict):
        return list(map(as_text, record if isinstance(record, list) else [record]))
    if record and record.keys().isdisjoint(names):
        raise SourceError(f"{place} has other fields than the records before it: {shorten(str(record))}.")
    return [as_text(record.get(name)) for name in names]
