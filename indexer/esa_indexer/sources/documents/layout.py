"""Which columns of a table hold a document's title, text and the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean, median
from typing import Any

from esa_indexer.base.errors import SourceError
from esa_indexer.io.cells import as_text
from esa_indexer.io.header import ColumnError, ExpectedColumns, Match, holds_numbers
from esa_indexer.io.names import find_column, list_columns, name_key
from esa_indexer.io.rows import Row
from esa_indexer.sources.source import COLUMN_OPTIONS, ReadOptions, as_names

TITLE_NAMES = ("title", "name", "headline", "heading", "concept", "term", "subject", "filename")
ID_NAMES = ("id", "docid", "key", "url")
KEY_NAMES = ("id", "key")
ALIAS_NAMES = ("aliases", "synonyms", "alias", "synonym")
TEXT_NAMES = ("text", "body", "content", "contents", "fulltext", "pagecontent", "article", "document")
SUMMARY_NAMES = ("description", "abstract", "summary", "definition")
WIKI_COLUMNS = {"id", "url", "title", "text"}
MAX_RECORD_FIELDS = 50
MAX_CODE_CHARACTERS = 30
MIN_PROSE_WORDS = 3

Sample = Sequence[Mapping[Any, Any]]
"""A table's first rows."""


class TextColumns(ExpectedColumns):
    """A column of texts, which has a usual name unless it is among those that the user chose."""

    by_position = False

    def __init__(self, *chosen: Any, earlier: Sequence[Any] = ()) -> None:
        self.chosen = [str(name) for name in chosen if name is not None]
        self._earlier = [name for name in earlier if not str(name).isdecimal()]

    def match_usual_names(self, cells: Sequence[str]) -> Match:
        if self._earlier and _has_all(cells, self._earlier):
            return Match.STRONG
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
    key: Any = None
    aliases: Any = None
    kept: tuple[Any, ...] | None = ()
    """The columns that become metadata; None for all without another role."""

    @cached_property
    def not_metadata(self) -> frozenset[Any]:
        return frozenset((self.title, *self.texts, self.url, self.key, self.categories))


def choose_layout(columns: Sequence[Any], options: ReadOptions, label: str, sample: Sample = ()) -> Layout:
    """The columns that the options name, or else those with the usual names."""
    options = _with_earlier_choices(options, columns)
    title = _named(columns, options.title_column, "title_column", label)
    group = _named(columns, options.group_by, "group_by", label)
    texts = [_named(columns, name, "text_column", label) for name in named_text_columns(options)]
    texts = texts or text_columns([column for column in columns if column not in (title, group)], sample)
    others = [column for column in columns if column not in (*texts, group)]
    if title is None:
        title = find_column(others, TITLE_NAMES)
    if group is not None and (texts or title is not None):
        return Layout(group, (*texts,) if title is None else (title, *texts), None, None, None, grouped=True)
    key = _key_column(columns, others, options, label)
    if title is None and all(column == key or name_key(column) in (*ID_NAMES, "") for column in others):
        # An id is a poor title, so it serves only where no other column could.
        title = key if key in others else find_column(others, ID_NAMES)
    if not texts:
        raise ColumnError(
            f"{label} has no obvious text column among {list_columns(columns)}. Choose with `text_column`"
            f"{', and the titles with `title_column`' if title is None and group is None else ''}."
        )
    url, links, categories = (find_column(columns, [name]) or name for name in ("url", "links", "categories"))
    escaped = set(columns) == {*WIKI_COLUMNS, "revid"}
    aliases = _named(columns, options.alias_column, "alias_column", label) or find_column(others, ALIAS_NAMES)
    kept = tuple(_named(columns, name, "keep", label) for name in as_names(options.keep))
    return Layout(
        title, tuple(texts), url, links, categories, escaped=escaped, columns=frozenset(columns),
        key=key, aliases=aliases, kept=None if options.keeps_all and options.keep is None else kept,
    )  # fmt: skip


def expected_columns(options: ReadOptions) -> TextColumns:
    earlier = as_names(options.earlier_columns.get("text_column"))
    return TextColumns(options.title_column, options.group_by, *named_text_columns(options), earlier=earlier)


def named_text_columns(options: ReadOptions) -> list[Any]:
    return as_names(options.text_column)


