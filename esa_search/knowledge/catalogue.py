"""From a concept's number to its name, and back."""

import unicodedata
from collections import deque
from functools import cached_property
from itertools import islice, repeat

import numpy as np

from esa_indexer.base.rows import Array, Rows
from esa_indexer.index.columns import KEY, METADATA, SOURCE, TITLE, URL
from esa_indexer.index.reader import Index
from esa_indexer.index.stored_names import NameFields
from esa_search.results.concepts import Concept, ConceptList


class Catalogue:
    """Names are decoded when they are first asked for."""

    def __init__(self, index: Index, fields: NameFields) -> None:
        self._index, self._fields = index, fields
        self._names = np.empty((index.doc_count, 3), object)  # title, URL, source
        has_more = index.has_column(KEY, fields) or index.has_column(METADATA, fields)
        self._attributes = np.empty(index.doc_count, object) if has_more else None
        self._decoded = np.zeros(index.doc_count, bool)
        self._decode(np.zeros(1, np.int64))  # titles that cannot be read must fail now, not in the first query

    def column(self, name: str, ids: Array | None = None) -> Array:
        return self._index.column(name, ids, self._fields)

    @cached_property
    def titles(self) -> list[str]:
        return self.titles_of(np.arange(len(self._names)))

    def titles_of(self, ids: Array) -> list[str]:
        return self._names_of(ids)[:, 0].tolist()

    def concepts(self, ids: Array, weights: Array) -> list[Concept]:
        """In a subset, they get the ids that they have in the whole index."""
        titles, urls, sources = self._names_of(ids).T.tolist()
        values = zip(self._index.doc_numbers[ids].tolist(), titles, weights.tolist(), urls, sources, strict=True)
        concepts = list(map(tuple.__new__, repeat(Concept), values))  # thrice as fast as calling the class
        if self._attributes is not None:
            deque(map(object.__setattr__, concepts, repeat("__dict__"), self._attributes[ids].tolist()), maxlen=0)
        return concepts

    def concept_lists(self, rows: Rows) -> list[ConceptList]:
        concepts = iter(self.concepts(rows.ids, rows.values))
        return [ConceptList(islice(concepts, size)) for size in rows.sizes.tolist()]

    @cached_property
    def by_title(self) -> dict[str, int]:
        """The first concept of each title."""
        return dict(zip(reversed(self.titles), reversed(range(len(self.titles))), strict=True))

    def find(self, title: str) -> int | None:
        """The first concept of that title, or else of that key, or else whose title differs only in case or spacing."""
        exact = self.by_title[title] if title in self.by_title else self.find_exactly(title)
        exact = self._by_key.get(title) if exact is None else exact
        return self._by_folded_title.get(_folded(title)) if exact is None else exact

    def find_all(self, name: str) -> list[int]:
        """Likewise, with the other concepts that have the very title."""
        first = self.find(name)
        is_by_key = first is not None and _folded(self.titles[first]) != _folded(name)
        return [] if first is None else [first] if is_by_key else self._namesakes.get(self.titles[first], [first])

    def find_exactly(self, title: str) -> int | None:
        """For titles from a wiki, where Red Meat is not Red meat."""
        return self.by_title.get(title.replace("_", " "))

    @cached_property
    def _namesakes(self) -> dict[str, list[int]]:
        namesakes: dict[str, list[int]] = {}
        for id, title in enumerate(self.titles):
            if (first := self.by_title[title]) != id:
                namesakes.setdefault(title, [first]).append(id)
        return namesakes

    @cached_property
    def _by_key(self) -> dict[str, int]:
        return {key: id for id, key in reversed([*enumerate(self.column(KEY).tolist())]) if key}

    @cached_property
    def _by_folded_title(self) -> dict[str, int]:
        return {_folded(title): id for id, title in reversed([*enumerate(self.titles)])}

    def _names_of(self, ids: Array) -> Array:
        decoded = self._decoded[ids]
        if not decoded.all():
            self._decode(np.fromiter({*ids[~decoded].tolist()}, np.int64))  # np.unique would import numpy.ma
        return self._names[ids]

    def _decode(self, ids: Array) -> None:
        titles, urls, sources = (self.column(name, ids).tolist() for name in (TITLE, URL, SOURCE))
        numbers = self._index.doc_numbers[ids].tolist()
        self._names[ids, 0] = [title or f"Document {number}" for number, title in zip(numbers, titles, strict=True)]
        self._names[ids, 1] = [url or None for url in urls]
        self._names[ids, 2] = [source or None for source in sources]
        if self._attributes is not None:
            pairs = zip(self.column(KEY, ids).tolist(), self.column(METADATA, ids).tolist(), strict=True)
            self._attributes[ids] = [{"key": key or None, "stored_metadata": metadata} for key, metadata in pairs]
        self._decoded[ids] = True


def _folded(title: str) -> str:
    return unicodedata.normalize("NFC", " ".join(title.replace("_", " ").casefold().split()))
