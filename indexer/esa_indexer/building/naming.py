"""Finds the documents that a user names by key or title, in order to replace or remove them."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.base.checks import is_no_list
from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array
from esa_indexer.index.columns import KEY, SOURCE, TITLE
from esa_indexer.index.reader import Index
from esa_indexer.io.names import label_key
from esa_indexer.sources.documents.records import clean_key
from esa_indexer.sources.places import read_places
from esa_indexer.sources.source import Source

_MOST_LISTED = 5
_PART = re.compile(r"#\d+$")


def find_replaced(index: Index, source: Source, keys: Sequence[str | None], titles: Sequence[str]) -> list[int | None]:
    """For each of a source's new documents, the one that it replaces, if any."""
    by_key = _grouped(index, KEY, [*filter(None, keys)])
    found = np.array([doc for docs in by_key.values() for doc in docs], np.int64)
    source_of, title_of = (
        dict(zip(found.tolist(), index.column(name, found), strict=True)) for name in (SOURCE, TITLE)
    )

    places = read_places(index.notes.places, index.folder) if index.folder and len(found) else {}

    def replaced(key: str, title: str) -> int | None:
        docs = by_key[key]
        if own := [doc for doc in docs if source_of[doc] == source.name]:
            return own[0]
        # 2024/january.md is no new version of 2023/january.md, but it is of itself, once added alone.
        if source.place and (file := _file_of(source.place, key)):
            docs = [doc for doc in docs if places.get(source_of[doc]) == file]
        # A wiki's page numbers are not the user's, whose row 12 is no new version of Anarchism.
        docs = [
            doc for doc in docs if title_of[doc] == title or not (source.is_wiki or source_of[doc] in index.notes.wikis)
        ]
        if len(docs) > 1:
            raise InputError(
                f"The key {key!r:.200} stands in several sources of {index}: {_listed(map(source_of.get, docs))}. "
                "Remove the one that you mean first, or name the new file as its source is named."
            )
        return next(iter(docs), None)

    return [replaced(key, title) if key in by_key else None for key, title in zip(keys, titles, strict=True)]


def listed_names(names: Any) -> list[Any]:
    """Keys or titles as text, and results as they are."""
    if is_no_list(names) or _is_result(names):
        raise InputError(f"Give a list of keys or titles, not a single {type(names).__name__}: [{names!r:.60}].")
    return [name if _is_result(name) else clean_key(name) or "" for name in names]


def find_documents(index: Index, names: Sequence[Any], source: str | None, noun: str, ids: Array) -> Array:
    """For what `listed_names` gave. `ids` are those that results have, by document."""
    results = [name for name in names if not isinstance(name, str)]
    found = set(find_named(index, [name for name in names if isinstance(name, str)], source, noun).tolist())
    by_key = _grouped(index, KEY, [one.key for one in results if one.key])
    by_title = _grouped(index, TITLE, [one.title for one in results if not one.key])
    for one in results:
        docs = np.array((by_key.get(one.key) if one.key else by_title.get(one.title)) or [], np.int64)
        docs = docs[(index.column(SOURCE, docs) == (one.source or "")) & (index.column(KEY, docs) == (one.key or ""))]
        # Without a key, only the id tells it from a namesake.
        if len(docs := docs if one.key and len(docs) == 1 else docs[ids[docs] == one.id]) != 1:
            raise InputError(f"{index} has changed, and no longer has the {noun} {one.title!r:.200} as it was found.")
        found.add(int(docs[0]))
    return np.array(sorted(found), np.int64)


def find_named(index: Index, names: Sequence[str], source: str | None, noun: str, by_title: bool = True) -> Array:
    """Each name is a key, or else an exact title. Documents that neither key nor source tells apart count as one."""
    found = {name: _not_from_wikis(index, docs) for name, docs in _grouped(index, KEY, names, source).items()}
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


def _is_result(value: Any) -> bool:
    return all(hasattr(value, name) for name in ("id", "key", "title", "source"))


def _file_of(place: Path, key: str) -> Path | None:
    """The file that a source's key stands for, if it is a path."""
    name = _PART.sub("", key)
    return place if place.name == name else place / name if os.path.isfile(place / name) else None


def _not_from_wikis(index: Index, docs: list[int]) -> list[int]:
    """A key is the user's own before it is a wiki's page number."""
    sources = index.column(SOURCE, np.array(docs)) if len(docs) > 1 else ()
    return [doc for doc, name in zip(docs, sources, strict=False) if name not in index.notes.wikis] or docs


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


def _listed(values: Iterable[str | None]) -> str:
    distinct = list(dict.fromkeys(values))
    more = f" and {len(distinct) - _MOST_LISTED:,} more" if len(distinct) > _MOST_LISTED else ""
    return ", ".join(f"{value!r:.200}" for value in distinct[:_MOST_LISTED]) + more


def keyless_notes(index: Index, source: Source, keys: Sequence[str | None], titles: Sequence[str]) -> list[str]:
    """Says so if new documents with keys look like new versions of some that have none, as all of format 1."""
    docs = index.find(TITLE, [title for key, title in zip(keys, titles, strict=True) if key])
    if not ((index.column(SOURCE, docs) == source.name) & (index.column(KEY, docs) == "")).any():
        return []
    return [
        f"{source.name} has earlier documents with the same titles and no keys. They stay: remove them, or build again."
    ]
