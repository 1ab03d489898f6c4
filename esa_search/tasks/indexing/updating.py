"""Changes a built index: `add` and `remove`."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal

from esa_indexer.base.errors import BuildError, InputError
from esa_indexer.base.threads import worker_count
from esa_indexer.building.naming import find_documents, listed_names
from esa_indexer.building.report import UpdateReport
from esa_indexer.building.selection import Selection
from esa_indexer.building.update import Update
from esa_indexer.index.updater import IndexUpdater
from esa_indexer.sources.detect import open_sources
from esa_indexer.sources.named import resolve_names
from esa_indexer.sources.places import read_places
from esa_indexer.sources.source import ReadOptions
from esa_search.knowledge.location import locate
from esa_search.knowledge.starter import is_starter


def add(
    sources: Any,
    index: str | os.PathLike[str],
    *,
    select: str | None = None,
    title_column: str | None = None,
    text_column: str | Sequence[str] | None = None,
    id_column: str | Literal[False] | None = None,
    alias_column: str | None = None,
    keep: str | Sequence[str] | None = None,
    group_by: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    vocabulary: bool = False,
    jobs: int | None = None,
    progress: bool = True,
) -> UpdateReport:
    """Add whatever `build` reads to the index in the folder `index`. A concept with a new one's key is replaced.

    Columns that were chosen for the index need not be named again. A failure leaves the index as it was.
    """
    selection, jobs = Selection(select), worker_count(jobs)
    with IndexUpdater(folder := _own_folder(index), jobs) as writer:
        notes = writer.base.notes
        options = ReadOptions(
            title_column, text_column, group_by, id_column=id_column, alias_column=alias_column, keep=keep,
            delimiter=delimiter, header=header, encoding=encoding, sheet=sheet,
            language=notes.language, vocabulary=vocabulary,
            earlier_columns=notes.columns, earlier_places=read_places(notes.places, folder),
        )  # fmt: skip
        update = Update(writer, jobs, progress)
        update.add(open_sources(resolve_names(sources, None, progress), options), selection)
        return update.commit(options.columns_after_adding())


def remove(
    keys: Iterable[Any], index: str | os.PathLike[str], *, source: str | None = None, purge: bool = False
) -> UpdateReport:
    """Remove the concepts with these keys, or else titles. If one is not found, none is removed.

    `source` narrows the choice to the concepts from one source. `purge` erases them from the files at once.
    """
    names, jobs = listed_names(keys), worker_count(None)
    with IndexUpdater(_own_folder(index), jobs, purge=purge) as writer:
        update = Update(writer, jobs, progress=True)
        update.remove(find_documents(writer.base, names, source, "concept", writer.base.doc_numbers))
        return update.commit(writer.base.notes.columns, purge)


def _own_folder(index: Any) -> Path:
    """Checked before the lock is taken, which would leave a file in another application's folder."""
    if not isinstance(index, str | os.PathLike) or not os.fspath(index):
        raise InputError(f"Give the folder of the index to change, not {index!r:.60}.")
    if (index == "starter" and not os.path.isdir(index)) or is_starter(Path(index)):
        raise InputError("The starter cannot be changed. Make your own copy with: esa build starter --index DIR")
    opened = locate(index, None, trust=False).open()
    if opened.notes.collection:
        raise BuildError(f"{opened} is a collection. Change it with `esa search add` or `remove`, or as a Collection.")
    if not opened.notes.is_build:
        whose = "a copy of another application's index" if opened.notes.is_ours else "another application's index"
        raise BuildError(f"{opened} is {whose}, so it is left alone. Make the change with that application.")
    opened.check_analyzers_are_loaded()
    return Path(str(opened))