def text_columns(columns: Sequence[Any], sample: Sample = ()) -> list[Any]:
    """The column with the full text, or else all that describe it; none if no name is usual."""
    main = find_column(columns, TEXT_NAMES)
    if main is not None and may_hold_codes(main) and _holds_codes(main, columns, sample):
        return text_columns([column for column in columns if column != main], sample)
    return [main] if main is not None else [name for name in columns if name_key(name) in SUMMARY_NAMES]


def may_hold_codes(column: Any) -> bool:
    """Whether a usual name is one that the rows may show not to head the text."""
    return name_key(column) in TEXT_NAMES and name_key(column) != "text"


def maps_titles_to_texts(value: Any, options: ReadOptions) -> bool:
    """Whether a dict that stands by itself is many documents, as its keys are no names of columns."""
    if not isinstance(value, Mapping) or named_text_columns(options):
        return False
    if "id" in value or _with_earlier_choices(options, list(value)).text_column is not None:
        return False
    if len(value) > MAX_RECORD_FIELDS:
        return True
    texts = text_columns(list(value))
    return _holds_only_texts(value, texts) if texts else find_column(list(value), TITLE_NAMES) is None


def _with_earlier_choices(options: ReadOptions, columns: Sequence[Any]) -> ReadOptions:
    changes: dict[str, Any] = {}
    for option in COLUMN_OPTIONS if options.earlier_columns and options.group_by is None else ():
        earlier = options.earlier_columns.get(option)
        if earlier is None or getattr(options, option) is not None:
            continue
        if option == "group_by":
            if _has_all(columns, [earlier]):
                raise SourceError(
                    f"The index has a concept for each value of {earlier!r}, and rows cannot join one. "
                    f"Remove that concept, and add all its rows with `group_by={earlier}`."
                )
        elif option == "keep":
            changes[option] = [name for name in as_names(earlier) if _has_all(columns, [name])]
        elif earlier is False or _has_all(columns, as_names(earlier)):
            changes[option] = earlier
    return replace(options, **changes) if changes else options


def _has_all(columns: Sequence[Any], names: Sequence[Any]) -> bool:
    return all(find_column(columns, [name]) is not None for name in names)


def _key_column(columns: Sequence[Any], others: Sequence[Any], options: ReadOptions, label: str) -> Any:
    if options.id_column is False:
        return None
    named = _named(columns, options.id_column, "id_column", label)
    return find_column(others, KEY_NAMES) if named is None else named


def _holds_only_texts(value: Mapping[Any, Any], texts: Sequence[Any]) -> bool:
    """A glossary may define "Body". Its other entries are as long as that one, where a record's fields are short."""
    others = [cell for key, cell in value.items() if key not in texts]
    if not others or value.keys() & {"title", "text", "id"} or not all(isinstance(one, str) for one in value.values()):
        return False
    has_unknown_key = any(name_key(key) not in (*TITLE_NAMES, *ID_NAMES) for key in value if key not in texts)
    return has_unknown_key and all(map(_is_phrase, others)) and 3 * median(map(len, others)) >= len(value[texts[0]])


def _holds_codes(column: Any, columns: Sequence[Any], sample: Sample) -> bool:
    """Whether it holds such things as article numbers or cars' bodies, while another column holds prose."""
    cells = _strings(column, sample)
    if not sample or any(len(cell) > MAX_CODE_CHARACTERS or len(cell.split()) >= MIN_PROSE_WORDS for cell in cells):
        return False
    others = (_strings(other, sample) for other in columns if name_key(other) not in (*TITLE_NAMES, *ID_NAMES))
    return any(texts and fmean(len(text.split(None, 9)) for text in texts) >= MIN_PROSE_WORDS for texts in others)


def _strings(column: Any, sample: Sample) -> list[str]:
    return [text for row in sample if (text := as_text(row.get(column)))]


def _is_phrase(text: str) -> bool:
    return " " in text or not text.isascii()  # Some scripts have no spaces.


def _named(columns: Sequence[Any], name: str | None, keyword: str, label: str) -> Any:
    if name is None:
        return None
    column = find_column(columns, [name])
    if column is None:
        raise ColumnError(f"{label} has no column {name!r} for `{keyword}`. Choose from {list_columns(columns)}.")
    return column
