"""The one rule for where a table's header stands.

The header is the table's first row. Only titles and comments may stand above it, and they are counted.
Where a row may be either the header or data, the user is asked. Each reader says which names it knows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from esa_indexer.base.errors import SourceError
from esa_indexer.io.cells import as_number
from esa_indexer.io.names import find_column, list_columns
from esa_indexer.io.rows import Row, usual_width

HEADER_ROWS = 20
"""A header is looked for in this many rows that are not blank."""
EITHER_WAY = "Say which with `header=True` or `header=False`."
_MAX_NAME_WORDS = 3


class ColumnError(SourceError):
    """A table lacks a column that is needed, or its header is in doubt."""


class Match(IntEnum):
    """How well a row names the columns that a reader needs."""

    NONE = 0
    WEAK = 1
    """By words that could be data too, such as "document" alone, or "x" and "y"."""
    STRONG = 2
    CHOSEN = 3
    """By the names that the user gave."""


class ExpectedColumns:
    """What a reader knows of its columns. This base knows nothing, and so finds no header."""

    chosen: Sequence[str] = ()
    """The columns that the user chose, by name or, if there is no header, by number from 1."""
    by_position = True
    """Whether the reader can tell the columns apart without a header."""
    least = 1
    """How many columns it needs."""

    def match_usual_names(self, cells: Sequence[str]) -> Match:
        return Match.NONE

    def is_header(self, row: Row, below: Sequence[Row]) -> bool | None:
        """Judge a first row that has none of the usual names. None means that it is in doubt."""
        return False

    @property
    def numbered(self) -> bool:
        return bool(self.chosen) and all(name.isdecimal() for name in self.chosen)

    @property
    def needs_header(self) -> bool:
        return not self.numbered and (bool(self.chosen) or not self.by_position)

    def match(self, cells: Sequence[str]) -> Match:
        if self.numbered:
            # Numbers are given for a file without a header, so only unmistakable names make one.
            return Match.STRONG if self.match_usual_names(cells) is Match.STRONG else Match.NONE
        if self.chosen:
            return Match.CHOSEN if all(find_column(cells, [name]) is not None for name in self.chosen) else Match.NONE
        return self.match_usual_names(cells)


@dataclass(frozen=True)
class Header:
    row: Row | None
    """None if the table has no header."""
    names: tuple[str, ...]
    """The header's cells, or "1", "2" and so on if there is none or the user counts the columns."""
    above: Sequence[Row]
    """Titles and comments."""
    start: int
    """The first line that may hold data."""


def find_header(head: Sequence[Row], expected: ExpectedColumns, said: bool | None, place: str) -> Header:
    """Judge by a table's first rows. `said` is the user's word on whether there is a header.

    If a header is needed and no row has the names, the first row is returned, for the reader to list.
    """
    if head and head[0].number == 0:
        row: Row | None = head[0]
    elif not head or said is False:
        row = None
    else:
        row = _choose(head, expected, bool(said), place)
    if row is None:
        above = [] if said is False else _leading_notes(head)
        width = max((len(one.cells) for one in head), default=0)
        return Header(None, _numbers(width), above, above[-1].number + 1 if above else 1)
    counted = expected.numbered and not set(expected.chosen) <= set(row.cells)
    names = _numbers(len(row.cells)) if counted else row.cells
    return Header(row, names, [one for one in head if one.number < row.number], row.number + 1)


def named_row(head: Sequence[Row], expected: ExpectedColumns) -> tuple[int, Match] | None:
    """The position of the first row that names the columns and stands where a header could."""
    found = None
    for position, row in enumerate(head[:HEADER_ROWS]):
        match = expected.match(row.cells)
        if found and (match < Match.STRONG or row.filled == 1):
            continue
        if match and _could_be_header(head, position, match):
            found = position, match
            # "Summary", or "Description:,Tickets for May", may yet turn out to be a title.
            if row.filled > 1 and (match > Match.WEAK or not expected.needs_header):
                break
    return found


def _could_be_header(head: Sequence[Row], position: int, match: Match) -> bool:
    row, below = head[position], head[position + 1 :]
    if match is Match.WEAK and row.filled == 1 and row.cells[0] and below and all(one.filled > 1 for one in below):
        return False
    if position == 0:
        return True
    if len(row.cells) > 1 and usual_width(below) == 1:
        return False
    if row.filled == 1 and not is_set_apart(head, position) and not _is_comment(head[position - 1]):
        return False
    if all(above.filled == 1 for above in head[:position]):
        return True
    return match is Match.CHOSEN or (match is Match.STRONG and all(as_number(cell) is None for cell in row.cells))


