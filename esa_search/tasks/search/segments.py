"""Cuts documents into passages, and writes those with their words and concepts."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.analysis.sentences import passage_starts
from esa_indexer.analysis.stem_check import sample_of
from esa_indexer.base.rows import Rows, stack
from esa_indexer.base.threads import map_threads
from esa_indexer.building.inversion import invert_rows
from esa_indexer.index.columns import ALIASES, DIGEST, KEY, METADATA, PAGE_ID, PASSAGES, SOURCE, TITLE, URL
from esa_indexer.index.metadata import encode_metadata, plain_value
from esa_indexer.index.postings import invert_terms
from esa_indexer.index.schema import TEXT
from esa_indexer.index.segment import Segment
from esa_indexer.index.writer import IndexWriter
from esa_search.scoring.batches import text_chunks
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.search import layout
from esa_search.tasks.search.documents import Entry
from esa_search.tasks.search.filters import filter_terms

PASSAGE_CHARACTERS = 1_000
LONGEST_WHOLE_TEXT = 2_400
SEGMENT_BYTES = 256 << 20
"""About how much is gathered in memory before it is written."""
_BYTES_PER_PASSAGE = 1_500  # beside its text
_FIELDS = TITLE, KEY, PAGE_ID, layout.START, layout.END, PASSAGES
_FIRST_FIELDS = TEXT, URL, SOURCE, ALIASES, METADATA, DIGEST, layout.UNORDERED


class PassageWriter:
    def __init__(self, writer: IndexWriter, analyzer: Any, interpreter: Interpreter, threads: int) -> None:
        self._writer, self._analyzer, self._interpreter, self._threads = writer, analyzer, interpreter, threads
        self.metadata_names: dict[str, None] = {}
        self.sample = ""
        """Some running text, to check the stemmer on."""
        self._start_segment()

    def write(self, batches: Iterable[Sequence[Entry]]) -> None:
        for entries in filter(None, batches):
            if self._size >= SEGMENT_BYTES:
                self._finish_segment()
            self.sample = self.sample or sample_of([entry.document.text for entry in entries])
            texts = [text for entry in entries for text in self._passages(entry)]
            self._concepts += map_threads(self._concepts_of, text_chunks(texts), self._threads)
            self._terms.append(Rows(*map(np.copy, self._counter.count(texts))))  # a copy frees the unused room
            self._size += sum(map(len, texts)) + _BYTES_PER_PASSAGE * len(texts)
        if self._rows:
            self._finish_segment()

    def _start_segment(self) -> None:
        self._counter, self._size = TermCounter(self._analyzer), 0
        self._rows: list[tuple[Any, ...]] = []
        """Per passage, its `_FIELDS` and `_FIRST_FIELDS`."""
        self._filters: list[Sequence[bytes]] = []
        self._terms: list[Rows] = []
        self._concepts: list[Rows] = []

    def _passages(self, entry: Entry) -> list[str]:
        """Stores them, and returns the texts to search."""
        one, aliases = entry.document, "\n".join(entry.document.aliases)
        metadata = plain_value(one.all_metadata()) if one.metadata or one.categories else {}
        self.metadata_names |= dict.fromkeys(metadata)
        stored_metadata = encode_metadata(metadata) if metadata else None
        self._size += 3 * len(stored_metadata or "")
        is_unordered = one.lead is not None
        first = one.text, one.url, entry.source, aliases, stored_metadata, entry.digest, is_unordered or None
        is_whole = is_unordered or len(one.text) <= LONGEST_WHOLE_TEXT
        starts = [0] if is_whole else passage_starts(one.text, PASSAGE_CHARACTERS)
        bounds = [*pairwise([*starts, len(one.text)])] if len(starts) > 1 else [(None, None)]
        self._rows.append((one.title, one.key, entry.id, *bounds[0], len(bounds), *first))
        self._rows += [(one.title, one.key, entry.id, *own, 0, *[None] * len(first)) for own in bounds[1:]]
        self._filters += [filter_terms(metadata), *[()] * (len(bounds) - 1)]
        return [layout.searched_text(one.title, aliases, one.text[start:end]) for start, end in bounds]

    def _concepts_of(self, texts: list[str]) -> Rows:
        top = self._interpreter.vectors(texts).top_k(layout.CONCEPTS_PER_TEXT).unit()
        steps = np.rint(top.values * layout.WEIGHT_STEPS).astype(np.uint32)
        return Rows(top.starts, top.ids.astype(np.uint32), steps).where(steps > 0)

    def _finish_segment(self) -> None:
        terms = self._counter.terms(np.arange(self._counter.term_count))
        order = sorted(range(len(terms)), key=terms.__getitem__)
        tfs, concepts = (stack(rows, dtype=np.uint32) for rows in (self._terms, self._concepts))
        is_used = np.bincount(concepts.ids) > 0
        postings = {
            TEXT: invert_rows(tfs, [terms[number] for number in order], np.argsort(order)),
            layout.CONCEPTS: invert_rows(
                concepts, layout.concept_terms(np.flatnonzero(is_used).tolist()), np.cumsum(is_used) - 1
            ),
            layout.FILTERS: invert_terms(self._filters),
        }
        stored: dict[str, Sequence[Any]] = dict(
            zip((*_FIELDS, *_FIRST_FIELDS), zip(*self._rows, strict=True), strict=True)
        )
        self._writer.add_segment(Segment.of(postings, stored | {layout.CONCEPTS: layout.pack_concepts(concepts)}))
        self._start_segment()
