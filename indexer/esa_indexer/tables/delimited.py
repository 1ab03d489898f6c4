"""CSV and TSV, streamed in blocks."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, groupby

from esa_indexer.errors import SourceError
from esa_indexer.tables.dialect import find_delimiter, has_bare_quotes
from esa_indexer.tables.text import TextFile

BLOCK_CHARACTERS = 256 << 10
MAX_CELL_CHARACTERS = 256 << 20


@dataclass(frozen=True)
class Block:
    """Rows that have the same number of cells, by column. Cells are stripped, and no row is blank."""

    numbers: Sequence[int]
    """The line on which each row starts."""
    columns: Sequence[Sequence[str]]

    def rows(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        return zip(self.numbers, zip(*self.columns, strict=True), strict=True)

    def where(self, keep: Sequence[bool]) -> "Block":
        return Block(
            list(compress(self.numbers, keep)), [list(compress(cells, keep)) for cells in self.columns]
        )


def read_delimited(file: TextFile, default_delimiter: str) -> tuple[str, Iterator[Block]]:
    """The file's delimiter and its rows."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    text = _whole_lines(file)
    delimiter = find_delimiter(text, default_delimiter)
    return delimiter, _blocks(file, text, delimiter)


def to_blocks(rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Block]:
    """Gather numbered rows into blocks."""
    filled = (row for row in rows if any(map(str.strip, row[1])))
    for _, run in groupby(filled, lambda row: len(row[1])):
        numbers, cells = zip(*run, strict=True)
        yield Block(numbers, [list(map(str.strip, column)) for column in zip(*cells, strict=True)])


def _blocks(file: TextFile, text: str, delimiter: str) -> Iterator[Block]:
    number, bare = 1, False
    while text:
        has_quotes = '"' in text
        bare = bare or (has_quotes and delimiter == "\t" and has_bare_quotes(text))
        count = text.count("\n")
        if has_quotes and not bare:
            rows, count = _quoted_rows(file, text, delimiter, number)
            yield from to_blocks(rows)
        else:
            yield from _split(text, delimiter, range(number, number + count))
        number += count
        text = _whole_lines(file)


def _whole_lines(file: TextFile) -> str:
    text = file.read(BLOCK_CHARACTERS) + file.readline()
    return text + "\n" if text and not text.endswith("\n") else text


def _split(text: str, delimiter: str, numbers: range) -> Iterator[Block]:
    # One split of the whole text, with line ends as cells of their own, makes no list for each row.
    cells = text.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)
    step = cells.index("\n") + 1
    if len(cells) != len(numbers) * step + 1 or cells[step - 1 :: step].count("\n") != len(numbers):
        yield from to_blocks(zip(numbers, (line.split(delimiter) for line in text.split("\n")), strict=False))
        return
    block = Block(numbers, [list(map(str.strip, cells[start:-1:step])) for start in range(step - 1)])
    if not all(block.columns[0]):
        block = block.where([any(cells) for _, cells in block.rows()])
    if block.numbers:
        yield block


def _quoted_rows(
    file: TextFile, text: str, delimiter: str, number: int
) -> tuple[list[tuple[int, list[str]]], int]:
    """The rows that start in `text` and the lines that they take, as the last may go on in the file."""
    reader = csv.reader(
        chain(io.StringIO(text), file), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    rows, count = [], text.count("\n")
    while (done := reader.line_num) < count:
        try:
            rows.append((number + done, next(reader)))
        except csv.Error as error:
            raise SourceError(
                f"{file.label}, line {number + done} opens a quoted cell that is not closed before the next "
                'cell, so the file is cut short or a quotation mark is stray. Inside quotes, write " as "".'
            ) from error
    return rows, reader.line_num