def _choose(head: Sequence[Row], expected: ExpectedColumns, said_yes: bool, place: str) -> Row | None:
    if named := named_row(head, expected):
        position, match = named
        row = head[position]
        verdict = _judge_named(head, position, match, expected, said_yes)
        if verdict is None:
            advice = "If it is the header, use `header=True`. If not, name the columns with `text_column`."
            raise _in_doubt(place, row, advice if expected.needs_header else EITHER_WAY)
        if verdict:
            return row
    position = next((position for position, row in enumerate(head[:HEADER_ROWS]) if row.filled > 1), 0)
    row = head[position]
    if said_yes:
        return row
    if expected.needs_header:
        if not expected.chosen and all(len(one.cells) == 1 for one in head):
            raise _in_doubt(place, row, EITHER_WAY)
        return row
    below = head[position + 1 :]
    verdict = (not expected.chosen or None) if _counts_columns(row, below) else expected.is_header(row, below)
    if verdict is None:
        raise _in_doubt(place, row, EITHER_WAY)
    return row if verdict else None


def _judge_named(
    head: Sequence[Row], position: int, match: Match, expected: ExpectedColumns, said_yes: bool
) -> bool | None:
    """Whether a row that has the names is the header. None means that it is in doubt."""
    row, below = head[position], head[position + 1 :]
    if match is Match.CHOSEN:
        return True
    if any(above.filled >= max(2, row.filled) and not _is_remark(above) for above in head[:position]):
        # The rows above are as full as rows of data.
        if is_set_apart(head, position):
            return said_yes or expected.needs_header or None
        return (said_yes or None) if expected.needs_header else False
    if said_yes:
        return True
    if not expected.needs_header:
        return not _has_number_above_numbers(row, below)
    if match is Match.WEAK and any(sign(row, below) for sign in _SIGNS_OF_DATA):
        return None
    return True


def _leading_notes(head: Sequence[Row]) -> Sequence[Row]:
    """Comments, and titles with a blank line below them, above a table of several columns."""
    count = next((position for position, row in enumerate(head) if row.filled > 1), 0)
    while count and not (is_set_apart(head, count) or _is_comment(head[count - 1])):
        count -= 1
    return head[:count]


def is_set_apart(head: Sequence[Row], position: int) -> bool:
    """Whether a blank line stands above the row."""
    above = head[position - 1]
    return head[position].number > above.number + 1 + sum(cell.count("\n") for cell in above.cells)


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#")


def _is_remark(row: Row) -> bool:
    """A comment, or a caption and its value, as in "Generated:,2 May"."""
    return _is_comment(row) or row.cells[0].endswith(":")


def _counts_columns(row: Row, below: Sequence[Row]) -> bool:
    """pandas calls unnamed columns 0, 1 and so on."""
    names = row.cells if row.cells[0] else row.cells[1:]
    is_count = len(names) > 1 and names == tuple(map(str, range(len(names))))
    return is_count and bool(below) and not holds_numbers(below, row.cells.index("0"))


def _has_sentence_above_phrases(row: Row, below: Sequence[Row]) -> bool:
    sentences = (column for column, cell in enumerate(row.cells) if len(cell.split()) > _MAX_NAME_WORDS)
    return any(2 * sum(" " in one.cell(column) for one in below) > len(below) for column in sentences)


def _has_number_above_numbers(row: Row, below: Sequence[Row]) -> bool:
    return any(as_number(cell) is not None and holds_numbers(below, column) for column, cell in enumerate(row.cells))


def _recurs(row: Row, below: Sequence[Row]) -> bool:
    """Whether one of the row's cells stands again in its column, as values do and names do not."""
    others = [other for other in below if other.cells != row.cells]
    return any(cell and cell == again for other in others for cell, again in zip(row.cells, other.cells, strict=False))


_SIGNS_OF_DATA = (_has_number_above_numbers, _has_sentence_above_phrases, _recurs)


def holds_numbers(rows: Sequence[Row], column: int) -> bool:
    """Whether at least half of a column's cells that are not empty are numbers."""
    cells = [cell for row in rows if (cell := row.cell(column))]
    return bool(cells) and 2 * sum(as_number(cell) is not None for cell in cells) >= len(cells)


def _numbers(width: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, width + 1)))


def _in_doubt(place: str, row: Row, advice: str) -> ColumnError:
    return ColumnError(f"{place} {row.number} may be a header or a row of data: {list_columns(row.cells)}. {advice}")
