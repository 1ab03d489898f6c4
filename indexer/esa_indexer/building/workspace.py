"""The folder in which a build works, beside the index, so that the index changes only at the very end."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from esa_indexer.errors import BuildError, InputError, SourceError
from esa_indexer.whoosh_format.toc import generations, is_index_file

_WORK_ENDING = ".esa-build"


def check_destination(index: Path, overwrite: bool) -> None:
    if not index.exists():
        return
    if not index.is_dir():
        raise BuildError(f"{index} is a file. Give a folder for the index.")
    names = [name for name in os.listdir(index) if not name.startswith(".")]
    if generations(names):
        if not overwrite:
            raise BuildError(
                f"{index} already holds an index. Use --overwrite (overwrite=True) to replace it."
            )
    elif not all(map(is_index_file, names)):
        raise BuildError(
            f"{index} is not empty and is no index, so it is left alone. Give a new or empty folder."
        )


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.scratch = _emptied(folder / "scratch")
        self.segments = _emptied(folder / "segments")
        self._folder = folder

    def shard_folder(self, job: str | None) -> Path:
        """Keeps the shards of an earlier attempt at the same `job`, and no others. None never resumes."""
        shards = self._folder / f"shards-{job}"
        for other in self._folder.glob("shards-*"):
            if other != shards or job is None:
                shutil.rmtree(other)
        shards.mkdir(exist_ok=True)
        return shards


@contextmanager
def open_workspace(index: Path, overwrite: bool) -> Iterator[Workspace]:
    """Locked against other builds. It is removed afterwards, unless a second attempt could use its shards."""
    check_destination(index, overwrite)
    index = index.resolve()
    beside = not index.exists() or os.access(index.parent, os.W_OK)
    folder = index.with_name(f".{index.name}{_WORK_ENDING}") if beside else index / _WORK_ENDING
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock", blocking=False):
            check_destination(index, overwrite)  # another build may just have finished
            workspace = Workspace(folder)
            resumable = False
            try:
                yield workspace
            except (SourceError, InputError):
                raise
            except BaseException:
                resumable = any(folder.glob("shards-*/*")) and not (folder / "shards-None").exists()
                raise
            finally:
                for used in [workspace.scratch, workspace.segments] if resumable else [folder]:
                    shutil.rmtree(used, ignore_errors=True)
    except Timeout as error:
        raise BuildError(f"Another build is writing {index}. Wait for it, or stop it.") from error
    except OSError as error:
        raise BuildError(
            f"Cannot build {index}: {error}. Check the folder's rights and free space."
        ) from error


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder
