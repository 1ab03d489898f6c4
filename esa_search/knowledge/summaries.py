"""Finds or computes each segment's summary: its documents' exact lengths and their names."""

from collections.abc import Callable, Mapping
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.base.array_file import read_arrays
from esa_indexer.base.errors import UntrustedIndexError
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, runs
from esa_indexer.index.disk_cache import cached
from esa_indexer.index.schema import TITLE, URL
from esa_indexer.index.summary import SUMMARY_ENDING, length_key, summarise_stored
from esa_indexer.index.whoosh_format.files import IndexFiles, reporting_damage
from esa_indexer.index.whoosh_format.pickles import StandIn
from esa_indexer.index.whoosh_format.segment_reader import SegmentReader
from esa_search.knowledge.fields import Fields

POSTINGS_AT_ONCE = 1 << 18
"""Enough to spread numpy's cost per call, and few enough to stay in the processor's cache."""
_LONGEST_TITLE = 300
_DATES: dict[str, Callable[..., date]] = {"datetime.date": date, "datetime.datetime": datetime}
_MADE_FROM_TEXT = {
    "decimal.Decimal",
    "django.utils.safestring.SafeString",
    "django.utils.safestring.SafeText",
    "markupsafe.Markup",
}


def summarise(segment: SegmentReader, files: IndexFiles, fields: Fields, ours: bool, trust: bool) -> dict[str, Array]:
    if ours and fields.title == TITLE and isinstance(files.place, Path):
        summary = read_arrays(files.place / f"{segment.name}{SUMMARY_ENDING}")
        if summary is not None:
            return summary
    key = segment.identity, fields.title, fields.url, ours, trust
    names = cached(files, key, partial(_read_names, segment, files, fields, ours, trust))
    return _Summary(names, segment, files, [name for name in (*fields.text, fields.title_words) if name])


class _Summary(dict[str, Array]):
    """Lengths are found when first asked for, so a recipe that needs none is spared that pass."""

    def __init__(self, names: dict[str, Array], segment: SegmentReader, files: IndexFiles, measured: list[str]) -> None:
        super().__init__(names)
        self._segment, self._files = segment, files
        self._fields = {length_key(name): name for name in measured}

    def __contains__(self, key: object) -> bool:
        return key in self._fields or super().__contains__(key)

    def __missing__(self, key: str) -> Array:
        segment, field = self._segment, self._fields[key]
        self.update(cached(self._files, (segment.identity, key), lambda: {key: _lengths(segment, field)}))
        return self[key]


def _read_names(segment: SegmentReader, files: IndexFiles, fields: Fields, ours: bool, trust: bool) -> dict[str, Array]:
    stored = []
    with (
        progress_bar("Reading titles, once", segment.doc_count, " documents") as advance,
        reporting_damage(files, f"{segment.name}._stored.col"),
    ):
        for doc in range(segment.doc_count):
            stored.append(_names(segment, doc, fields, ours, trust))
            advance(1)
        return summarise_stored(stored)


def _lengths(segment: SegmentReader, field: str) -> Array:
    """Whoosh's own are rounded to one byte."""
    terms = segment.terms(field)
    sizes = np.array(segment.doc_counts(field, terms, known=True), np.int64)
    lengths = np.zeros(segment.doc_count, np.int64)
    with progress_bar(f"Reading {field}, once", int(sizes.sum()), " postings") as advance:
        for first, stop in runs(sizes, POSTINGS_AT_ONCE):
            postings = segment.postings(field, terms[first:stop])
            np.add.at(lengths, postings.ids, postings.values.astype(np.int64))
            advance(len(postings.ids))
    return lengths


def _names(segment: SegmentReader, doc: int, fields: Fields, ours: bool, trust: bool) -> Mapping[str, Any]:
    stored = segment.stored_fields(doc)
    title, url = (_without_class(stored.get(name or "")) for name in (fields.title, fields.url))
    if isinstance(title, StandIn):
        if not trust:
            raise UntrustedIndexError(
                f"has a {title.stands_for} in the title field {fields.title!r}, "
                "and loading it would run code. "
                "Choose another with --title-field (title_field=), pass the opened index, "
                "or, if you trust the index, use --trust (trust=True)"
            )
        title = str(segment.stored_fields(doc, trust=True)[fields.title or ""])
    return {**(stored if ours else {}), TITLE: _as_title(title), URL: url if isinstance(url, str) else None}


def _without_class(value: Any) -> Any:
    """The text of a common value whose class need not be loaded for it."""
    if not isinstance(value, StandIn):
        return value
    if value.stands_for in _DATES:
        state = value.made_from[0]
        packed = state.encode("utf-8", "surrogateescape") if isinstance(state, str) else state  # by Python 2
        return str(_DATES[value.stands_for](packed))
    return value.made_from[0] if value.stands_for in _MADE_FROM_TEXT else value


def _as_title(value: Any) -> str:
    parts = value[:_LONGEST_TITLE] if isinstance(value, list | tuple) else [value]
    texts = (part.decode("utf-8", "replace") if isinstance(part, bytes) else part for part in parts)
    title = ", ".join(str(text)[:_LONGEST_TITLE] for text in texts if isinstance(text, str | int | float))
    return " ".join(title[:_LONGEST_TITLE].split())
