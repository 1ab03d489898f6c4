"""How a delimited file separates and quotes its cells.

csv.Sniffer is no use here: title rows, decimal commas and bare quotes each mislead it.
"""

import csv
import io
import re
from collections import Counter
from itertools import islice

SAMPLE_LINES = 200
# Prose is full of commas and seldom holds a tab, so rarer delimiters win a close call.
HEAD_STARTS = {"\t": 0.3, ";": 0.05, ",": 0.0, "|": -0.05}
QUOTED_CELL = re.compile(r'(?<![^\t\n])"(?:[^"]|"")*+(?:(")(?![^\t\n])|\Z)')


def find_delimiter(text: str, default: str) -> str:
    """The delimiter that splits the most rows into the same number of cells."""
    lines = list(islice((line for line in io.StringIO(text) if line.strip()), SAMPLE_LINES))
    shares = {delimiter: _regular_share(lines, delimiter) for delimiter in HEAD_STARTS}
    best = max(shares, key=lambda delimiter: shares[delimiter] and shares[delimiter] + HEAD_STARTS[delimiter])
    return best if shares[best] else default


def has_bare_quotes(text: str) -> bool:
    """Whether tab-separated text uses quotation marks as plain characters, rather than as CSV does."""
    cells = list(QUOTED_CELL.finditer(text))
    if sum(cell[0].count('"') for cell in cells) != text.count('"'):
        return True
    if len(cells) == 1 and not cells[0][1] and "\n" not in cells[0][0].rstrip():
        return True
    return any(_swallows_rows(cell) for cell in cells if "\t" in cell[0] and "\n" in cell[0].rstrip())


def _swallows_rows(cell: re.Match[str]) -> bool:
    """Whether the lines that a quoted cell would span all have the same number of tabs, as rows do."""
    text = cell.string
    end = text.find("\n", cell.end())
    lines = text[text.rfind("\n", 0, cell.start()) + 1 : end if end >= 0 else None].split("\n")
    return len({line.count("\t") for line in lines if line.strip()}) == 1


def _regular_share(lines: list[str], delimiter: str) -> float:
    bare = delimiter == "\t" and has_bare_quotes("".join(lines))
    rows = list(csv.reader(lines, delimiter=delimiter, quotechar=None if bare else '"', skipinitialspace=True))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    # A row that is split unevenly is still better evidence than one that is not split at all.
    return (max(widths.values()) + widths.total()) / (2 * len(rows))
