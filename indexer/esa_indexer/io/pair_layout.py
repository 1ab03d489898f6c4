"""Which columns of a pair file hold the texts and the score."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from esa_indexer.base.errors import InputError, SourceError
from esa_indexer.io.cells import as_number
from esa_indexer.io.header import ExpectedColumns, Header, Match, holds_numbers
from esa_indexer.io.names import find_column, list_columns, name_key
from esa_indexer.io.rows import Row, usual_width
from esa_indexer.io.table import Table

NOUN = (
    "(word|text|sentence|sent|term|phrase|doc|document|question|title|concept|item|string|w|s|t"
    "|col|column|field|name|input|query|keyword|answer|passage|paragraph|description|headline|product|entity"
    "|wort|satz|mot|texte|palabra|texto|frase|parola|testo)"
)
NUMBERED_NAMES = re.compile(rf"{NOUN}1 (?:\1)2|{NOUN}a \2b|first{NOUN} second\3")
# These could be a pair of words too.
PLAIN_NAMES = (
    *("a b", "x y", "source target", "src tgt", "query document", "query passage", "premise hypothesis"),
    *("sourcetext targettext", "lefttext righttext", "textleft textright", "reference candidate"),
)
SCORE_NAMES = (
    *("score", "gold", "goldscore", "humanmean", "human", "similarity", "similarityscore", "sim"),
    *("relatedness", "relatednessscore", "simlex999", "mean", "rating", "label"),
)
ID_NAME = re.compile(r"(pair|row)?(id|index|no|nr|number|row)|unnamed0")
NUMBERS_NAME = re.compile(rf".*(score|similarity|relatedness|rating|average|avg|mean)s?|count|weight|{ID_NAME.pattern}")
NO_SCORE = re.compile(r"(?i)|n/?a|nan|null|none|[+-]?inf(inity)?|-+|\?|#[a-z/0]+[!?]|#n/a|[^a-z]*\d.*|.*\d[.,]\d.*")


class PairColumns(ExpectedColumns):
    """Two columns of text, and perhaps one of scores. `names` is a further header that the two may have."""

    least = 2

    def __init__(
        self, names: tuple[str, str] | None = None, texts: Sequence[str] | None = None, score: str | None = None
    ) -> None:
        if texts is not None and (isinstance(texts, str) or len(texts) != 2):
            raise InputError(f"A pair has two texts, so give two columns with `text_column`, not {texts!r:.60}.")
        self.texts = list(map(str, texts or ()))
        self.score = None if score is None else str(score)
        self.chosen = [*self.texts, *filter(None, [self.score])]
        self._plain_names = (*PLAIN_NAMES, *([" ".join(map(name_key, names))] if names else []))

    def match_usual_names(self, cells: Sequence[str]) -> Match:
        has_score = sum(map(bool, cells)) > 2 and find_column(cells, SCORE_NAMES) is not None
        if has_score or _named_pair(cells, ()):
            return Match.STRONG
        return Match.WEAK if self.named_pair(cells) else Match.NONE

    def is_header(self, row: Row, below: Sequence[Row]) -> bool | None:
        """A word above a column of numbers is either the column's name, or stands for a missing score."""
        numeric = _numeric_columns(below, len(row.cells))
        if any(as_number(row.cells[column]) is not None for column in numeric):
            return False
        if 0 in numeric and not row.cells[0] and below[0].cells[0] in ("0", "1"):
            return True  # pandas and R leave their column of row numbers unnamed.
        words = [name_key(row.cells[column]) for column in numeric if not NO_SCORE.fullmatch(row.cells[column])]
        nouns = sum(bool(re.fullmatch(NOUN, name_key(cell))) for cell in row.cells)
        if not words:
            # "Question,Answer" is a likely pair above other words, but not above sentences.
            has_sentences = 2 * sum(" " in "".join(one.cells) for one in below) > len(below)
            return None if nouns >= 2 and has_sentences else False
        return nouns >= 2 or any(map(NUMBERS_NAME.fullmatch, words)) or None

    def named_pair(self, names: Sequence[str]) -> tuple[int, int] | None:
        return _named_pair(names, self._plain_names)


