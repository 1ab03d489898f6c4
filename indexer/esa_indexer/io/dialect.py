"""How a delimited file separates and quotes its cells.

Each delimiter is tried on the first rows, and the results are compared. csv.Sniffer is no use here: title rows,
decimal commas and bare quotes each mislead it.
"""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from esa_indexer.base.errors import SourceError
from esa_indexer.io.header import HEADER_ROWS, ExpectedColumns, Match, is_set_apart, named_row
from esa_indexer.io.rows import Row, usual_width

SAMPLE_ROWS = 200
SAMPLE_CHARACTERS = 256 << 10
# Prose is full of commas and seldom holds a tab, so among uneven splits the rarer delimiter wins a close call.
HEAD_STARTS = {"\t": 0.3, ";": 0.05, ",": 0.0, "|": -0.05}
# Each matches its character where that is not prose's punctuation or a decimal comma.
AS_DELIMITER = {"\t": r"\t", ";": r";(?! )", ",": r"(?<!\d),(?! )|,(?![ \d])", "|": r"\|(?! )"}
QUOTED_CELL = re.compile(r'(?<![^\t\n])"(?:[^"]|"")*+(?:(")(?![^\t\n])|\Z)')


@dataclass(frozen=True)
class Split:
    """The first rows as one delimiter splits them."""

    delimiter: str
    rows: list[Row]
    is_valid: bool
    """No quoted cell is malformed."""
    is_punctuation: bool
    """Wherever the character stands, prose or a number would explain it."""

    @property
    def title_rows(self) -> int:
        """How many rows at the top are narrower than the last."""
        return next(position for position, row in enumerate(self.rows) if len(row.cells) >= len(self.rows[-1].cells))

    @property
    def is_even(self) -> bool:
        """Whether all rows below any titles have the same number of cells, and more than one."""
        if not self.is_valid or not self.rows or self.title_rows > HEADER_ROWS:
            return False
        widths = [len(row.cells) for row in self.rows[self.title_rows :]]
        return min(widths) == max(widths) > 1 and len(widths) >= self.title_rows

    @property
    def evenness(self) -> float:
        """From 0 to 1. A row that is split unevenly is better evidence than one that is not split at all."""
        split = [row for row in self.rows if len(row.cells) > 1]
        width = usual_width(split)
        return (len(split) + sum(len(row.cells) == width for row in split)) / (2 * len(self.rows) or 1)

    @property
    def quotes_left(self) -> int:
        return sum(cell.count('"') for row in self.rows for cell in row.cells)


def find_delimiter(text: str, usual: str | None, expected: ExpectedColumns, label: str) -> str:
    """Detect the delimiter of a file that opens with `text`. `usual` is the one that its suffix stands for."""
    sample = text[:SAMPLE_CHARACTERS]
    splits = [_split(sample, delimiter, usual) for delimiter in sorted(HEAD_STARTS, key=lambda one: one != usual)]
    ranks = [_header_rank(split, expected) for split in splits]
    even = [split for split in splits if split.is_even]
    if any(ranks):
        named = splits[ranks.index(max(ranks))]
        if max(ranks)[0] is Match.WEAK and all(len(row.cells) == 1 for row in named.rows):
            # A lone "Summary" is the title of a table, if one plainly follows.
            return next((split.delimiter for split in even if _follows_title(split)), named.delimiter)
        return named.delimiter
    if usual and expected.least == 1 and splits[0].is_valid and not splits[0].evenness:
        # One column is a valid table too, so only a split that leaves no doubt is preferred to it.
        even = [split for split in even if not split.is_punctuation]
        if (
            not even
            and max(split.evenness for split in splits if not split.is_punctuation or split is splits[0]) < 0.75
        ):
            return usual
    if even:
        return _best_of_even(even, usual, label)
    best = max(splits, key=lambda split: split.evenness and split.evenness + HEAD_STARTS[split.delimiter])
    # Lists of word pairs, such as MEN, are published with spaces.
    return best.delimiter if best.evenness else usual or (" " if expected.least > 1 else "\t")


def _header_rank(split: Split, expected: ExpectedColumns) -> tuple[int, ...]:
    """Higher for a better header, and then for rows that fit under it. Empty if no row has the names."""
    if not (named := named_row(split.rows, expected)):
        return ()
    position, match = named
    if match is Match.WEAK and expected.least > 1:
        return ()  # Among several columns, evenness is better evidence than words such as "a" and "b".
    header = split.rows[position]
    overflowing = sum(any(row.cells[len(header.cells) :]) for row in split.rows[position:])
    # A weak match further down may be a stray word before a punctuation mark.
    height = -header.number if match is Match.WEAK else 0
    return match, height, len(header.cells), split.is_valid, -overflowing


def _follows_title(split: Split) -> bool:
    is_apart = len(split.rows) > 1 and is_set_apart(split.rows, 1)
    is_padded = len(split.rows[0].cells) > 1
    return not split.is_punctuation and (is_apart or is_padded)


def _best_of_even(splits: list[Split], usual: str | None, label: str) -> str:
    """Drop the splits that are worse by each flaw in turn. The suffix's delimiter, if it is among them, comes first."""
    flaws: list[Callable[[Split], int]] = [
        lambda split: split.delimiter != "\t" and usual != ",",
        lambda split: split.title_rows,
        lambda split: split.quotes_left,
        lambda split: split.is_punctuation,
        lambda split: split.delimiter == "|" and splits[0].delimiter == usual,
    ]
    for flaw in flaws:
        least = min(map(flaw, splits))
        splits = [split for split in splits if flaw(split) == least]
    if len(splits) > 1:
        candidates = " and by ".join(repr(split.delimiter) for split in splits)
        raise SourceError(f"{label} splits evenly both by {candidates}. Choose with `delimiter`.")
    return splits[0].delimiter


def _split(text: str, delimiter: str, usual: str | None) -> Split:
    bare = delimiter == "\t" and (usual == "\t" or "\t" in text) and has_bare_quotes(text)
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, quotechar=None if bare else '"', skipinitialspace=True, strict=True
    )
    rows, done, is_valid = [], 0, True
    try:
        for cells in islice(reader, SAMPLE_ROWS):
            rows.append(Row(done + 1, tuple(map(str.strip, cells))))
            done = reader.line_num
    except csv.Error as error:
        is_valid = "end of data" in str(error) and len(text) == SAMPLE_CHARACTERS  # The cut may be within a cell.
    is_punctuation = not re.search(AS_DELIMITER[delimiter], text)
    return Split(delimiter, [row for row in rows if row.filled], is_valid, is_punctuation)


def has_bare_quotes(text: str) -> bool:
    """Whether tab-separated text uses quotation marks as plain characters, rather than as CSV does."""
    cells = list(QUOTED_CELL.finditer(text))
    if sum(cell[0].count('"') for cell in cells) != text.count('"'):
        return True
    if len(cells) == 1 and not cells[0][1] and "\n" not in cells[0][0].rstrip():
        return True
    spanning = [cell for cell in cells if "\n" in cell[0].rstrip()]
    if any('""' in cell[0][1:-1] for cell in cells):  # Only a CSV writer doubles them.
        return False
    return bool(spanning) and all("\t" in cell[0] and _swallows_rows(cell) for cell in spanning)


def _swallows_rows(cell: re.Match[str]) -> bool:
    """Whether the lines that a quoted cell would span all have the same number of tabs, as rows do."""
    text = cell.string
    end = text.find("\n", cell.end())
    lines = text[text.rfind("\n", 0, cell.start()) + 1 : end if end >= 0 else None].split("\n")
    return len({line.count("\t") for line in lines if line.strip()}) == 1
