"""From what the user gave to `build` to opened sources."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

from esa_indexer.base.errors import InputError
from esa_indexer.sources.documents.frames import is_frame
from esa_indexer.sources.documents.grouping import group_sources
from esa_indexer.sources.documents.layout import maps_titles_to_texts
from esa_indexer.sources.documents.python_objects import is_collection, is_langchain_document, open_objects
from esa_indexer.sources.documents.tables import TABLE
from esa_indexer.sources.paths import FileGroup, FileGrouper, open_group
from esa_indexer.sources.places import named_apart
from esa_indexer.sources.source import ReadOptions, Record, Source

EXPECTED = "Give paths, (title, text) pairs, dicts, LangChain documents, or a pandas, polars or pyarrow table."


def open_sources(inputs: Any, options: ReadOptions) -> list[Source]:
    """Open a path, a Source, a collection of documents, or a list that mixes them, in the order given."""
    grouper = FileGrouper(options)
    parts: list[Any] = []
    for part in _parts(inputs, options):
        parts += grouper.add(part) if isinstance(part, Path) else [part]
    if not parts:
        raise InputError(f"There is nothing to build from: the list is empty. {EXPECTED}")
    sources = named_apart([_open(part, options) for part in parts], options.earlier_places)
    return sources if options.group_by is None else _grouped(parts, sources, options.group_by)


def _open(part: Any, options: ReadOptions) -> Source:
    if isinstance(part, FileGroup):
        return open_group(part, options)
    return part if isinstance(part, Source) else open_objects(part, options)


def _grouped(parts: list[Any], sources: list[Source], column: str) -> list[Source]:
    """Merge all tables into one source, so that a value makes one concept across them. Other sources follow it."""
    tables: list[Source] = []
    others: list[Source] = []
    for part, source in zip(parts, sources, strict=True):
        is_table = part.has_columns if isinstance(part, FileGroup) else not isinstance(part, Source)
        if isinstance(part, FileGroup) and not is_table and any(file.format is TABLE for file in part.files):
            raise InputError(f"{part.folder} holds texts too, which have no column {column!r}. Name its tables.")
        (tables if is_table else others).append(source)
    if not tables:
        raise InputError(
            f"`group_by` needs a table with the column {column!r}, and no source has columns. Leave it out."
        )
    return [group_sources(tables), *others]


def _parts(inputs: Any, options: ReadOptions) -> Iterator[Any]:
    """Each path, Source and collection of documents."""
    if isinstance(inputs, Source):
        yield inputs
    elif isinstance(inputs, str | os.PathLike):
        if not os.fspath(inputs) or "\0" in os.fspath(inputs):
            raise InputError(f"{inputs!r:.60} is no path. {EXPECTED}")
        yield Path(os.path.expanduser(inputs))
    elif is_langchain_document(inputs):
        yield [inputs]
    elif not is_collection(inputs):
        raise InputError(f"Cannot build from {inputs!r:.60}, of type {type(inputs).__name__}. {EXPECTED}")
    elif is_frame(inputs) or hasattr(inputs, "items"):
        yield inputs
    elif isinstance(inputs, list | tuple):
        yield from _listed_parts(inputs, options)
    else:
        items = iter(inputs)
        first = list(islice(items, 1))
        if first and _is_path(first[0]):
            # Path.glob and sets come in no fixed order.
            yield from _parts(sorted([*first, *items], key=str), options)
        elif first and isinstance(first[0], Source):
            yield from _parts([*first, *items], options)
        else:
            yield chain(first, items) if isinstance(inputs, Iterator) else inputs


def _listed_parts(items: Sequence[Any], options: ReadOptions) -> Iterator[Any]:
    for are_documents, group in groupby(items, _is_document):
        run = list(group)
        if not are_documents:
            yield from (part for item in run for part in _parts(item, options))
        elif len(run) == 1 and maps_titles_to_texts(run[0], options):
            yield run[0]
        else:
            yield run


def _is_document(value: Any) -> bool:
    """Whether an item of a list is one document rather than a source of them."""
    if isinstance(value, tuple | list):
        return bool(value) and not _holds_documents(value[0])
    return isinstance(value, Mapping | Record) or is_langchain_document(value)


def _holds_documents(value: Any) -> bool:
    """Whether a value is a document or a source, and so cannot be the title in a pair."""
    is_known = isinstance(value, os.PathLike | Source | Mapping | tuple | list | Record)
    return is_known or is_frame(value) or is_langchain_document(value)


def _is_path(value: Any) -> bool:
    return isinstance(value, os.PathLike) or (isinstance(value, str) and os.path.exists(value))
