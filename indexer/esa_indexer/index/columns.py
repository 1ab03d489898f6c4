"""The stored columns: one value for each document, which can be read without unpickling the document."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from esa_indexer.base.array_file import pack_strings, unpack_strings
from esa_indexer.base.rows import Array
from esa_indexer.index.document import Document

TITLE, URL, SOURCE, INCOMING_LINKS, PAGE_ID, SENSE = "title", "url", "source", "incoming_links", "page_id", "sense"
COLUMNS: dict[str, Any] = {TITLE: "", URL: "", SOURCE: "", INCOMING_LINKS: -1, PAGE_ID: -1, SENSE: False}
"""Each column, with the value that stands for none and gives the column its type."""
DOCUMENT_COLUMNS = [field.name for field in fields(Document) if field.name in COLUMNS]
"""Those that a build takes from the `Document` attribute of the same name."""


def pack_columns(columns: Mapping[str, Sequence[Any]]) -> dict[str, Array]:
    """The arrays for those of `columns` that are in `COLUMNS`. None is a missing value."""
    arrays: dict[str, Array] = {}
    for name in filter(COLUMNS.__contains__, columns):
        missing = COLUMNS[name]
        values = [missing if value is None else value for value in columns[name]]
        arrays |= pack_strings(name, values) if isinstance(missing, str) else {name: np.array(values, type(missing))}
    return arrays


def unpack_column(arrays: Mapping[str, Array], name: str, rows: Array) -> Array:
    if isinstance(COLUMNS[name], str):
        return np.array(unpack_strings(arrays, name, rows), object)
    return arrays[name][rows]
