"""The stored columns: one value for each document, which can be read without unpickling the document."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from esa_indexer.base.array_file import find_strings, pack_strings, unpack_strings
from esa_indexer.base.rows import Array
from esa_indexer.index.document import Document
from esa_indexer.index.metadata import encode_metadata

TITLE, URL, SOURCE, INCOMING_LINKS, PAGE_ID, SENSE = "title", "url", "source", "incoming_links", "page_id", "sense"
KEY, METADATA, ALIASES, PASSAGES, DIGEST = "key", "metadata", "aliases", "passages", "digest"
NAMES, ANCHORS = "names", "anchors"
"""What a concept's own text calls it, and what links and redirects do, as `encode_names` gives them."""
EXAMPLES = "examples"
COLUMNS: dict[str, Any] = {
    **dict.fromkeys((TITLE, URL, SOURCE, KEY, METADATA, ALIASES, NAMES, ANCHORS), ""),
    INCOMING_LINKS: -1,
    PAGE_ID: -1,
    SENSE: False,
    EXAMPLES: 0,
    PASSAGES: 1,
    DIGEST: 0,
}
"""Each column, with the value that stands for none and gives the column its type."""
DOCUMENT_COLUMNS = TITLE, URL, PAGE_ID, KEY, METADATA, ALIASES
CONCEPT_COLUMNS = *DOCUMENT_COLUMNS, SOURCE, INCOMING_LINKS, SENSE, NAMES, ANCHORS, EXAMPLES


def document_columns(documents: Sequence[Document]) -> dict[str, list[Any]]:
    """The values for `DOCUMENT_COLUMNS`."""
    return {
        TITLE: [one.title for one in documents],
        URL: [one.url for one in documents],
        PAGE_ID: [one.page_id for one in documents],
        KEY: [one.key for one in documents],
        METADATA: [
            encode_metadata(one.all_metadata()) if one.metadata or one.categories else None for one in documents
        ],
        ALIASES: ["\n".join(one.aliases) for one in documents],
    }


def pack_columns(columns: Mapping[str, Sequence[Any]]) -> dict[str, Array]:
    """The arrays for those of `columns` that are in `COLUMNS`. None is a missing value. An empty column has none."""
    arrays: dict[str, Array] = {}
    for name in filter(COLUMNS.__contains__, columns):
        missing = COLUMNS[name]
        values = [missing if value is None else value for value in columns[name]]
        if values.count(missing) < len(values):
            is_text = isinstance(missing, str)
            arrays |= pack_strings(name, values) if is_text else {name: np.array(values, type(missing))}
    return arrays


def missing_values(name: str, count: int) -> Array:
    return np.full(count, COLUMNS[name], object if isinstance(COLUMNS[name], str) else None)


def unpack_column(arrays: Mapping[str, Array], name: str, rows: Array) -> Array:
    if name not in arrays:
        return missing_values(name, len(rows))
    if isinstance(COLUMNS[name], str):
        return np.array(unpack_strings(arrays, name, rows), object)
    return arrays[name][rows]


def find_in_column(arrays: Mapping[str, Array], name: str, values: Collection[str]) -> Array:
    """The rows of a column of text that hold one of `values`."""
    return find_strings(arrays, name, values) if name in arrays else np.zeros(0, np.int64)
