"""Where the header of a pair file ends, and which columns hold the texts and the score."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from esa_indexer.base.errors import SourceError
from esa_indexer.io.cells import as_number
from esa_indexer.io.names import find_column, list_columns, name_key
from esa_indexer.io.table import HEADER_ROWS, Row, Table

NOUN = (
    "(word|text|sentence|sent|term|phrase|doc|document|question|title|concept|item|string|w|s|t"
    "|col|column|field|name|input|query|keyword|answer|passage|paragraph|description|headline|product|entity"
    "|wort|satz|mot|texte|palabra|texto|frase|parola|testo)"
)
NUMBERED_NAMES = re.compile(rf"{NOUN}1 (?:\1)2|{NOUN}a \2b|first{NOUN} second\3")
# These could be a pair of words too, so they are a header only where no data comes before them.
PLAIN_NAMES = (
    *("a b", "x y", "source target", "src tgt", "query document", "query passage", "premise hypothesis"),
    *("sourcetext targettext", "lefttext righttext", "textleft textright", "reference candidate"),
)
SCORE_NAMES = (
    *("score", "gold", "goldscore", "humanmean", "human", "similarity", "similarityscore", "sim"),
    *("relatedness", "relatednessscore", "simlex999", "mean", "rating", "label"),
)
ID_NAME = re.compile(r"(pair|row)?(id|index|no|nr|number|row)|unnamed0")
NO_SCORE = re.compile(r"(?i)|n/?a|nan|null|none|[+-]?inf(inity)?|-+|\?|#[a-z/0]+[!?]|#n/a|[^a-z]*\d.*|.*\d[.,]\d.*")


@dataclass(frozen=True)
class PairLayout:
    start: int
    """The first line of data."""
    width: int
    first: int
    second: int
    scores: Sequence[int]
    """The columns that may hold the score."""


def find_pair_layout(table: Table, names: tuple[str, str] | None = None) -> PairLayout:
    """Judge by the first rows. `names` is another header that the two columns may have."""
    header = _find_header(table.head, names)
    rows = [row for row in table.head if row.number > header.number] if header else _below_notes(table.head)
    if not rows:
        raise SourceError(f"{table.label} holds no pairs. Put two texts on each line, with a tab between.")
    width = len(header.cells) if header else _usual_width(rows)
    labels = header.cells if header else ("",) * width
    numeric = _numeric_columns(rows, width)
    first, second = _named_pair(labels, names) or _text_columns(table, rows, labels, numeric)
    if header is None:
        # Further cells may come and go, as scores do, but words in them have slipped from a text.
        width = max(width, max(len(row.cells) for row in rows if _only_numbers(row.cells[width:])))
    others = [column for column in range(len(labels)) if column not in (first, second)]
    score = find_column([labels[column] for column in others], SCORE_NAMES)
    if score is not None:
        scores = [labels.index(score)]
    else:
        # Without a header, a number before the texts is an id if another follows them.
        numbers = [column for column in others if column in numeric]
        if header:
            scores = [
                column for column in numbers if labels[column] and not ID_NAME.fullmatch(name_key(labels[column]))
            ]
        else:
            scores = [column for column in numbers if column > second] or numbers
    return PairLayout(rows[0].number, width, first, second, scores)


def _find_header(head: list[Row], names: tuple[str, str] | None) -> Row | None:
    if head and head[0].number == 0:
        return head[0]
    width = _usual_width(head)
    numeric = _numeric_columns(head[len(head) // 2 :], width)
    found = None
    for position, row in enumerate(head[:HEADER_ROWS]):
        before = head[position - 1] if position else None
        apart = before is None or before.number < row.number - 1 or _filled(before) < 2
        scores = [row.cells[column] for column in numeric if column < len(row.cells)]
        if any(as_number(cell) is not None for cell in scores):
            if _filled(row) >= width:
                break
        elif _named_pair(row.cells, names) and (apart or scores or _named_pair(row.cells, None, plain=False)):
            return row
        elif len(row.cells) > 2 and _filled(row) >= 2 and not all(map(NO_SCORE.fullmatch, scores)):
            found = row
    return found


def _named_pair(labels: Sequence[str], names: tuple[str, str] | None, plain: bool = True) -> tuple[int, int] | None:
    keys = [name_key(label[:40]) for label in labels[:100]]
    known = (*PLAIN_NAMES, " ".join(map(name_key, names or ()))) if plain else ()
    for pair in combinations(range(len(keys)), 2):
        for first, second in (pair, pair[::-1]):
            both = f"{keys[first]} {keys[second]}"
            if both in known or NUMBERED_NAMES.fullmatch(both):
                return first, second
    return None


def _below_notes(head: list[Row]) -> list[Row]:
    """The rows after any comments, and after a title that a blank row sets apart."""
    for position, row in enumerate(head):
        set_apart = position + 1 < len(head) and head[position + 1].number > row.number + 1
        if _filled(row) > 1 or not (row.cells[0].startswith("#") or set_apart):
            return head[position:]
    return []


def _text_columns(table: Table, rows: list[Row], labels: Sequence[str], numeric: list[int]) -> tuple[int, int]:
    texts = [column for column in _used_columns(rows, len(labels)) if column not in numeric]
    if len(texts) > 2:
        shown = labels if any(labels) else rows[0].cells
        raise SourceError(
            f"{table.label} has {len(texts)} columns of text ({list_columns(shown)}). "
            "Name the pair's columns a and b in a header, and put a text that holds the delimiter in quotes."
        )
    if len(texts) == 2:
        return texts[0], texts[1]
    if len(labels) < 2:
        raise SourceError(f"{table.place(rows[0].number)} has one text, and a pair needs two. Separate them by a tab.")
    return 0, 1


def _numeric_columns(rows: Sequence[Row], width: int) -> list[int]:
    """Columns of mostly numbers, but not the two that a pair needs: "747" may be a text."""
    used = _used_columns(rows, width)
    numeric = []
    for column in used:
        cells = [cell for row in rows if (cell := _cell(row, column))]
        if 2 * sum(as_number(cell) is not None for cell in cells) >= len(cells):
            numeric.append(column)
    return numeric[max(0, 2 - (len(used) - len(numeric))) :]


def _used_columns(rows: Sequence[Row], width: int) -> list[int]:
    return [column for column in range(width) if any(_cell(row, column) for row in rows)]


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return min(widths, key=lambda width: (-widths[width], width), default=1)


def _only_numbers(cells: Sequence[str]) -> bool:
    return all(not cell or as_number(cell) is not None for cell in cells)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""
