"""Reads documents as `build` does, and writes them with their concepts as a Whoosh index."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.analysis import TermCounter, language_code
from esa_indexer.analysis.stem_check import record_stems, sample_of
from esa_indexer.base.errors import SourceError
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Rows, stack
from esa_indexer.base.threads import map_threads
from esa_indexer.building.inversion import invert_rows
from esa_indexer.index.columns import PAGE_ID, SOURCE, TITLE, URL
from esa_indexer.index.destination import COLLECTION
from esa_indexer.index.document import Document
from esa_indexer.index.notes import Notes
from esa_indexer.index.schema import TEXT
from esa_indexer.index.writer import IndexWriter
from esa_indexer.sources.detect import open_sources
from esa_indexer.sources.named import resolve_names, users_files
from esa_indexer.sources.source import ReadOptions, Redirect, Source
from esa_search.esa import ESA
from esa_search.scoring.batches import text_chunks
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.search import layout
from esa_search.tasks.search.origin import describe_origin

SEGMENT_BYTES = 256 << 20
"""About how much is gathered in memory before it is written."""
_BYTES_PER_DOCUMENT = 1_500  # beside its text


def write_collection(
    sources: Any, folder: Path, esa: ESA, options: ReadOptions, language: str | None, overwrite: bool, progress: bool
) -> None:
    knowledge, interpreter = esa.knowledge, esa.interpreter
    language = language_code(language or knowledge.index.notes.language or "en")
    with IndexWriter(folder, overwrite, esa.jobs, COLLECTION) as writer:
        opened = open_sources(resolve_names(sources, None, progress), options)
        schema, sample, skipped = layout.make_collection_schema(language), None, Counter[str]()
        new_segment = partial(_Segment, schema[TEXT].analyzer, interpreter, esa.jobs)
        segment = new_segment()
        for documents in _read(opened, skipped, progress):
            if segment.size >= SEGMENT_BYTES:
                segment.write(writer)
                segment = new_segment()
            sample = sample or sample_of([one[TEXT] for one in documents])
            segment.add(documents)
        if sample is None:
            raise SourceError(f"There are no documents with text in {', '.join(one.name for one in opened)}.")
        segment.write(writer)
        origin = describe_origin(knowledge, interpreter) | {"skipped": dict(skipped)}
        notes = Notes(language=language, stems=record_stems(language, sample), fields={TEXT: 1.0}, collection=origin)
        writer.commit(schema, notes, users_files(opened))


def _read(sources: Sequence[Source], skipped: Counter[str], progress: bool) -> Iterator[list[dict[str, Any]]]:
    """Batches of stored fields. Skipped records use up an id, so ids are places in the user's data."""
    sizes = [source.size for source in sources]
    next_id = 0
    with progress_bar("Indexing", None if None in sizes else sum(filter(None, sizes)), "B", progress) as advance:
        for source in sources:
            for batch in source.batches():
                documents = []
                for record in batch.parse():
                    if isinstance(record, Document):
                        own = {PAGE_ID: next_id, TITLE: record.title, TEXT: record.text, SOURCE: source.name}
                        documents.append(own | {URL: record.url})
                    else:
                        skipped["redirect" if isinstance(record, Redirect) else record.reason] += 1
                    next_id += 1
                if documents:
                    yield documents
                advance(batch.size)


class _Segment:
    def __init__(self, analyzer: Any, interpreter: Interpreter, threads: int) -> None:
        self._counter, self._interpreter, self._threads = TermCounter(analyzer), interpreter, threads
        self._stored: list[dict[str, Any]] = []
        self._terms: list[Rows] = []
        self._concepts: list[Rows] = []
        self.size = 0

    def add(self, documents: list[dict[str, Any]]) -> None:
        texts = [layout.searched_text(document) for document in documents]
        self._concepts += map_threads(self._concepts_of, text_chunks(texts), self._threads)
        self._terms.append(Rows(*map(np.copy, self._counter.count(texts))))  # a copy frees the room that was not used
        self._stored += documents
        self.size += sum(map(len, texts)) + _BYTES_PER_DOCUMENT * len(texts)

    def write(self, writer: IndexWriter) -> None:
        terms = self._counter.terms(np.arange(self._counter.term_count))
        order = sorted(range(len(terms)), key=terms.__getitem__)
        tfs, concepts = (stack(rows, dtype=np.uint32) for rows in (self._terms, self._concepts))
        ids = np.arange(self._interpreter.size)
        postings = {
            TEXT: invert_rows(tfs, [terms[number] for number in order], np.argsort(order)),
            layout.CONCEPTS: invert_rows(concepts, layout.concept_terms(ids), ids),
        }
        stored = {name: [document[name] for document in self._stored] for name in self._stored[0]}
        writer.add_segment(postings, stored | {layout.CONCEPTS: layout.pack_concepts(concepts)})

    def _concepts_of(self, texts: list[str]) -> Rows:
        top = self._interpreter.vectors(texts).top_k(layout.CONCEPTS_PER_TEXT).unit()
        steps = np.rint(top.values * layout.WEIGHT_STEPS).astype(np.uint32)
        return Rows(top.starts, top.ids.astype(np.uint32), steps).where(steps > 0)
