"""Copies any index into our layout, whose postings are read as arrays rather than unpickled."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from whoosh import fields

from esa_indexer.building.workspace import open_workspace
from esa_indexer.errors import InputError
from esa_indexer.parallel import worker_count
from esa_indexer.progress import progress_bar
from esa_indexer.rows import Rows, runs, starts_of
from esa_indexer.schema import SOURCE, TITLE, URL, attach_notes
from esa_indexer.summary import write_summarised_segment
from esa_indexer.whoosh_format.segment_writer import FieldPostings
from esa_indexer.whoosh_format.snapshot import Snapshot
from esa_indexer.whoosh_format.toc import commit
from esa_search.knowledge.base import KnowledgeBase, Reading
from esa_search.knowledge.fields import FieldSpec
from esa_search.knowledge.location import locate
from esa_search.knowledge.summaries import POSTINGS_AT_ONCE


def optimize(
    source: Any,
    index: str | os.PathLike[str],
    *,
    field: FieldSpec = None,
    title_field: str | None = None,
    index_name: str | None = None,
    analyzer: Any = None,
    trust: bool = False,
    overwrite: bool = False,
) -> int:
    """Copy what `ESA(source, ...)` reads into the folder `index`, with equal scores. Returns the number of concepts.

    Only live documents, the chosen fields' counts, titles and URLs are copied. `source` is not changed.
    """
    folder = Path(index).expanduser()
    location = locate(source, index_name, trust)
    if (
        location.files
        and isinstance(place := location.files.place, Path)
        and place.resolve() == folder.resolve()
    ):
        raise InputError(f"{folder} is the index that is being copied. Give another folder.")
    with open_workspace(folder, overwrite) as workspace:
        base = KnowledgeBase(Reading(location, field, title_field, analyzer))
        snapshot = base.snapshot
        if base.fields.lead:  # one of ours, which stock Whoosh may have written to since
            schema = snapshot.schema
            copied = [name for name, kind in schema.items() if kind.indexed]
            segments = zip(snapshot.segments, snapshot.live_docs, strict=True)
            stored = [segment.stored_fields(doc) for segment, live in segments for doc in live.tolist()]
        else:
            copied = list(base.fields.text)
            schema = _schema(base, analyzer)
            names = base.catalogue.names(np.arange(base.size)).tolist()
            stored = [
                {key: name for key, name in zip((TITLE, URL, SOURCE), row, strict=True) if name}
                for row in names
            ]
        postings = {name: _live_postings(snapshot, name) for name in copied}
        segment = write_summarised_segment(workspace.segments, postings, stored, worker_count(None))
        commit(workspace.segments, folder, schema, [segment])
    return base.size


def _schema(base: KnowledgeBase, analyzer: Any) -> Any:
    stored = {name: fields.STORED() for name in (TITLE, URL, SOURCE)}
    text = {
        name: fields.TEXT(
            analyzer or base.snapshot.schema[name].analyzer, phrase=False, stored=name in stored
        )
        for name in base.fields.text
    }
    schema = fields.Schema(**stored | text)
    attach_notes(schema, fields=base.fields.text)
    return schema


def _live_postings(snapshot: Snapshot, field: str) -> FieldPostings:
    terms = snapshot.terms(field)
    most = snapshot.most_docs(field, terms)
    sizes = np.zeros(len(terms), np.int64)
    docs, counts = np.empty(most.sum(), np.uint32), np.empty(most.sum(), np.uint32)
    lengths = np.zeros(snapshot.doc_count, np.int64)
    end = 0
    with progress_bar(f"Copying {field}", len(docs), " postings") as advance:
        for first, stop in runs(most, POSTINGS_AT_ONCE):
            part = snapshot.postings(field, terms[first:stop])
            start, end = end, end + len(part.ids)
            sizes[first:stop], docs[start:end], counts[start:end] = part.sizes, part.ids, part.values
            np.add.at(lengths, part.ids, part.values.astype(np.int64))
            advance(end - start)
    live_terms = [terms[number] for number in np.flatnonzero(sizes).tolist()]
    return FieldPostings(live_terms, Rows(starts_of(sizes[sizes > 0]), docs[:end], counts[:end]), lengths)
