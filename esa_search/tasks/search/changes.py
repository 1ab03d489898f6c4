"""Each way to write a collection, from taking its lock to the commit."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from esa_indexer.analysis.detection import other_language
from esa_indexer.base.errors import BadIndexError, InputError
from esa_indexer.building.naming import listed_names
from esa_indexer.building.report import UpdateReport
from esa_indexer.index.destination import COLLECTION
from esa_indexer.index.notes import Notes
from esa_indexer.index.schema import TEXT
from esa_indexer.index.updater import IndexUpdater
from esa_indexer.index.writer import IndexWriter
from esa_indexer.sources.detect import open_sources
from esa_indexer.sources.named import resolve_names
from esa_indexer.sources.places import read_places
from esa_indexer.sources.sampling import sample_sources
from esa_indexer.sources.source import ReadOptions
from esa_search.esa import ESA
from esa_search.knowledge.location import Location
from esa_search.tasks.search.layout import COLLECTION_FORMAT
from esa_search.tasks.search.migration import migrate
from esa_search.tasks.search.origin import is_up_to_date, open_collection_index, places
from esa_search.tasks.search.whoosh_source import WhooshSource, whoosh_location
from esa_search.tasks.search.writing import CollectionWriter

__all__ = ["ReadOptions", "add", "build", "remove", "sync", "whoosh_location"]


def build(
    sources: Any, folder: Path, esa: ESA, options: ReadOptions, language: str | None, overwrite: bool, progress: bool
) -> None:
    with IndexWriter(folder, overwrite, esa.jobs, COLLECTION) as writer:

        def start(texts: list[str], analyzer: Any = None) -> CollectionWriter:
            expected = esa.language or "en"
            notes = Notes(language=language or other_language(texts, expected) or expected, fields={TEXT: 1.0})
            return CollectionWriter(writer, folder, esa.interpreter, notes, None, esa.jobs, progress, analyzer)

        if isinstance(sources, Location):
            followed = WhooshSource(sources, options)
            collection = start([] if language else followed.first_texts(), followed.own_analyzer())
            collection.follow(followed)
            collection.commit()
        else:
            opened = open_sources(resolve_names(sources, None, progress), options)
            opened, texts = (opened, []) if language else sample_sources(opened)
            collection = start(texts)
            collection.add(opened)
            collection.commit(options.chosen_columns())


def add(sources: Any, folder: Path, esa: ESA, options: ReadOptions, progress: bool) -> UpdateReport:
    if whoosh_location(sources):
        raise InputError("A Whoosh index is followed, not added: build a collection from it, and sync that.")
    with _changing(folder, esa, progress) as (collection, notes):
        options = replace(options, earlier_columns=notes.columns, earlier_places=read_places(notes.places, folder))
        collection.add(open_sources(resolve_names(sources, None, progress), options))
        return collection.commit(options.columns_after_adding())


def remove(keys: Iterable[Any], folder: Path, esa: ESA, source: str | None, purge: bool) -> UpdateReport:
    names = listed_names(keys)
    with _changing(folder, esa, True, purge) as (collection, _):
        collection.remove(names, source)
        return collection.commit()


def sync(index: Any, folder: Path, esa: ESA, trust: bool, progress: bool) -> tuple[UpdateReport, Location]:
    with _changing(folder, esa, progress) as (collection, notes):
        if not (follows := (notes.collection or {}).get("follows")):
            raise InputError(
                f"{folder} was not built from a Whoosh index, so it has none to follow. Add to it instead."
            )

        def opened(place: Any) -> WhooshSource:
            location = place if isinstance(place, Location) else whoosh_location(place, follows["index_name"], trust)
            if location is None:
                raise InputError(f"{place!r:.200} is no Whoosh index. Give its folder, or the open index.")
            return WhooshSource(location, ReadOptions(**follows["columns"]), follows["text_fields"])

        def is_it(one: WhooshSource) -> bool:
            """Another application's index may lie where the way now leads."""
            return one.index.folder == Path(follows["index"]).resolve() or collection.shares_documents_with(one)

        found = filter(is_it, map(opened, places(folder, follows))) if index is None else iter([opened(index)])
        if (followed := next(found, None)) is None:
            raise BadIndexError(f"{folder} follows {follows['index']}, which cannot be found. Give that index to sync.")
        collection.follow(followed)
        return collection.commit(), followed.location


@contextmanager
def _changing(folder: Path, esa: ESA, progress: bool, purge: bool = False) -> Iterator[tuple[CollectionWriter, Notes]]:
    open_collection_index(folder)  # no lock file must appear in a folder that is no longer a collection
    with IndexUpdater(folder, esa.jobs, COLLECTION, purge=purge) as writer:
        if not is_up_to_date(writer.base, esa.interpreter):
            esa.refresh()  # the collection may be ahead of it
        is_old = (writer.base.notes.collection or {})["format"] < COLLECTION_FORMAT
        if not is_up_to_date(writer.base, interpreter := esa.interpreter) or is_old:
            migrate(writer, folder, interpreter, esa.jobs)
            writer.start_again()
        notes = writer.base.notes
        yield CollectionWriter(writer, folder, interpreter, notes, writer.base, esa.jobs, progress), notes
