"""One commit of a collection, as documents and their passages."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from esa_indexer.base.rows import Array, spans
from esa_indexer.base.top_k import top_k
from esa_indexer.index.columns import ALIASES, DIGEST, KEY, METADATA, PAGE_ID, PASSAGES, SOURCE, TITLE, URL
from esa_indexer.index.document import Document
from esa_indexer.index.metadata import decode_metadata
from esa_indexer.index.reader import Index
from esa_indexer.index.schema import TEXT
from esa_search.tasks.search import layout

_RECENT_RECORDS = 32  # the documents that give feedback are mostly hits as well


class Entry(NamedTuple):
    """A document as a collection holds it."""

    id: int
    source: str
    document: Document
    digest: int = 0
    """Of its original in the Whoosh index that the collection follows; 0 if it came from elsewhere."""


class Documents:
    def __init__(self, index: Index) -> None:
        ids, counts = index.column(PAGE_ID), index.column(PASSAGES)
        firsts = np.flatnonzero((counts > 0) | (ids != np.roll(ids, 1)))
        sizes = np.diff(firsts, append=len(ids))
        # When stock Whoosh deletes a passage, the document's others go with it.
        is_whole = (counts[firsts] > 0) & (sizes >= counts[firsts])
        self._starts, rows = spans(firsts[is_whole], (firsts + counts[firsts])[is_whole])
        self.passages = index if len(rows) == len(ids) else index.subset(rows)
        self.firsts = self.passages if len(rows) == len(self) else self.passages.subset(self._starts[:-1])
        """Each document's first passage, so that documents can be found by their columns."""
        self.ids = ids[firsts[is_whole]]
        self.of_passage = np.repeat(np.arange(len(self)), np.diff(self._starts))
        self.stored = lru_cache(_RECENT_RECORDS)(self.passages.stored)
        """By passage."""

    def __len__(self) -> int:
        return len(self._starts) - 1

    def passages_of(self, docs: Array) -> Array:
        return spans(self._starts[docs], self._starts[docs + 1])[1]

    def rows_to_delete(self, docs: Array) -> Array:
        """The Whoosh documents of these, and of any that are no longer whole."""
        staying = np.delete(self.passages.doc_numbers, self.passages_of(docs))
        return np.delete(self.passages.whole.doc_numbers, staying)

    def sizes(self) -> Array:
        """Per document, its number of terms."""
        return np.bincount(self.of_passage, self.passages.lengths(TEXT), len(self)).astype(np.int64)

    def best_passages(self, scores: Array, k: int) -> Array:
        """The best passage of each of the `k` best documents, best first."""
        count = k if self.firsts is self.passages else 4 * k
        while True:
            passages = top_k(scores, count)
            firsts = np.unique(self.of_passage[passages], return_index=True)[1]
            if len(firsts) >= k or len(passages) < count:
                return passages[np.sort(firsts)[:k]]
            count *= 8

    def document_of(self, passage: int) -> dict[str, Any]:
        """The stored fields of its document's first passage."""
        return self.stored(int(self._starts[self.of_passage[passage]]))

    def text_of(self, passage: int) -> str:
        own = self.stored(passage)
        return self.document_of(passage).get(TEXT, "")[own.get(layout.START) : own.get(layout.END)]

    def searched_text(self, passage: int) -> str:
        document = self.document_of(passage)
        return layout.searched_text(document.get(TITLE, ""), document.get(ALIASES, ""), self.text_of(passage))

    def entries(self) -> Iterator[Entry]:
        for one in map(self.firsts.stored, range(len(self))):
            document = Document(
                one.get(TITLE, ""), one.get(TEXT, ""), one.get(URL), lead="" if one.get(layout.UNORDERED) else None,
                key=one.get(KEY), aliases=one.get(ALIASES, "").splitlines(),
                metadata=decode_metadata(one.get(METADATA)),
            )  # fmt: skip
            yield Entry(one.get(PAGE_ID, -1), one.get(SOURCE, ""), document, one.get(DIGEST, 0))
