"""Copies any index into our layout, whose postings are read as arrays rather than unpickled."""

import os
import pickle
from dataclasses import replace
from pathlib import Path
from typing import Any

from esa_indexer.base.errors import InputError
from esa_indexer.base.threads import worker_count
from esa_indexer.building.link_table import LinkTable, save_link_table
from esa_indexer.building.update import live_forms, live_stems
from esa_indexer.index.columns import COLUMNS, CONCEPT_COLUMNS
from esa_indexer.index.notes import Notes
from esa_indexer.index.reader import FORMS
from esa_indexer.index.schema import make_schema, schema_of, text_field
from esa_indexer.index.segment import Segment
from esa_indexer.index.writer import IndexWriter
from esa_indexer.sources.places import read_places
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

    Only live documents, the chosen fields' counts, titles, URLs and keys are copied. `source` is not changed.
    Returns the number of concepts.
    """
    folder = Path(index).expanduser()
    location = locate(source, index_name, trust)
    if isinstance(location.place, Path) and location.place.resolve() == folder.resolve():
        raise InputError(f"{folder} is the index that is being copied. Give another folder.")
    with IndexWriter(folder, overwrite, worker_count(None)) as writer:
        knowledge = KnowledgeBase(OpenOptions(location, field, title_field, analyzer))
        original = knowledge.index
        if knowledge.fields.has_lead:
            schema, notes = make_schema(knowledge.analyzer), original.notes
            places = read_places(notes.places, original.folder or folder)
            ways = {name: os.path.relpath(place, folder.resolve()) for name, place in places.items()}
            notes = replace(notes, stems=live_stems(notes.stems, original), places=ways)
            writer.add_segment(Segment.read(original))
            save_link_table(writer, LinkTable.read(original))
            if forms := original.attachment(FORMS):
                writer.attach(FORMS, live_forms(original, forms))
        else:
            schema, notes = (
                _copy_schema(knowledge),
                Notes(fields=knowledge.fields.text, title_words=bool(knowledge.title_words)),
            )
            writer.add_segment(_copied_segment(knowledge))
        _check_storable(schema)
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


def _copy_schema(knowledge: KnowledgeBase) -> Any:
    copied = {name: text_field(knowledge.analyzer_of(name), stored=name in COLUMNS) for name in knowledge.fields.text}
    return schema_of(CONCEPT_COLUMNS, copied)


def _copied_segment(knowledge: KnowledgeBase) -> Segment:
    postings = {name: knowledge.index.all_postings(name) for name in knowledge.fields.text}
    return Segment.of(postings, {name: knowledge.catalogue.column(name).tolist() for name in CONCEPT_COLUMNS})
