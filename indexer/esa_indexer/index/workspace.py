"""The folder in which a build works, beside the index, so that the index changes only at the very end."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from esa_indexer.base.errors import BuildError, InputError, SourceError

_WORK_ENDING = ".esa-build"
_LOCK = "lock"
_PRIVATE = 0o700  # shards hold the words of sources that may be private
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.scratch = _emptied(folder / "scratch")
        self.segments = _emptied(folder / "segments")
        self._folder = folder
        self._has_counted = False

    def shard_folder(self, job: str | None) -> Path:
        """Keeps the shards of an earlier attempt at the same `job`, and no others. None never resumes."""
        shards = self._folder / (f"shards-{job}" if job else "unresumable")
        for other in self._folder.glob("shards-*"):
            if other != shards:
                shutil.rmtree(other)
        self._has_counted = True
        if job is None:
            return _emptied(shards)
        shards.mkdir(exist_ok=True)
        return shards

    def tidy(self, error: BaseException | None) -> None:
        """Remove all but the shards that another attempt could use."""
        # Bad input spoils its own shards, but a mistyped command must not cost those of an interrupted build.
        spoiled = error is None or (self._has_counted and isinstance(error, SourceError | InputError))
        for part in [part for part in self._folder.iterdir() if part.is_dir()]:
            if spoiled or not (part.name.startswith("shards-") and any(part.iterdir())):
                shutil.rmtree(part, ignore_errors=True)
        # The lock goes last, so that a build which starts now loses nothing.
        if os.listdir(self._folder) == [_LOCK]:
            with suppress(OSError):
                (self._folder / _LOCK).unlink()
                self._folder.rmdir()


@contextmanager
def open_workspace(index: Path) -> Iterator[Workspace]:
    """Locked against other builds. It is removed afterwards, unless a second attempt could use its shards."""
    index = index.resolve()
    beside = not index.exists() or (os.access(index.parent, os.W_OK) and not os.path.ismount(index))
    folder = index.with_name(f".{index.name}{_WORK_ENDING}") if beside else index / _WORK_ENDING
    with _locked(folder, index), _explaining_failures(folder, index):
        workspace = Workspace(folder)
        try:
            yield workspace
        except BaseException as error:
            workspace.tidy(error)
            raise
        workspace.tidy(None)


def _locked(folder: Path, index: Path) -> AbstractContextManager[object]:
    try:
        folder.mkdir(_PRIVATE, parents=True, exist_ok=True)
        return FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout as error:
        raise BuildError(f"Another build is writing {index}. Wait for it, or stop it.") from error
    except OSError as error:
        raise _unwritable(index, error) from error


@contextmanager
def _explaining_failures(folder: Path, index: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise BuildError(
            f"Memory ran out while building {index}. Run the build again with lower `jobs` or `max_concepts`."
        ) from error
    except OSError as error:
        if error.errno in _NO_ROOM:
            kept = f" The finished shards wait in {folder}." if folder.exists() else ""
            raise BuildError(
                f"There is no room to build {index}: {error.strerror}. Free some, and run it again.{kept}"
            ) from error
        if {folder, index} & {(path := Path(str(error.filename)).absolute()), *path.parents}:
            raise _unwritable(index, error) from error
        raise  # from the caller's own iterable, say


def _unwritable(index: Path, error: OSError) -> BuildError:
    return BuildError(f"Cannot build {index}: {error}. Check the folder's rights and free space.")


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder
