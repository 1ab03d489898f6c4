"""CSV and TSV, streamed in blocks."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, groupby

from esa_indexer.base.errors import SourceError
from esa_indexer.io.dialect import find_delimiter, has_bare_quotes
from esa_indexer.io.text import TextFile

BLOCK_CHARACTERS = 64 << 10
LOOK_AHEAD_CHARACTERS = 256 << 10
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
        return Block(list(compress(self.numbers, keep)), [list(compress(cells, keep)) for cells in self.columns])


def read_delimited(file: TextFile, default_delimiter: str) -> tuple[str, Iterator[Block]]:
    """The file's delimiter and its rows."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    text = _whole_lines(file)
    delimiter = find_delimiter(text, default_delimiter)
    return delimiter, _blocks(file, text, delimiter)


def to_blocks(numbers: Sequence[int], rows: Iterable[Sequence[str]]) -> Iterator[Block]:
    """Gather rows into blocks."""
    end = 0
    for _, run in groupby(rows, len):
        same = list(run)
        start, end = end, end + len(same)
        yield from _tidy(numbers[start:end], zip(*same, strict=True))


def _tidy(numbers: Sequence[int], columns: Iterable[Sequence[str]]) -> Iterator[Block]:
    block = Block(numbers, [list(map(str.strip, cells)) for cells in columns])
    if block.columns and not all(block.columns[0]):
        block = block.where([any(cells) for _, cells in block.rows()])
    if block.columns and block.numbers:
        yield block


def _blocks(file: TextFile, text: str, delimiter: str) -> Iterator[Block]:
    first_line, bare = 1, False
    while text:
        bare = bare or (delimiter == "\t" and '"' in text and has_bare_quotes(text))
        lines = list(io.StringIO(text))
        numbers, rows, line_count = _parse(file, lines, delimiter, first_line, quoted='"' in text and not bare)
        yield from to_blocks(numbers, rows)
        first_line += line_count
        text = _whole_lines(file)


def _parse(
    file: TextFile, lines: list[str], delimiter: str, first_line: int, quoted: bool
) -> tuple[Sequence[int], list[list[str]], int]:
    """Return the line numbers of the rows that start in `lines`, those rows, and how many lines they span."""
    if not quoted:
        rows = list(csv.reader(lines, delimiter=delimiter, quotechar=None, skipinitialspace=True))
        return range(first_line, first_line + len(rows)), rows, len(rows)
    # A quoted cell that is open at the end of the block goes on in the file.
    reader = csv.reader(chain(lines, file), delimiter=delimiter, skipinitialspace=True, strict=True)
    numbers, rows, done = [], [], 0
    try:
        for row in reader:
            numbers.append(first_line + done)
            rows.append(row)
            if (done := reader.line_num) >= len(lines):
                break
    except csv.Error as error:
        raise SourceError(
            f"{file.label}, line {first_line + done} opens a quoted cell that is not closed before the next "
            'cell, so the file is cut short or a quotation mark is stray. Inside quotes, write " as "".'
        ) from error
    return numbers, rows, done


def _whole_lines(file: TextFile) -> str:
    """Read the next block of lines. It is extended, within a limit, to the end of an open quote."""
    text = file.read(BLOCK_CHARACTERS) + file.readline()
    lines, is_open, room = [text], text.count('"') % 2, LOOK_AHEAD_CHARACTERS
    while is_open and room > 0 and (line := file.readline()):
        lines.append(line)
        is_open ^= line.count('"') % 2
        room -= len(line)
    text = "".join(lines)
    return text + "\n" if text and not text.endswith("\n") else text
