"""CSV and TSV, streamed in blocks."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, groupby

from esa_indexer.base.errors import SourceError
from esa_indexer.io.dialect import find_delimiter, has_bare_quotes, has_idle_quotes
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
    number, bare = 1, False
    while text:
        has_quotes = '"' in text
        bare = bare or (has_quotes and delimiter == "\t" and has_bare_quotes(text))
        if has_quotes and not bare and has_idle_quotes(text, delimiter):
            text, has_quotes = text.replace('"', ""), False
        count = text.count("\n")
        aligned = delimiter == " " and ("  " in text or "\n " in f"\n{text}")
        if (has_quotes and not bare) or aligned:
            numbers, rows, count = _quoted_rows(file, text, delimiter, number)
            yield from to_blocks(numbers, rows)
        else:
            yield from _split(text, delimiter, range(number, number + count))
        number += count
        text = _whole_lines(file)


def _whole_lines(file: TextFile) -> str:
    """The next block of text, which ends outside quotes unless they stay open for very long."""
    text = file.read(BLOCK_CHARACTERS) + file.readline()
    lines, is_open, room = [text], text.count('"') % 2, LOOK_AHEAD_CHARACTERS
    while is_open and room > 0 and (line := file.readline()):
        lines.append(line)
        is_open ^= line.count('"') % 2
        room -= len(line)
    text = "".join(lines)
    return text + "\n" if text and not text.endswith("\n") else text


def _split(text: str, delimiter: str, numbers: range) -> Iterator[Block]:
    # One split of the whole text, with line ends as cells of their own, makes no list for each row.
    cells = text.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)
    step = cells.index("\n") + 1
    if len(cells) == len(numbers) * step + 1 and cells[step - 1 :: step].count("\n") == len(numbers):
        return _tidy(numbers, (cells[start:-1:step] for start in range(step - 1)))
    lines = text.split("\n")
    return to_blocks(list(compress(numbers, lines)), [line.split(delimiter) for line in lines if line])


def _quoted_rows(file: TextFile, text: str, delimiter: str, number: int) -> tuple[list[int], list[Sequence[str]], int]:
    """The rows that start in `text`, after their line numbers, and how many lines they take in the file."""
    lines = chain(io.StringIO(text), file)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    numbers: list[int] = []
    rows: list[Sequence[str]] = []
    done, count = 0, text.count("\n")
    try:
        for row in reader:
            if row:
                numbers.append(number + done)
                # The garbage collector stops tracking a tuple of strings, but never a list.
                rows.append(tuple(row))
            if (done := reader.line_num) >= count:
                break
    except csv.Error as error:
        raise SourceError(
            f"{file.label}, line {number + done} opens a quoted cell that is not closed before the next "
            'cell, so the file is cut short or a quotation mark is stray. Inside quotes, write " as "".'
        ) from error
    return numbers, rows, done
