"""The terms of the concepts' titles, as the analyzer of their texts gives them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.analysis.word_table import pack_words, unpack_words
from esa_indexer.base.rows import Array, Rows, from_entries, spans
from esa_indexer.index.columns import TITLE
from esa_indexer.index.reader import Index
from esa_indexer.index.stored_names import NameFields


class IndexedTitles:
    """From a field that has them already."""

    def __init__(self, index: Index, field: str) -> None:
        self._index, self._field = index, field

    def lengths(self) -> Array:
        return self._index.lengths(self._field)

    def postings(self, terms: Sequence[bytes]) -> Rows:
        return self._index.postings(self._field, terms)


class StoredTitles:
    """Counted from the stored titles, which the index has not analysed, or has analysed otherwise."""

    def __init__(self, index: Index, names: NameFields, analyzer: Any, cache_key: Any) -> None:
        def count() -> dict[str, Array]:
            counter = TermCounter(analyzer)
            counts = counter.count(index.column(TITLE, None, names).tolist())
            terms = counter.terms(np.arange(counter.term_count))
            order = sorted(range(len(terms)), key=terms.__getitem__)
            postings = from_entries(np.argsort(order)[counts.ids], counts.row_numbers(), counts.values, len(terms))
            packed = np.frombuffer(pack_words([terms[number] for number in order]), np.uint8)
            return postings._asdict() | {"terms": packed, "lengths": counts.sums(counts.values)}

        arrays = count() if cache_key is None else index.cached(("title words", names, cache_key), count)
        self._postings = Rows(*(arrays[name] for name in Rows._fields))
        self._terms, self._lengths = unpack_words(arrays["terms"].tobytes()), arrays["lengths"]

    def lengths(self) -> Array:
        return self._lengths

    def postings(self, terms: Sequence[bytes]) -> Rows:
        # A term that is not there gets an empty span.
        firsts, stops = ([find(self._terms, term) for term in terms] for find in (bisect_left, bisect_right))
        starts, entries = spans(self._postings.starts[firsts], self._postings.starts[stops])
        return Rows(starts, self._postings.ids[entries], self._postings.values[entries])