@dataclass(frozen=True)
class PairLayout:
    start: int
    """The first line of data."""
    width: int
    first: int
    second: int
    scores: Sequence[int]
    """The columns that may hold the score."""


def find_pair_layout(table: Table, expected: PairColumns, has_header: bool | None) -> PairLayout:
    """Judge by the first rows."""
    header = table.read_header(expected, has_header)
    rows = table.head_below(header)
    if not rows:
        raise SourceError(f"{table.label} holds no pairs. Put two texts on each line, with a tab between.")
    names = header.row.cells if header.row else ("",) * (usual_width(row for row in rows if row.cells[1:]) or 1)
    width = len(names)
    numeric = _numeric_columns(rows, width)
    if expected.texts:
        first, second = (table.position(header, name, "text_column") for name in expected.texts)
    else:
        first, second = expected.named_pair(names) or _text_columns(table, rows, names, numeric)
    if header.row is None:
        # Further cells may come and go, as scores do, but words in them have slipped from a text.
        width = max(width, max(len(row.cells) for row in rows if _only_numbers(row.cells[width:])))
    if expected.score is not None:
        scores = [table.position(header, expected.score, "score_column")]
    else:
        scores = _score_columns(header, names, numeric, first, second)
    return PairLayout(header.start, width, first, second, scores)


def _score_columns(header: Header, names: Sequence[str], numeric: list[int], first: int, second: int) -> list[int]:
    score = find_column([name for column, name in enumerate(names) if column not in (first, second)], SCORE_NAMES)
    if score is not None:
        return [names.index(score)]
    numbers = [column for column in numeric if column not in (first, second)]
    if header.row:
        return [column for column in numbers if names[column] and not ID_NAME.fullmatch(name_key(names[column]))]
    # Without a header, a number before the texts is an id if another follows them.
    return [column for column in numbers if column > second] or numbers


def _named_pair(names: Sequence[str], plain_names: Sequence[str]) -> tuple[int, int] | None:
    keys = [name_key(name[:40]) for name in names[:100]]
    for pair in combinations(range(len(keys)), 2):
        for first, second in (pair, pair[::-1]):
            both = f"{keys[first]} {keys[second]}"
            if both in plain_names or NUMBERED_NAMES.fullmatch(both):
                return first, second
    return None


def _text_columns(table: Table, rows: list[Row], names: Sequence[str], numeric: list[int]) -> tuple[int, int]:
    texts = [column for column in _used_columns(rows, len(names)) if column not in numeric]
    if len(texts) > 2:
        shown = names if any(names) else rows[0].cells
        raise SourceError(
            f"{table.label} has {len(texts)} columns of text ({list_columns(shown)}). Choose two with "
            "`text_column`, by name or, if there is no header, by number. A text that holds the delimiter needs quotes."
        )
    if len(texts) == 2:
        return texts[0], texts[1]
    if len(names) < 2:
        raise SourceError(
            f"{table.place} {rows[0].number} has one text, and a pair needs two. "
            "Separate them by a tab, or set `delimiter`."
        )
    return 0, 1


def _numeric_columns(rows: Sequence[Row], width: int) -> list[int]:
    """The columns that hold numbers, except any that a pair needs as its texts: "747" may be one."""
    used = _used_columns(rows, width)
    numeric = [column for column in used if holds_numbers(rows, column)]
    return numeric[max(0, 2 - (len(used) - len(numeric))) :]


def _used_columns(rows: Sequence[Row], width: int) -> list[int]:
    return [column for column in range(width) if any(row.cell(column) for row in rows)]


def _only_numbers(cells: Sequence[str]) -> bool:
    return all(not cell or as_number(cell) is not None for cell in cells)
