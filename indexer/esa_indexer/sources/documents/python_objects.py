"""Documents that are Python objects already: iterables, dicts and DataFrames."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from esa_indexer.base.errors import InputError
from esa_indexer.index.document import Document
from esa_indexer.io.row_slice import RowSlice
from esa_indexer.sources.documents.records import row_batches
from esa_indexer.sources.source import BATCH_BYTES, Batch, ReadOptions, Source

SOURCE_NAME = "documents"
DOCUMENT_FIELDS = {"title", "text", "id", "url", "links", "categories"}
MAX_BATCH_ROWS = 20_000


def is_data_frame(value: Any) -> bool:
    """Without importing pandas."""
    return hasattr(value, "itertuples") and hasattr(value, "columns")


def open_objects(collection: Iterable[Any], options: ReadOptions) -> Source:
    """Stream (title, text) pairs, dicts or Documents, a dict of title to text, or a DataFrame's rows."""
    label = "The DataFrame" if is_data_frame(collection) else "The input"
    started = False

    def batches() -> Iterator[Batch]:
        nonlocal started
        if started and isinstance(collection, Iterator):
            raise InputError("These documents come from an iterator that was read already. Pass a new one.")
        started = True
        return row_batches(_slices(_items(collection)), options, label)

    return Source(SOURCE_NAME, batches)


def _items(collection: Any) -> Iterable[Any]:
    if is_data_frame(collection):
        return _frame_rows(collection)
    if isinstance(collection, Mapping) and {"title", "text"} <= collection.keys() <= DOCUMENT_FIELDS:
        if isinstance(collection["title"], str):
            return [collection]
        if len({len(cells) for cells in collection.values()}) > 1:
            raise InputError("The columns of this dict differ in length. Give each title one text.")
        return (dict(zip(collection, row, strict=True)) for row in zip(*collection.values(), strict=True))
    # A pandas Series, like a dict, maps titles to texts.
    return collection.items() if hasattr(collection, "items") else collection


def _frame_rows(frame: Any) -> Iterator[dict[Any, Any]]:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    for start in range(0, len(frame), MAX_BATCH_ROWS):
        part = frame.iloc[start : start + MAX_BATCH_ROWS].astype(object)
        for row in part.where(part.notna(), None).itertuples(index=False, name=None):
            yield dict(zip(frame.columns, row, strict=True))


def _slices(items: Iterable[Any]) -> Iterator[RowSlice]:
    part: list[Any] = []
    characters = number = 0
    for number, item in enumerate(items, 1):
        # A generator may refill one dict for every row, and a named tuple's class may not pickle.
        if isinstance(item, Mapping):
            item = dict(item)
        elif isinstance(item, tuple | list):
            item = item._asdict() if hasattr(item, "_asdict") and _has_names(item) else tuple(item)
        part.append(item)
        characters += _characters(item)
        if characters >= BATCH_BYTES or len(part) == MAX_BATCH_ROWS:
            yield RowSlice("Item", range(number + 1 - len(part), number + 1), part)
            part, characters = [], 0
    if part:
        yield RowSlice("Item", range(number + 1 - len(part), number + 1), part)


def _has_names(item: Any) -> bool:
    """Whether a named tuple is to be read by its field names rather than as (title, text)."""
    return len(item) != 2 or "text" in item._fields


def _characters(item: Any) -> int:
    if isinstance(item, Document):
        return len(item.text)
    cells = item.values() if isinstance(item, dict) else item if isinstance(item, tuple) else ()
    return sum(len(cell) for cell in cells if isinstance(cell, str))
