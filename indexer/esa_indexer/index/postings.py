"""A field's postings, as they are handed to the writer."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from esa_indexer.base.rows import Array, Rows, from_entries, side_by_side, starts_of

POSTINGS_AT_ONCE = 1 << 18
"""Enough to spread numpy's cost per call, and few enough to stay in the processor's cache."""


class FieldPostings(NamedTuple):
    terms: Sequence[bytes]
    """In byte order."""
    postings: Rows
    """Per term, at least one document, in rising order, and the term's count in it."""
    lengths: Array
    """Per document, the sum of its counts."""


def invert_terms(documents: Iterable[Sequence[bytes]]) -> FieldPostings:
    """From each document's terms. For a field with only a few in each."""
    documents = list(documents)
    terms = sorted(set().union(*documents))
    ranks = {term: rank for rank, term in enumerate(terms)}
    lengths = np.array([*map(len, documents)], np.int64)
    rows = np.array([ranks[term] for own in documents for term in own], np.int64)
    docs = np.repeat(np.arange(len(documents)), lengths)
    return FieldPostings(terms, from_entries(rows, docs, np.ones(len(docs), np.uint32), len(terms)), lengths)


def join_postings(parts: Sequence[FieldPostings]) -> FieldPostings:
    """The documents of each part follow those of the one before."""
    terms = sorted(dict.fromkeys(term for part in parts for term in part.terms))
    ranks = {term: rank for rank, term in enumerate(terms)}
    spread, first = [], 0
    for part in parts:
        sizes = np.zeros(len(terms), np.int64)
        sizes[[*map(ranks.__getitem__, part.terms)]] = part.postings.sizes
        spread.append(Rows(starts_of(sizes), part.postings.ids + np.uint32(first), part.postings.values))
        first += len(part.lengths)
    return FieldPostings(terms, side_by_side(spread), np.concatenate([part.lengths for part in parts]))
