"""Which columns of a table hold a document's title, text and the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from esa_indexer.io.header import ColumnError, ExpectedColumns, Match, holds_numbers
from esa_indexer.io.names import find_column, list_columns, name_key
from esa_indexer.io.rows import Row
from esa_indexer.sources.source import ReadOptions

TITLE_NAMES = ("title", "name", "headline", "heading", "concept", "term", "subject", "filename")
ID_NAMES = ("id", "docid", "key", "url")
TEXT_NAMES = ("text", "body", "content", "contents", "fulltext", "pagecontent", "article", "document")
SUMMARY_NAMES = ("description", "abstract", "summary", "definition")
WIKI_COLUMNS = {"id", "url", "title", "text"}
MAX_RECORD_FIELDS = 50


class TextColumns(ExpectedColumns):
    """A column of texts, which has a usual name unless it is among those that the user chose."""

    by_position = False

    def __init__(self, *chosen: Any) -> None:
        self.chosen = [str(name) for name in chosen if name is not None]

    def match_usual_names(self, cells: Sequence[str]) -> Match:
        if not text_columns(cells):
            return Match.NONE
        return Match.WEAK if find_column(cells, (*TITLE_NAMES, *ID_NAMES, "label")) is None else Match.STRONG

    def is_header(self, row: Row, below: Sequence[Row]) -> bool | None:
        """Asked when the user counts the columns. A word above numbers suggests a header after all."""
        columns = range(len(row.cells))
        words = (column for column in columns if row.cells[column] and not holds_numbers([row], column))
        return None if any(holds_numbers(below, column) for column in words) else False


@dataclass(frozen=True)
class Layout:
    title: Any
    """None if the documents are named by their opening words."""
    texts: tuple[Any, ...]
    url: Any = "url"
    links: Any = "links"
    categories: Any = "categories"
    grouped: bool = False
    """`title` is the column to group by, and a row's own title is among the `texts`."""
    escaped: bool = False
    """The text has &amp; for &, as wikiextractor writes it."""
    columns: frozenset[Any] = frozenset()
    """All that it was chosen from."""


def choose_layout(columns: Sequence[Any], options: ReadOptions, label: str) -> Layout:
    """The columns that the options name, or else those with the usual names."""
    title = _named(columns, options.title_column, "title_column", label)
    group = _named(columns, options.group_by, "group_by", label)
    texts = [_named(columns, name, "text_column", label) for name in named_text_columns(options)]
    texts = texts or text_columns([column for column in columns if column not in (title, group)])
    others = [column for column in columns if column not in (*texts, group)]
    if title is None:
        title = find_column(others, TITLE_NAMES)
    if group is not None and (texts or title is not None):
        return Layout(group, (*texts,) if title is None else (title, *texts), None, None, None, grouped=True)
    if title is None and all(name_key(column) in (*ID_NAMES, "") for column in others):
        # An id is a poor title, so it serves only where no other column could.
        title = find_column(others, ID_NAMES)
    if not texts:
        raise ColumnError(
            f"{label} has no obvious text column among {list_columns(columns)}. Choose with `text_column`"
            f"{', and the titles with `title_column`' if title is None and group is None else ''}."
        )
    url, links, categories = (find_column(columns, [name]) or name for name in ("url", "links", "categories"))
    escaped = set(columns) == {*WIKI_COLUMNS, "revid"}
    return Layout(title, tuple(texts), url, links, categories, escaped=escaped, columns=frozenset(columns))


def expected_columns(options: ReadOptions) -> TextColumns:
    return TextColumns(options.title_column, options.group_by, *named_text_columns(options))


def named_text_columns(options: ReadOptions) -> list[Any]:
    named = options.text_column
    return [] if named is None else [named] if isinstance(named, str | int) else list(named)


def text_columns(columns: Sequence[Any]) -> list[Any]:
    """The column with the full text, or else all that describe it; none if no name is usual."""
    main = find_column(columns, TEXT_NAMES)
    return [main] if main is not None else [name for name in columns if name_key(name) in SUMMARY_NAMES]


def maps_titles_to_texts(value: Any, options: ReadOptions) -> bool:
    """Whether a dict that stands by itself is many documents, as its keys are no names of columns."""
    if not isinstance(value, Mapping) or named_text_columns(options):
        return False
    return len(value) > MAX_RECORD_FIELDS or not (text_columns(list(value)) or find_column(list(value), TITLE_NAMES))


def _named(columns: Sequence[Any], name: str | None, keyword: str, label: str) -> Any:
    if name is None:
        return None
    column = find_column(columns, [name])
    if column is None:
        raise ColumnError(f"{label} has no column {name!r} for `{keyword}`. Choose from {list_columns(columns)}.")
    return column
