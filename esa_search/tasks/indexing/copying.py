"""Copies any index into our layout, whose postings are read as arrays rather than unpickled."""

import os
import pickle
from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.progress import progress_bar
from esa_indexer.base.rows import Rows, runs, stack
from esa_indexer.base.threads import worker_count
from esa_indexer.index.columns import COLUMNS, TITLE
from esa_indexer.index.notes import Notes
from esa_indexer.index.postings import POSTINGS_AT_ONCE, FieldPostings
from esa_indexer.index.reader import Index
from esa_indexer.index.schema import LEAD, LINKS, schema_with_columns, text_field
from esa_indexer.index.writer import IndexWriter
from esa_search.knowledge.fields import FieldSpec
from esa_search.knowledge.knowledge_base import KnowledgeBase, OpenOptions
from esa_search.knowledge.location import locate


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
    if isinstance(location.place, Path) and location.place.resolve() == folder.resolve():
        raise InputError(f"{folder} is the index that is being copied. Give another folder.")
    with IndexWriter(folder, overwrite, worker_count(None)) as writer:
        knowledge = KnowledgeBase(OpenOptions(location, field, title_field, analyzer))
        original, is_build = knowledge.index, knowledge.fields.has_lead_and_title
        names = [*knowledge.fields.text, LEAD, TITLE] if is_build else knowledge.fields.text
        copied = {name: text_field(knowledge.analyzer_of(name), stored=name in COLUMNS) for name in names}
        if is_build:
            copied[LINKS] = original.schema[LINKS]
        schema = schema_with_columns(copied)
        _check_storable(schema)
        columns = {name: knowledge.catalogue.column(name).tolist() for name in COLUMNS}
        writer.add_segment({name: _live_postings(original, name) for name in copied}, columns)
        if is_build and (forms := original.surface_forms()):
            writer.add_surface_forms(forms)
        notes = original.notes if is_build else Notes(fields=knowledge.fields.text)
        writer.commit(schema, notes, original.folder.glob("*_*.*") if original.folder else ())
    return knowledge.size


def _check_storable(schema: Any) -> None:
    try:
        pickle.dumps(schema, 2)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(
            f"The analyzer cannot be stored with the copy ({error}). "
            "Make it of classes and functions that can be imported."
        ) from error


def _live_postings(index: Index, field: str) -> FieldPostings:
    terms = index.terms(field)
    dfs = index.dfs(field, terms)

    def parts() -> Iterator[Rows]:
        with progress_bar(f"Copying {field}", int(dfs.sum()), " postings") as advance:
            for first, stop in runs(dfs, POSTINGS_AT_ONCE):
                yield (part := index.postings(field, terms[first:stop]))
                advance(len(part.ids))

    postings = stack(parts(), len(terms), np.uint32)
    live_terms = list(compress(terms, postings.sizes.tolist()))
    return FieldPostings(live_terms, postings._replace(starts=np.unique(postings.starts)), index.lengths(field))
