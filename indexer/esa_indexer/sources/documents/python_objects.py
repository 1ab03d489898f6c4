"""Documents that are Python objects already: iterables, dicts, data frames and LangChain's documents."""

import datetime
from collections.abc import Iterable, Iterator, Mapping
from numbers import Number
from pathlib import PurePath
from typing import Any

from esa_indexer.base.errors import InputError
from esa_indexer.index.document import Document
from esa_indexer.io.row_slice import RowSlice
from esa_indexer.sources.documents.frames import MAX_BATCH_ROWS, frame_rows, is_frame, is_pandas_series
from esa_indexer.sources.documents.layout import named_text_columns, text_columns
from esa_indexer.sources.documents.records import row_batches
from esa_indexer.sources.source import BATCH_BYTES, Batch, ReadOptions, Source

SOURCE_NAME = "documents"
DOCUMENT_FIELDS = {"title", "text", "id", "url", "links", "categories", "key", "aliases", "synonyms"}
_SCALARS = (str, bytes, Number, datetime.date, PurePath, type(None))


def is_collection(value: Any) -> bool:
    """Whether `value` holds documents in a way that is known. Other iterables may yield columns or field names."""
    if isinstance(value, Mapping) or is_frame(value) or is_pandas_series(value):
        return True
    is_record = any(hasattr(type(value), name) for name in ("__pydantic_fields_set__", "__fields__"))
    has_other_items = is_record or hasattr(value, "columns") or hasattr(value, "items")
    return isinstance(value, Iterable) and not isinstance(value, bytes | bytearray) and not has_other_items


def is_langchain_document(value: Any) -> bool:
    return isinstance(getattr(value, "page_content", None), str)


def open_objects(collection: Any, options: ReadOptions) -> Source:
    """Stream (title, text) pairs, dicts or documents, a dict of title to text, or a data frame's rows."""
    label = "The DataFrame" if is_frame(collection) else "The input"
    started = False

    def batches() -> Iterator[Batch]:
        nonlocal started
        if started and isinstance(collection, Iterator):
            raise InputError("These documents come from an iterator that was read already. Pass a new one.")
        started = True
        return row_batches(_slices(_items(collection, options)), options, label)

    return Source(SOURCE_NAME, batches)


def _items(collection: Any, options: ReadOptions) -> Iterable[Any]:
    if is_frame(collection):
        return frame_rows(collection)
    if is_pandas_series(collection):
        return collection.astype(object).where(collection.notna(), None).items()
    return _mapping_items(collection, options) if isinstance(collection, Mapping) else _with_frames_spread(collection)


def _with_frames_spread(items: Iterable[Any]) -> Iterator[Any]:
    """A reader may yield a large table in chunks."""
    for item in items:
        if not isinstance(item, dict | tuple) and is_frame(item):
            yield from frame_rows(item)
        else:
            yield item


def _mapping_items(mapping: Mapping[Any, Any], options: ReadOptions) -> Iterable[Any]:
    """A dict holds columns, one document, records by their ids, or texts by their titles."""
    names_columns = named_text_columns(options) or text_columns(list(mapping))
    if names_columns and not any(isinstance(value, _SCALARS) for value in mapping.values()):
        return _column_rows(mapping)
    if ({"title", "text"} <= mapping.keys() <= DOCUMENT_FIELDS) or {"id", "text"} <= mapping.keys():
        return [mapping]
    if all(isinstance(value, Mapping) for value in mapping.values()):
        return ({"id": key, **record} for key, record in mapping.items())
    return mapping.items()


def _column_rows(mapping: Mapping[Any, Any]) -> Iterator[dict[Any, Any]]:
    if not all(isinstance(cells, Iterable) for cells in mapping.values()):
        raise InputError("This dict holds neither texts nor columns. Give each title one text.")
    columns = [list(cells.values() if isinstance(cells, Mapping) else cells) for cells in mapping.values()]
    if len(set(map(len, columns))) > 1:
        raise InputError("The columns of this dict differ in length. Give each title one text.")
    return (dict(zip(mapping, row, strict=True)) for row in zip(*columns, strict=True))


def _slices(items: Iterable[Any]) -> Iterator[RowSlice]:
    part: list[Any] = []
    characters = number = 0
    for number, item in enumerate(items, 1):
        part.append(row := _as_row(item, number))
        characters += _characters(row)
        if characters >= BATCH_BYTES or len(part) == MAX_BATCH_ROWS:
            yield RowSlice("Item", range(number + 1 - len(part), number + 1), part)
            part, characters = [], 0
    if part:
        yield RowSlice("Item", range(number + 1 - len(part), number + 1), part)


def _as_row(item: Any, number: int) -> Any:
    """A copy in plain types: a generator may refill one dict for every row, and a class may not pickle."""
    if isinstance(item, Mapping):
        return dict(item)
    if not isinstance(item, tuple | list):
        return _langchain_row(item) if is_langchain_document(item) else item
    if hasattr(item, "_asdict") and (len(item) != 2 or "text" in item._asdict()):
        return item._asdict()
    if len(item) == 2 and is_langchain_document(item[1]):
        return _langchain_row(item[1]) | {"title": item[0]}
    for cell in item:
        if not _is_text(cell):
            raise InputError(
                f"Item {number} holds a {type(cell).__name__} where a title or text belongs. Give strings."
            )
    return tuple(item)


def _is_text(cell: Any) -> bool:
    """Whether a cell has words of its own. Those of any other object would be its repr or its field names."""
    if isinstance(cell, _SCALARS) or type(cell).__name__ in ("NAType", "UUID"):
        return True
    is_list = isinstance(cell, list | tuple) or getattr(cell, "ndim", None) == 1
    return is_list and all(isinstance(part, _SCALARS) for part in cell)


def _langchain_row(document: Any) -> dict[str, Any]:
    """The metadata are columns. Without a title among them, the file that a loader names as the source serves."""
    metadata = dict(document.metadata or {})
    if getattr(document, "id", None) is not None:
        metadata["id"] = document.id
    origin = str(metadata.get("source") or "")
    is_url = "://" in origin
    title = metadata.get("title") or (origin if is_url else PurePath(origin).stem.replace("_", " "))
    return {"url": origin if is_url else None} | metadata | {"title": title, "text": document.page_content}


def _characters(item: Any) -> int:
    if isinstance(item, Document):
        return len(item.text)
    cells = item.values() if isinstance(item, dict) else item if isinstance(item, tuple) else ()
    return sum(len(cell) for cell in cells if isinstance(cell, str))
