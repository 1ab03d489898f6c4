"""Turns the rows of any table into documents."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from typing import Any

import numpy as np

from esa_indexer.base.errors import SourceError
from esa_indexer.index.document import Document
from esa_indexer.index.metadata import plain_value
from esa_indexer.io.cells import as_text, shorten
from esa_indexer.io.header import ColumnError
from esa_indexer.io.names import find_column
from esa_indexer.io.row_slice import RowSlice
from esa_indexer.sources.documents.layout import ALIAS_NAMES, Layout, choose_layout
from esa_indexer.sources.source import Batch, ReadOptions, Record, Redirect, Skipped

PAIR = Layout("title", ("text",))
SAMPLE_ROWS = 50
UNTITLED_CHARACTERS = 60
LONGEST_KEY = 4096
_LEAST_EMBEDDING = 32
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_NAME_SEPARATORS = re.compile(r"[|;\n]")


def row_batches(slices: Iterable[RowSlice], options: ReadOptions, label: str) -> Iterator[Batch]:
    """A batch for each slice of one table, whose first rows settle the columns."""
    layout = None
    for rows in slices:
        layout = layout or layout_of(rows, options, label)
        yield Batch(partial(parse_rows, rows, layout, options), rows.size)


def layout_of(rows: RowSlice, options: ReadOptions, label: str) -> Layout | None:
    """None if the first rows have no column names."""
    # A field that is asked for by name may be one that few records have.
    count = None if options.keep or options.alias_column else SAMPLE_ROWS
    sample = [row for _, row in islice(rows, count) if isinstance(row, Mapping)]
    columns = rows.columns or {name: None for row in sample for name in row}
    return choose_layout(list(columns), options, label, sample[:SAMPLE_ROWS]) if columns else None


def parse_rows(rows: RowSlice, layout: Layout | None, options: ReadOptions) -> list[Record]:
    """A record for each row."""
    records: list[Record] = []
    title_name, text_name = (layout.title, layout.texts[0]) if layout else (None, None)
    simple = layout and len(layout.texts) == 1 and not (layout.escaped or layout.kept)
    key_name = layout and layout.key
    plain_columns = {title_name, text_name, key_name} - {None}
    for number, row in rows:
        # A row with further fields may have a title after all.
        if layout and title_name is None and type(row) is dict and text_name in row and row.keys() <= layout.columns:
            records.append(_to_record(row, layout))
            continue
        if layout is None or type(row) is not dict or title_name not in row or text_name not in row:
            records.append(_unusual_record(row, layout, options, f"{rows.place} {number}"))
            continue
        title, text = row[title_name], row[text_name]
        # Most rows are a title, a text and a key. For short ones the general way costs more than parsing.
        is_plain = (
            simple and row.keys() == plain_columns and type(title) is type(text) is str and text and not text.isspace()
        )
        if is_plain and (title := clean_title(title)):
            records.append(Document(title, text, key=None if key_name is None else clean_key(row[key_name])))
        elif row.keys() <= layout.columns or layout.grouped:
            records.append(_to_record(row, layout))
        else:
            records.append(_to_record(row, _with_late_fields(layout, row, options)))
    return records


def clean_title(title: str) -> str:
    """One line, spelled the same whichever system saved it."""
    return unicodedata.normalize("NFC", " ".join(title.split()))


def clean_key(value: Any) -> str | None:
    """The same for the number 7 and the text " 7"; None for an empty cell."""
    if type(value) is int:  # as it most often is, in the largest tables
        return str(value)
    key = unicodedata.normalize("NFC", plain_value(as_text(value))).strip()
    if len(key) > LONGEST_KEY:
        raise SourceError(f"The key {shorten(key)} has over {LONGEST_KEY:,} characters. Choose another `id_column`.")
    return key or None


def opening_words(text: str) -> str:
    """A title for a text that has none."""
    opening = clean_title(text.lstrip()[: 2 * UNTITLED_CHARACTERS])
    if len(opening) <= UNTITLED_CHARACTERS:
        return opening
    return opening[: UNTITLED_CHARACTERS + 1].rpartition(" ")[0] or opening[:UNTITLED_CHARACTERS]


def _unusual_record(row: Any, layout: Layout | None, options: ReadOptions, place: str) -> Record:
    if isinstance(row, Mapping):
        try:
            # Such a row may also lack the fields that the table's other rows have for these roles.
            roles = [layout.key, layout.aliases, *(layout.kept or ())] if layout else []
            absent = [name for name in roles if name is not None and find_column(list(row), [name]) is None]
            return _to_record(row, choose_layout([*row, *absent], options, place))
        except ColumnError:
            if layout is None and row:
                raise
            return _to_record(row, layout or PAIR)
    if isinstance(row, Skipped):
        return row
    if options.group_by is not None:
        raise SourceError(f"{place} has no columns to group by. Give each record named fields.")
    if isinstance(row, Document):
        return row if row.key is None else replace(row, key=clean_key(row.key))
    if isinstance(row, Redirect):
        return row
    if (isinstance(row, tuple | list) and len(row) == 2) or getattr(row, "shape", None) == (2,):
        return _to_record({"title": row[0], "text": row[1]}, PAIR)
    raise ColumnError(
        f'{place} is no document: {shorten(str(row))}. Give a (title, text) pair or {{"title": ..., "text": ...}}.'
    )


def _with_late_fields(layout: Layout, row: Mapping[Any, Any], options: ReadOptions) -> Layout:
    """For a record with fields that the table's first ones lacked."""
    late = [name for name in row if name not in layout.columns]
    key = layout.key if layout.key in row or options.id_column is False else find_column(late, [layout.key or "id"])
    aliases = layout.aliases if layout.aliases in row else find_column(late, ALIAS_NAMES)
    return layout if key is None and aliases is None else replace(layout, key=key, aliases=aliases)


