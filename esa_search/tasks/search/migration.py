"""Brings a collection up to date with its knowledge base, recipe and format. It holds its texts, so it can."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from esa_indexer.base.errors import BuildError
from esa_indexer.index.destination import COLLECTION
from esa_indexer.index.reader import Index
from esa_indexer.index.schema import TEXT
from esa_indexer.index.updater import IndexUpdater
from esa_indexer.index.writer import IndexWriter
from esa_search.scoring.interpreter import Interpreter
from esa_search.tasks.search.documents import Documents
from esa_search.tasks.search.origin import is_own, is_up_to_date
from esa_search.tasks.search.writing import CollectionWriter

_log = logging.getLogger("esa_search")


def migrated(folder: Path, index: Index, interpreter: Interpreter, jobs: int) -> Index:
    """Saved, where that is possible and the interpreter is the collection's own; otherwise in memory."""
    if not is_own(folder, index.notes.collection or {}, interpreter):
        cause = "It was made with another index or recipe, and is saved with these only by a change to it."
        return _in_memory(folder, index, interpreter, jobs, cause)
    try:
        with IndexUpdater(folder, jobs, COLLECTION, waits=False) as writer:
            if not is_up_to_date(writer.base, interpreter):  # another reader may have been quicker
                migrate(writer, folder, interpreter, jobs)
            return Index(folder)
    except BuildError as error:
        return _in_memory(folder, index, interpreter, jobs, str(error))


def migrate(writer: IndexUpdater, folder: Path, interpreter: Interpreter, jobs: int) -> None:
    writer.delete(np.arange(writer.base.doc_count))
    _copy(writer, folder, writer.base, interpreter, jobs)


def _in_memory(folder: Path, index: Index, interpreter: Interpreter, jobs: int, cause: str) -> Index:
    _log.warning("%s is brought up to date in memory. %s", folder, cause)
    with TemporaryDirectory(prefix="esa-collection-") as scratch:
        with IndexWriter(copy := Path(scratch, "copy"), False, jobs, COLLECTION) as writer:
            _copy(writer, folder, index, interpreter, jobs)
        return Index({file.name: file.read_bytes() for file in copy.iterdir()})


def _copy(writer: IndexWriter, folder: Path, index: Index, interpreter: Interpreter, jobs: int) -> None:
    analyzer = index.schema[TEXT].analyzer if (index.notes.collection or {}).get("keeps_analyzer") else None
    collection = CollectionWriter(writer, folder, interpreter, index.notes, None, jobs, True, analyzer)
    collection.copy(Documents(index))
    collection.commit()
