"""Finds or computes each segment's summary: its documents' exact lengths and their names."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.array_file import read_arrays
from esa_indexer.progress import progress_bar
from esa_indexer.rows import Array, runs
from esa_indexer.schema import TITLE, URL
from esa_indexer.summary import SUMMARY_ENDING, length_key, summarise_stored
from esa_indexer.whoosh_format.files import IndexFiles
from esa_indexer.whoosh_format.pickles import StandIn, untrusted
from esa_indexer.whoosh_format.segment_reader import SegmentReader
from esa_search.knowledge.disk_cache import cached
from esa_search.knowledge.fields import Fields

POSTINGS_AT_ONCE = 1 << 18
"""Enough to spread numpy's cost per call, and few enough to stay in the processor's cache."""
_LONGEST_TITLE = 300


def summarise(
    segment: SegmentReader, files: IndexFiles, fields: Fields, ours: bool, trust: bool
) -> dict[str, Array]:
    if ours and fields.title == TITLE and isinstance(files.place, Path):
        summary = read_arrays(files.place / f"{segment.name}{SUMMARY_ENDING}")
        if summary is not None:
            return summary
    measured = [name for name in (*fields.text, fields.title_words) if name]

    def compute() -> dict[str, Array]:
        stored = [_names(segment, doc, files, fields, ours, trust) for doc in range(segment.doc_count)]
        return summarise_stored(stored) | {length_key(name): _lengths(segment, name) for name in measured}

    return cached(files, (segment.identity, measured, fields.title, fields.url, ours, trust), compute)


def _lengths(segment: SegmentReader, field: str) -> Array:
    """Whoosh's own are rounded to one byte."""
    terms = segment.terms(field)
    sizes = np.array(segment.doc_counts(field, terms), np.int64)
    lengths = np.zeros(segment.doc_count, np.int64)
    with progress_bar(f"Reading {field}, once", int(sizes.sum()), " postings") as advance:
        for first, stop in runs(sizes, POSTINGS_AT_ONCE):
            postings = segment.postings(field, terms[first:stop])
            np.add.at(lengths, postings.ids, postings.values.astype(np.int64))
            advance(len(postings.ids))
    return lengths


def _names(
    segment: SegmentReader, doc: int, files: IndexFiles, fields: Fields, ours: bool, trust: bool
) -> Mapping[str, Any]:
    stored = segment.stored_fields(doc)
    title = stored.get(fields.title or "")
    if isinstance(title, StandIn):
        if not trust:
            raise untrusted(title.stands_for, f"The title field {fields.title!r} of {files}")
        title = segment.stored_fields(doc, trust=True)[fields.title or ""]
    url = stored.get(fields.url or "")
    return {**(stored if ours else {}), TITLE: _as_title(title), URL: url if isinstance(url, str) else None}


def _as_title(value: Any) -> str:
    if isinstance(value, list | tuple):
        value = ", ".join(str(item) for item in value if isinstance(item, str | int))
    if isinstance(value, bytes):
        value = value.decode("utf-8", "replace")
    return "" if value is None else " ".join(str(value)[:_LONGEST_TITLE].split())
