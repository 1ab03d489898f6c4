"""Any tabular file as numbered rows of text. What is header and what is data is for the caller to say."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from esa_indexer.base.errors import SourceError
from esa_indexer.io.cells import as_text, shorten
from esa_indexer.io.compression import plain_name
from esa_indexer.io.delimited import BLOCK_CHARACTERS, Block, read_delimited, to_blocks
from esa_indexer.io.json_files import holds_json, read_json
from esa_indexer.io.parquet import read_parquet
from esa_indexer.io.row_slice import RowSlice
from esa_indexer.io.text import TextFile, open_text

DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
SPREADSHEET_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
HEAD_ROWS = 100
HEADER_ROWS = 20
"""A header is looked for in this many rows that are not blank."""


class Row(NamedTuple):
    number: int
    """The line on which it starts; 0 for the column names of JSON or Parquet."""
    cells: tuple[str, ...]


class Table:
    def __init__(self, label: str, blocks: Iterator[Block], delimiter: str | None = None) -> None:
        self.label = label
        self.delimiter = delimiter
        self.head: list[Row] = []
        """The first rows that are not blank."""
        seen = []
        for block in blocks:
            seen.append(block)
            self.head += map(Row._make, islice(block.rows(), HEAD_ROWS - len(self.head)))
            if len(self.head) == HEAD_ROWS:
                break
        self._blocks = chain(seen, blocks)

    def place(self, number: int) -> str:
        return f"{self.label}, {'line' if self.delimiter else 'record'} {number}"

    def counted_header(self, names: Sequence[str]) -> Row | None:
        """Columns called "1", "2" and so on above the first line, if those are the names asked for."""
        width = max((len(row.cells) for row in self.head), default=0)
        numbers = tuple(str(number) for number in range(1, width + 1))
        return Row(0, numbers) if names and set(names) <= set(numbers) else None

    def blocks(self, start: int, width: int) -> Iterator[Block]:
        """The rows from line `start` on. One with more than `width` cells has lost its quotes."""
        for block in self._blocks:
            if block.numbers[-1] < start:
                continue
            if block.numbers[0] < start:
                block = block.where([number >= start for number in block.numbers])
            if any(map(any, block.columns[width:])):
                number, cells = next(row for row in block.rows() if any(row[1][width:]))
                raise SourceError(
                    f"{self.place(number)} has {len(cells)} cells where {width} are expected. "
                    f"Put a cell that holds {self.delimiter!r} in double quotes."
                )
            yield block


@contextmanager
def open_table(path: Path, default_delimiter: str = ",") -> Iterator[Table]:
    """Open CSV, TSV, JSON, JSON Lines or Parquet, or standard input for "-"."""
    refuse_spreadsheet(path)
    if path.suffix.lower() == ".parquet":
        yield Table(str(path), _record_blocks(read_parquet(path, BLOCK_CHARACTERS)))
        return
    with open_text(path) as file:
        yield text_table(file, default_delimiter)


def text_table(file: TextFile, default_delimiter: str = ",") -> Table:
    if holds_json(file):
        return Table(file.label, _record_blocks(read_json(file, BLOCK_CHARACTERS)))
    default = DELIMITERS.get(plain_name(file.path).suffix.lower(), default_delimiter)
    delimiter, blocks = read_delimited(file, default)
    return Table(file.label, blocks, delimiter)


def refuse_spreadsheet(path: Path) -> None:
    if path.suffix.lower() in SPREADSHEET_SUFFIXES:
        raise SourceError(f"{path} is a spreadsheet workbook. Save the sheet as CSV (UTF-8).")


def _record_blocks(slices: Iterable[RowSlice]) -> Iterator[Block]:
    names: list[str] = []
    for rows in slices:
        records = list(rows)
        if not names:
            names = list({name: None for _, row in records if isinstance(row, dict) for name in row})
            yield from to_blocks([0], [names])
        cells = [_cells(row, names, f"{rows.place} {number}") for number, row in records]
        yield from to_blocks([number for number, _ in records], cells)


def _cells(record: object, names: list[str], place: str) -> list[str]:
    if not isinstance(record, dict):
        return list(map(as_text, record if isinstance(record, list) else [record]))
    if record and record.keys().isdisjoint(names):
        raise SourceError(f"{place} has other fields than the records before it: {shorten(str(record))}.")
    return [as_text(record.get(name)) for name in names]
