"""CSV and TSV, streamed in blocks."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from esa_indexer.base.errors import SourceError
from esa_indexer.io.dialect import find_delimiter, has_bare_quotes
from esa_indexer.io.header import ExpectedColumns
from esa_indexer.io.limits import MAX_ROW_CELLS, MAX_ROW_LINES, MAX_TEXT_CHARACTERS, TooLargeError
from esa_indexer.io.rows import BlankRow, Block, to_blocks
from esa_indexer.io.text import TextFile

BLOCK_CHARACTERS = 64 << 10
LOOK_AHEAD_CHARACTERS = 256 << 10
EXCEL_DELIMITER_LINE = re.compile(r'("?)sep=([^"\n])\1\2*(?=\n)')


def read_delimited(
    file: TextFile, delimiter: str | None, usual_delimiter: str | None, expected: ExpectedColumns
) -> tuple[str, Iterator[Block | BlankRow]]:
    """Return the file's delimiter, which is detected unless it is given, and its rows."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_CHARACTERS))
    text = _next_text(file)
    if declared := EXCEL_DELIMITER_LINE.match(text):
        delimiter, text = delimiter or declared[2], text[declared.end() :]
    delimiter = delimiter or find_delimiter(text, usual_delimiter, expected, file.label)
    return delimiter, _blocks(file, text, delimiter)


def _blocks(file: TextFile, text: str, delimiter: str) -> Iterator[Block | BlankRow]:
    first_line, first_row, bare = 1, 1, False
    while text:
        if len(text) > MAX_ROW_CELLS and text.count(delimiter) > MAX_ROW_CELLS:
            raise TooLargeError(f"{file.label} has a row with over {MAX_ROW_CELLS:,} {delimiter!r}. Split it.")
        bare = bare or (delimiter == "\t" and '"' in text and has_bare_quotes(text))
        if '"' in text and not bare:
            numbers, rows, line_count = _quoted_rows(file, text, delimiter, first_line)
        else:
            lines = text.removesuffix("\n").split("\n")
            reader = csv.reader(lines, delimiter=delimiter, quotechar=None, skipinitialspace=delimiter == " ")
            rows = list(map(tuple, reader))  # The garbage collector stops tracking a tuple of strings, but not a list.
            numbers, line_count = range(first_line, first_line + len(rows)), len(rows)
        yield from to_blocks(numbers, rows, range(first_row, first_row := first_row + len(rows)))
        first_line += line_count
        text = _next_text(file)


def _quoted_rows(
    file: TextFile, text: str, delimiter: str, first_line: int
) -> tuple[Sequence[int], list[tuple[str, ...]], int]:
    """Return the line numbers of the rows that start in `text`, those rows, and how many lines they span."""
    lines = list(io.StringIO(text))
    # A quoted cell that is open at the end of the text goes on in the file.
    reader = csv.reader(chain(lines, _rest_of_row(file)), delimiter=delimiter, skipinitialspace=True, strict=True)
    numbers, rows, done = [], [], 0
    try:
        for row in reader:
            numbers.append(first_line + done)
            rows.append(tuple(row))
            if (done := reader.line_num) >= len(lines):
                break
    except csv.Error as error:
        raise SourceError(
            f"{file.label}, line {first_line + done} opens a quoted cell that is not closed before the next "
            'cell, so the file is cut short or a quotation mark is stray. Inside quotes, write " as "".'
        ) from error
    return numbers, rows, done


def _rest_of_row(file: TextFile) -> Iterator[str]:
    """Yield further lines until the row that they continue is too large."""
    characters = 0
    for count, line in enumerate(file):
        characters += len(line)
        if characters > MAX_TEXT_CHARACTERS or count > MAX_ROW_LINES:
            raise TooLargeError(
                f"{file.label} has a quoted cell of over {MAX_TEXT_CHARACTERS:,} characters or {MAX_ROW_LINES:,} "
                "lines. Look for a quotation mark that is not closed."
            )
        yield line


def _next_text(file: TextFile) -> str:
    """Read the next block of lines. It is extended, within a limit, to the end of an open quote."""
    text = file.read_lines(BLOCK_CHARACTERS)
    lines, is_open, room = [text], text.count('"') % 2, LOOK_AHEAD_CHARACTERS
    while is_open and room > 0 and (line := file.readline()):
        lines.append(line)
        is_open ^= line.count('"') % 2
        room -= len(line)
    return "".join(lines)
