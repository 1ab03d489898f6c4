"""From what the user gave to `build` to opened sources."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from esa_indexer.documents import Document, ReadOptions, Source
from esa_indexer.errors import InputError, SourceError
from esa_indexer.sources.python_objects import is_data_frame, open_objects


def open_sources(inputs: Any, options: ReadOptions) -> list[Source]:
    """Open paths, Sources, collections of documents, or a list that mixes them."""
    sources = []
    for part in _parts(inputs):
        if isinstance(part, Source):
            sources.append(part)
        elif isinstance(part, Path):
            sources.append(_open_path(part, options))
        else:
            sources.append(open_objects(part, options))
    return sources


def _open_path(path: Path, options: ReadOptions) -> Source:
    from esa_indexer.sources.compression import plain_name
    from esa_indexer.sources.jsonl import json_rows
    from esa_indexer.sources.records import row_batches

    if not path.exists():
        raise SourceError(f"{path} does not exist. Check the path.")
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return Source(
        plain_name(path).stem,
        lambda: chain.from_iterable(row_batches(json_rows(f, options), options, str(f)) for f in files),
        files,
        sum(file.stat().st_size for file in files),
    )


def _parts(inputs: Any) -> Iterator[Any]:
    """Each path, Source and collection of documents."""
    if _is_named(inputs):
        yield inputs if isinstance(inputs, Source) else Path(inputs).expanduser()
    elif is_data_frame(inputs) or hasattr(inputs, "items"):
        yield inputs
    elif isinstance(inputs, list | tuple):
        for are_documents, run in groupby(inputs, _is_document):
            yield from [list(run)] if are_documents else chain.from_iterable(map(_parts, run))
    elif isinstance(inputs, Iterable) and not isinstance(inputs, bytes):
        yield inputs
    else:
        raise InputError(
            f"Cannot build from {inputs!r:.60}. Give paths, (title, text) pairs, dicts or a DataFrame."
        )


def _is_named(value: Any) -> bool:
    return isinstance(value, str | os.PathLike | Source)


def _is_document(value: Any) -> bool:
    """Whether an item of a list is one document rather than a source of them."""
    if isinstance(value, tuple | list):
        return len(value) == 2 and isinstance(value[0], str | int | None)
    return isinstance(value, Document | Mapping)
