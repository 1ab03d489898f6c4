"""The folder that an index is written to, which may hold other people's data."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from whoosh.filedb.filestore import FileStorage
from whoosh.util.filelock import try_for

from esa_indexer.base.errors import BadIndexError, BuildError
from esa_indexer.index.notes import read_notes
from esa_indexer.index.whoosh_format.files import IndexFiles, reporting_damage
from esa_indexer.index.whoosh_format.segment_reader import FORMS_ENDING
from esa_indexer.index.whoosh_format.toc import MAIN, WRITE_LOCK, generations, is_index_file, read_contents

INDEX, COLLECTION = "an index", "a collection"
_FOREIGN, _UNREADABLE = "another application's Whoosh index", "a Whoosh index that cannot be read"


def holds_only_an_index(folder: Path) -> bool:
    """True for an empty folder too."""
    return all(is_index_file(name) or name.startswith(".") for name in os.listdir(folder))


def check_destination(folder: Path, kind: str, overwrite: bool) -> None:
    """Only what we wrote is ever replaced, and only by the same `kind`: `INDEX` or `COLLECTION`."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise BuildError(f"{folder} is a file. Give a folder for {kind}.")
    if (found := _kind_in(folder)) is None:
        # A commit that was killed leaves loose files, but never a compound one.
        if not holds_only_an_index(folder) or any(folder.glob("*.seg")):
            raise BuildError(f"{folder} is not empty and is no index, so it is left alone. Give a new or empty folder.")
    elif found != kind:
        raise BuildError(
            f"{folder} holds {found}, which is no {kind.split()[-1]} of esa-search's, so it is left alone. "
            "Give another folder, or delete that one yourself."
        )
    elif not overwrite:
        raise BuildError(f"{folder} already holds {kind}. Use `overwrite=True` to replace it.")


def _kind_in(folder: Path) -> str | None:
    found, files = generations(os.listdir(folder)), IndexFiles(folder)
    if MAIN not in found:
        return _FOREIGN if found else None
    try:
        with reporting_damage(files, "its schema"):
            notes = read_notes(read_contents(files, MAIN, found[MAIN], trust=False).schema, str(folder))
    except BadIndexError:
        # A damaged index must be open to rebuilding, and only our builds leave such a file.
        return INDEX if any(folder.glob(f"*_*{FORMS_ENDING}")) else _UNREADABLE
    return COLLECTION if notes.collection else INDEX if notes.is_ours else _FOREIGN


@contextmanager
def write_lock(folder: Path, wait_seconds: float = 0) -> Iterator[None]:
    """The lock that Whoosh's own writers take."""
    lock = FileStorage(str(folder)).lock(WRITE_LOCK)
    try:
        is_ours = try_for(lock.acquire, wait_seconds, delay=0.01)
    except OSError as error:
        raise BuildError(f"Cannot write to {folder}: {error.strerror}. Check the folder's rights.") from error
    if not is_ours:
        raise BuildError(f"Another program is writing to {folder}, and holds its lock. Try again when it is done.")
    try:
        yield
    finally:
        lock.release()


def permission_mask(origins: Iterable[Path], folder: Path, group: int) -> int:
    """The permissions that files in `folder`, owned by `group`, may have and be no more readable than `origins`."""
    files = {path.resolve() for path in origins}
    # A private folder hides what is in it, unless the new files lie in it too.
    shared = {folder.resolve(), *folder.resolve().parents}
    folders = {above for parent in {file.parent for file in files} for above in (parent, *parent.parents)} - shared
    mask = 0o777
    for paths, right in (files, 0o4), (folders, 0o1):
        for state in map(os.stat, filter(os.path.exists, paths)):
            if not state.st_mode & right:
                mask &= ~0o007
            if not state.st_mode & (right << 3 if state.st_gid == group else right):
                mask &= ~0o070
    return mask