def _to_record(row: Mapping[Any, Any], layout: Layout) -> Record:
    text = row.get(layout.texts[0])
    if type(text) is not str or len(layout.texts) > 1:
        text = "\n\n".join(filter(None, (as_text(row.get(name)) for name in layout.texts)))
    if not text or text.isspace():
        return Skipped("no text")
    if layout.escaped:
        text = html.unescape(text)
    title = clean_title(as_text(row.get(layout.title)))
    if not title:
        if layout.grouped:
            return Skipped("no value to group by")
        title = opening_words(text)
    document = Document(title, text)
    if layout.grouped:
        return document
    if isinstance(url := row.get(layout.url), str):
        document.url = url.strip() or None
    if (links := row.get(layout.links)) is not None:
        document.links = _links(links)
    if (categories := row.get(layout.categories)) is not None:
        document.categories = split_names(categories, commas=False)
    if layout.key is not None:
        document.key = clean_key(row.get(layout.key))
    if layout.aliases is not None:
        document.aliases = split_names(row.get(layout.aliases))
    if layout.kept is None:
        others = (name for name in row if name not in layout.not_metadata and not _is_binary(row[name]))
        document.metadata = {name: row[name] for name in others if name != "" or row[name] not in ("", None)}
    elif layout.kept:
        document.metadata = {name: row[name] for name in layout.kept if name in row}
    return document


def _is_binary(cell: Any) -> bool:
    """Images and embeddings are kept only if they are asked for."""
    if isinstance(cell, dict):  # as Hugging Face holds an image
        return isinstance(cell.get("bytes"), bytes)
    is_list = isinstance(cell, list | tuple) or getattr(cell, "ndim", None) == 1
    return isinstance(cell, bytes) or (
        is_list and len(cell) >= _LEAST_EMBEDDING and isinstance(cell[0], float | np.floating)
    )


def split_names(cell: Any, commas: bool = True) -> list[str]:
    """A list, as such or as a CSV file spells it; or text with | or ; between the names, or else perhaps commas."""
    text = as_text(cell).strip()
    if not isinstance(cell, str):
        names = text.split("\n")
    elif text.startswith("[") and text.endswith("]") and (quoted := _QUOTED.findall(text)):
        names = [single or double for single, double in quoted]
    else:
        names = _NAME_SEPARATORS.split(text) if _NAME_SEPARATORS.search(text) or not commas else text.split(",")
    return [name for name in map(clean_title, names) if name and name != "[]"]


def _links(value: Any) -> list[tuple[str, str]] | None:
    """None for a column that is called "links" but holds something else."""
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        return None
    links = []
    for link in value:
        if isinstance(link, str):
            links.append(_link_without_anchor(link))
        elif isinstance(link, Iterable) and not isinstance(link, Mapping) and len(pair := list(link)) == 2:
            links.append((clean_title(as_text(pair[0])), as_text(pair[1])))
        else:
            return None
    return links


@lru_cache(maxsize=1 << 16)
def _link_without_anchor(target: str) -> tuple[str, str]:
    return clean_title(target), ""
