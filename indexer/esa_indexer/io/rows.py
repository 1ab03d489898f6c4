"""A table's rows of text: one at a time, or in blocks for speed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, groupby
from typing import NamedTuple


class Row(NamedTuple):
    number: int
    """The line on which it starts; 0 for the column names of JSON or Parquet."""
    cells: tuple[str, ...]

    @property
    def filled(self) -> int:
        """How many cells are not empty."""
        return sum(map(bool, self.cells))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Block:
    """Rows that have the same number of cells, by column. Cells are stripped, and no row is blank."""

    numbers: Sequence[int]
    """The line on which each row starts."""
    columns: Sequence[Sequence[str]]
    ordinals: Sequence[int]
    """Each row's place among all rows, blank ones too. It falls behind `numbers` where cells hold line breaks."""

    def rows(self) -> Iterator[Row]:
        return map(Row, self.numbers, zip(*self.columns, strict=True))

    def column(self, position: int) -> Sequence[str]:
        """A column's cells, which are empty if the rows end before it."""
        return self.columns[position] if position < len(self.columns) else [""] * len(self.numbers)

    def where(self, keep: Sequence[bool]) -> "Block":
        columns = [list(compress(cells, keep)) for cells in self.columns]
        return Block(list(compress(self.numbers, keep)), columns, list(compress(self.ordinals, keep)))


class BlankRow(NamedTuple):
    """Marks a row of empty cells that ends a block, and so perhaps the table."""

    ordinal: int


def to_blocks(
    numbers: Sequence[int], rows: Iterable[Sequence[str]], ordinals: Sequence[int] = ()
) -> Iterator[Block | BlankRow]:
    """Gather rows into blocks, and drop the blank ones."""
    end = 0
    for width, run in groupby(rows, len):
        same = list(run)
        start, end = end, end + len(same)
        columns = [[row[column].strip() for row in same] for column in range(width)]
        block = Block(numbers[start:end], columns, (ordinals or numbers)[start:end])
        if width and not all(block.columns[0]):
            are_filled = list(map(any, zip(*block.columns, strict=True)))
            if not are_filled[-1]:
                yield BlankRow(block.ordinals[-1])
            block = block.where(are_filled)
        if width and block.numbers:
            yield block


def usual_width(rows: Iterable[Row]) -> int:
    """The commonest number of cells, and the smallest of those that tie."""
    widths = Counter(len(row.cells) for row in rows)
    return min(widths, key=lambda width: (-widths[width], width), default=0)
