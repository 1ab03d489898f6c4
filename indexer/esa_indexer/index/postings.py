"""A field's postings, as they are handed to the writer."""

from collections.abc import Sequence
from typing import NamedTuple

from esa_indexer.base.rows import Array, Rows

POSTINGS_AT_ONCE = 1 << 18
"""Enough to spread numpy's cost per call, and few enough to stay in the processor's cache."""


class FieldPostings(NamedTuple):
    terms: Sequence[bytes]
    """In byte order."""
    postings: Rows
    """Per term, at least one document, in rising order, and the term's count in it."""
    lengths: Array
    """Per document, the sum of its counts."""
