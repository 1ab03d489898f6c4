"""Finds the index that the user means."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from esa_indexer.base.errors import BadIndexError, InputError
from esa_indexer.base.folders import data_folder
from esa_indexer.index.reader import Index
from esa_search.knowledge.starter import starter_folder


@dataclass(frozen=True)
class Location:
    """Enough to open the index again, in this process or another."""

    place: Path | Mapping[str, bytes] | None
    """None for the starter."""
    index_name: str | None = None
    trust: bool = False
    schema: Any = None
    """What the application gave Whoosh in place of the stored one, if it did."""

    def open(self, earlier: Index | None = None) -> Index:
        if self.place is not None:
            return Index(self.place, self.index_name, self.trust, self.schema, earlier)
        try:
            index = Index(starter_folder(), earlier=earlier)
            index.check_whole()  # it is small, and damage that a later query found could not be mended
        except BadIndexError:
            index = Index(starter_folder(rebuild=True))
        return index


def locate(index: Any, index_name: str | None, trust: bool) -> Location:
    if isinstance(index, Location):
        return index
    if index is None:
        index = os.environ.get("ESA_INDEX") or None
    if index is None:
        return Location(None)
    if isinstance(index, str | os.PathLike):
        return Location(_folder(index), index_name, trust)
    from whoosh.filedb.filestore import FileStorage, RamStorage

    storage = getattr(index, "storage", None)
    if not isinstance(storage, FileStorage | RamStorage) or not hasattr(index, "indexname"):
        raise InputError(f"index must be a folder, or a Whoosh index on disk or in memory, not {index!r:.80}.")
    place = _RamFiles(storage) if isinstance(storage, RamStorage) else Path(storage.folder).absolute()
    # Not `index.schema`, which would outlive a rebuild with another analyzer.
    return Location(place, index.indexname, True, getattr(index, "_schema", None))


class _RamFiles(Mapping[str, bytes]):
    """Follows a `RamStorage`, which replaces its dict when cleared. Pickled as a copy of the files."""

    def __init__(self, storage: Any) -> None:
        self._storage = storage

    def __getitem__(self, name: str) -> bytes:
        return self._storage.files[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._storage.list())

    def __len__(self) -> int:
        return len(self._storage.files)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self._storage.files.copy(),)


def _folder(index: str | os.PathLike[str]) -> Path:
    folder = Path(index).expanduser()
    if os.path.isdir(folder):
        return folder.absolute()
    if isinstance(index, str) and index == folder.name and os.path.isdir(named := data_folder() / index):
        return named
    if os.path.exists(folder):
        raise BadIndexError(
            f"{folder} is a file, and an index is a folder. Index it with: esa build {folder} --index DIR"
        )
    from esa_indexer.sources.wiki.download import is_wiki_name

    how = f"esa build {index}" if is_wiki_name(str(index)) else f"esa build SOURCE --index {folder}"
    raise BadIndexError(f"There is no index at {folder}. Check the path, or build one with: {how}")
