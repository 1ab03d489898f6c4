"""Reads documents as `build` does, and writes them with their concepts as a Whoosh index."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.analysis.languages import language_code
from esa_indexer.analysis.stem_check import record_stems, sample_of
from esa_indexer.base.errors import BuildError, SourceError
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Array, Rows, starts_of
from esa_indexer.base.threads import map_threads
from esa_indexer.building.inversion import invert, whole_part
from esa_indexer.index.document import Document
from esa_indexer.index.schema import PAGE_ID, SOURCE, TEXT, TITLE, URL, attach_notes
from esa_indexer.index.summary import write_summarised_segment
from esa_indexer.index.whoosh_format.segment_writer import FieldPostings
from esa_indexer.index.whoosh_format.toc import commit
from esa_indexer.index.workspace import open_workspace
from esa_indexer.sources.detect import open_sources
from esa_indexer.sources.named import resolve_names
from esa_indexer.sources.source import ReadOptions, Redirect, Source
from esa_search.scoring.batches import text_chunks
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.search import layout

SEGMENT_BYTES = 256 << 20
"""About how much is gathered in memory before it is written."""
_BYTES_PER_DOCUMENT = 1_500  # beside its text


def write_collection(
    sources: Any,
    folder: Path,
    interpreter: Interpreter,
    options: ReadOptions,
    language: str | None,
    threads: int,
    overwrite: bool,
    progress: bool,
) -> None:
    language = language_code(language or interpreter.base.notes.get("language") or "en")
    if any(folder.glob("*.toc")) and layout.read_origin(folder) is None:
        raise BuildError(f"{folder} holds an index that is no collection, so it is left alone. Give another folder.")
    with open_workspace(folder, overwrite) as workspace:
        opened = open_sources(resolve_names(sources, None, progress), options)
        schema, segments, sample = layout.make_collection_schema(language), [], ""
        skipped: Counter[str] = Counter()
        segment = _Segment(schema[TEXT].analyzer, interpreter, threads)
        for documents in _read(opened, skipped, progress):
            sample = sample or sample_of([one[TEXT] for one in documents])
            segment.add(documents)
            if segment.size >= SEGMENT_BYTES:
                segments.append(segment.write(workspace.segments))
                segment = _Segment(schema[TEXT].analyzer, interpreter, threads)
        if segment.size:
            segments.append(segment.write(workspace.segments))
        if not segments:
            raise SourceError(f"There are no documents with text in {', '.join(one.name for one in opened)}.")
        stems = record_stems(language, sample)
        origin = layout.describe_origin(interpreter) | {"skipped": dict(skipped)}
        attach_notes(schema, language=language, stems=stems, fields={TEXT: 1.0}, collection=origin)
        commit(workspace.segments, folder, schema, segments)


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
                        documents.append(own | {URL: record.url} if record.url else own)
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
        found = map_threads(partial(layout.strongest_concepts, self._interpreter), text_chunks(texts), self._threads)
        ids, weights = map(np.concatenate, zip(*found, strict=True))
        steps = np.rint(weights * layout.WEIGHT_STEPS).astype(np.uint32)
        kept = steps > 0
        concepts = Rows(starts_of(kept.sum(axis=1)), ids[kept].astype(np.uint32), steps[kept])
        packed = np.rec.fromarrays(concepts[1:], layout.STORED_CONCEPT).tobytes().decode("latin-1")
        bounds = (concepts.starts * layout.STORED_CONCEPT.itemsize).tolist()
        for document, start, end in zip(documents, bounds, bounds[1:], strict=False):
            document[layout.CONCEPTS] = packed[start:end]
        counts = self._counter.count(texts)
        self._terms.append(Rows(*map(np.copy, counts)))  # a copy frees the room that was not used
        self._concepts.append(concepts)
        self._stored += documents
        self.size += sum(map(len, texts)) + _BYTES_PER_DOCUMENT * len(texts)

    def write(self, folder: Path) -> Any:
        terms = self._counter.terms(np.arange(self._counter.term_count))
        order = sorted(range(len(terms)), key=terms.__getitem__)
        concepts = np.arange(self._interpreter.base.size)
        fields = {
            TEXT: self._inverted(self._terms, [terms[number] for number in order], np.argsort(order)),
            layout.CONCEPTS: self._inverted(self._concepts, layout.concept_terms(concepts), concepts),
        }
        return write_summarised_segment(folder, fields, self._stored, self._threads)

    def _inverted(self, batches: list[Rows], vocabulary: list[bytes], ranks: Array) -> FieldPostings:
        firsts = starts_of([rows.row_count for rows in batches])
        parts = [whole_part(rows, ranks.astype(np.int32)) for rows in batches]
        parts = [part._replace(docs=part.docs + first) for part, first in zip(parts, firsts, strict=False)]
        return invert(parts.__iter__, vocabulary, len(self._stored), self._threads)
