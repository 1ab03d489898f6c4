"""Copies any index into our layout, whose postings are read as arrays rather than unpickled."""

import os
import pickle
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from whoosh import fields

from esa_indexer.analysis.surface_forms import FORMS_ENDING
from esa_indexer.base.errors import InputError
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Rows, runs, starts_of
from esa_indexer.base.threads import worker_count
from esa_indexer.index.schema import LINKS, SENSE, SOURCE, TITLE, URL, attach_notes
from esa_indexer.index.summary import write_summarised_segment
from esa_indexer.index.whoosh_format.segment_writer import FieldPostings
from esa_indexer.index.whoosh_format.snapshot import Snapshot
from esa_indexer.index.whoosh_format.toc import commit
from esa_indexer.index.workspace import open_workspace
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
    """Copy what `ESA(source, ...)` reads into the folder `index`, with equal scores.

    Only live documents, the chosen fields' counts, titles and URLs are copied. `source` is not changed.
    Returns the number of concepts.
    """
    folder = Path(index).expanduser()
    location = locate(source, index_name, trust)
    if location.files and isinstance(place := location.files.place, Path) and place.resolve() == folder.resolve():
        raise InputError(f"{folder} is the index that is being copied. Give another folder.")
    with open_workspace(folder, overwrite) as workspace:
        base = KnowledgeBase(Reading(location, field, title_field, analyzer))
        snapshot = base.snapshot
        schema, stored = _own_parts(base) if base.fields.lead else _foreign_parts(base)
        _check_storable(schema)
        copied = [name for name, kind in schema.items() if kind.indexed]
        postings = {name: _live_postings(snapshot, name) for name in copied}
        segment = write_summarised_segment(workspace.segments, postings, stored, worker_count(None))
        if base.fields.lead and isinstance(origin := snapshot.files.place, Path):
            with suppress(FileNotFoundError):
                shutil.copyfile(
                    origin / f"{snapshot.segments[0].name}{FORMS_ENDING}",
                    workspace.segments / f"{segment.segment_id()}{FORMS_ENDING}",
                )
        commit(workspace.segments, folder, schema, [segment])
    return base.size


def _own_parts(base: KnowledgeBase) -> tuple[Any, list[dict[str, Any]]]:
    """Schema and stored fields for an index that we built, less what stock Whoosh has added to them since."""
    snapshot = base.snapshot
    indexed = [name for name in (*base.fields.text, base.fields.lead, base.fields.title_words) if name]
    kinds = {name: kind for name, kind in snapshot.schema.items() if name == LINKS or isinstance(kind, fields.STORED)}
    schema = fields.Schema(**kinds | {name: _text_field(base, name, name == TITLE) for name in indexed})
    attach_notes(schema, **base.notes)
    segments = zip(snapshot.segments, snapshot.live_docs, strict=True)
    documents = (segment.stored_fields(doc) for segment, live in segments for doc in live.tolist())
    return schema, [
        {name: value for name, value in document.items() if name in schema and isinstance(value, str | int)}
        for document in documents
    ]


def _foreign_parts(base: KnowledgeBase) -> tuple[Any, list[dict[str, Any]]]:
    names = (TITLE, URL, SOURCE, SENSE)
    text = {name: _text_field(base, name, name in names) for name in base.fields.text}
    schema = fields.Schema(**{name: fields.STORED() for name in names} | text)
    attach_notes(schema, fields=base.fields.text)
    rows = zip(base.catalogue.names(np.arange(base.size)).tolist(), base.senses().tolist(), strict=True)
    return schema, [
        {name: value for name, value in zip(names, (*row, sense), strict=True) if value} for row, sense in rows
    ]


def _text_field(base: KnowledgeBase, name: str, stored: bool) -> Any:
    return fields.TEXT(base.reading.analyzer or base.snapshot.schema[name].analyzer, phrase=False, stored=stored)


def _check_storable(schema: Any) -> None:
    try:
        pickle.dumps(schema, 2)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(
            f"The analyzer cannot be stored with the copy ({error}). "
            "Make it of classes and functions that can be imported."
        ) from error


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
