"""Finds the documents that a user names by key or title, in order to replace or remove them."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array
from esa_indexer.index.columns import KEY, SOURCE, TITLE
from esa_indexer.index.reader import Index
from esa_indexer.io.compression import plain_name
from esa_indexer.io.names import label_key
from esa_indexer.sources.source import Source

_MOST_LISTED = 5
_PART = re.compile(r"#\d+$")


def find_replaced(index: Index, source: Source, keys: Sequence[str | None]) -> list[int | None]:
    """For each key of a source's new documents, the document that it replaces, if any."""
    by_key, replaced = _grouped(index, KEY, [*filter(None, keys)]), []
    found = [doc for docs in by_key.values() for doc in docs]
    source_of = dict(zip(found, index.column(SOURCE, np.array(found, np.int64)).tolist(), strict=True))
    for key in keys:
        docs = by_key.get(key or "", [])
        own = [doc for doc in docs if source_of[doc] == source.name]
        # 2024/january.md is no new version of 2023/january.md.
        if key and docs and not own and source.folder and os.path.isfile(source.folder / _PART.sub("", key)):
            docs = [doc for doc in docs if source_of[doc] == plain_name(Path(key)).stem]  # it was added by itself
        if len(docs) > 1 and not own:
            sources = _listed(source_of[doc] for doc in docs)
            raise InputError(
                f"The key {key!r:.200} stands in several sources of {index}: {sources}. "
                "Remove the one that you mean first, or name the new file as its source is named."
            )
        replaced.append(next(iter(own or docs), None))
    return replaced


def find_named(index: Index, names: Sequence[str], source: str | None, noun: str, by_title: bool = True) -> Array:
    """Each name is a key, or else an exact title. Documents that neither key nor source tells apart count as one."""
    found = _grouped(index, KEY, names, source)
    if by_title and (others := [name for name in names if name not in found]):
        found |= _grouped(index, TITLE, others, source)
    if missing := [name for name in names if name not in found]:
        raise InputError(
            f"{index} has no {noun} with the key{' or title' * by_title} {_listed(missing)}"
            f"{f' from the source {source!r}' * (source is not None)}.{_suggestion(index, missing[0])}"
        )
    for name, docs in found.items():
        if len(docs) > 1:
            keys, sources = (index.column(column, np.array(docs)).tolist() for column in (KEY, SOURCE))
            if len(set(keys)) > 1:
                advice = f"Give one of the keys {_listed(filter(None, keys))}, or a `source`"
                raise InputError(f"{len(docs):,} {noun}s of {index} are titled {name!r:.200}. {advice}.")
            if keys[0] and len(set(sources)) > 1:
                raise InputError(
                    f"{name!r:.200} stands in several sources of {index}: {_listed(sources)}. Choose with `source`."
                )
    return np.array(sorted({doc for docs in found.values() for doc in docs}), np.int64)


def _grouped(index: Index, column: str, values: Collection[str], source: str | None = None) -> dict[str, list[int]]:
    docs = index.find(column, [*filter(None, values)]) if values else np.zeros(0, np.int64)
    if source is not None:
        docs = docs[index.column(SOURCE, docs) == source]
    grouped = defaultdict(list)
    for doc, value in zip(docs.tolist(), index.column(column, docs).tolist(), strict=True):
        grouped[value].append(doc)
    return dict(grouped)


def _suggestion(index: Index, name: str) -> str:
    wanted, values = label_key(name), (value for column in (KEY, TITLE) for value in index.column(column))
    near = next((value for value in values if value and value != name and label_key(value) == wanted), None)
    return "" if near is None else f" Did you mean {near!r:.200}?"


def _listed(values: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(values))
    more = f" and {len(distinct) - _MOST_LISTED:,} more" if len(distinct) > _MOST_LISTED else ""
    return ", ".join(f"{value!r:.200}" for value in distinct[:_MOST_LISTED]) + more
