"""Filters on metadata, as terms of the collection's index."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import xxhash

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array
from esa_indexer.index.columns import KEY, SOURCE, TITLE, URL
from esa_indexer.index.metadata import plain_value
from esa_indexer.index.reader import Index
from esa_indexer.io.cells import as_text
from esa_indexer.io.names import find_column, list_columns, name_key
from esa_search.tasks.search.layout import FILTERS

_COLUMNS = [KEY, SOURCE, TITLE, URL]
_LONGEST_VALUE = 80
_PADDED = re.compile(r"(-?\d+)\.0+|(\d{4}-\d\d-\d\d)[T ]00:00:00")
_name_key = lru_cache(1024)(name_key)


def filter_terms(metadata: Mapping[str, Any]) -> list[bytes]:
    """For plain values. A list has a term for each item."""
    return [_term(name, item) for name, value in metadata.items() for item in _items(value) if _is_scalar(item)]


def matching(where: Any, documents: Index, names: Sequence[str]) -> Array:
    """Per document, whether it meets every condition. `names` are those of the metadata."""
    if not isinstance(where, Mapping):
        raise InputError(f'`where` must be a dict, such as {{"status": "open"}}, not {where!r:.60}.')
    matches = np.ones(documents.doc_count, bool)
    for name, wanted in where.items():
        values = _items(plain_value(wanted))
        if not all(map(_is_scalar, values)):
            raise InputError(f"`where` takes a value or a list of values for {name!r:.40}, not {wanted!r:.60}.")
        if find_column(names, [name]) is not None:
            docs = documents.postings(FILTERS, [_term(name, value) for value in values]).ids
        elif column := find_column(_COLUMNS, [name]):
            docs = documents.find(column, [as_text(value).strip() for value in values])
        else:
            raise InputError(f"No document has the column {name!r:.40}. Filter by {list_columns([*names, *_COLUMNS])}.")
        own = np.zeros_like(matches)
        own[docs] = True
        matches &= own
    return matches


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_scalar(value: Any) -> bool:
    return not isinstance(value, list | dict)


def _term(name: str, value: Any) -> bytes:
    """A CSV file and a command line have no types, so 7 is "7" and "7.0", True is "true", and midnight is its day."""
    text = unicodedata.normalize("NFC", as_text(value).strip())
    if len(text) > _LONGEST_VALUE:
        text = xxhash.xxh3_128_hexdigest(text.encode())
    elif text in ("True", "TRUE", "False", "FALSE"):
        text = text.lower()
    elif padded := _PADDED.fullmatch(text):
        text = padded[1] or padded[2]
    return f"{_name_key(name)}={text}".encode()
