"""Brings a whole dump into a folder."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from multiprocessing.pool import ThreadPool
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from esa_indexer.base.errors import DownloadError
from esa_indexer.base.progress import progress_bar
from esa_indexer.sources.wiki.download.discovery import newest_dump
from esa_indexer.sources.wiki.download.server import CONNECTIONS, Server
from esa_indexer.sources.wiki.download.transfer import Transfer
from esa_indexer.sources.wiki.download.wikis import BuildCheck, Download

SPARE_BYTES = 100_000_000


def fetch(wiki: str, folder: Path, mirror: str, progress: bool, check_build: BuildCheck | None) -> list[Path]:
    def notify(message: str) -> None:
        if progress:
            tqdm.write(message, file=sys.stderr)

    server = Server(mirror, notify, may_ask=progress)
    try:
        # The server closes first, so that no thread writes once the lock is gone.
        with _only_download(folder, notify), closing(server):
            parts = newest_dump(server, wiki)
            transfers = [Transfer(server, part, folder) for part in parts]
            if any(transfer.target.exists() for transfer in transfers):
                notify(f"Verifying the files of {wiki} in {folder}.")
            if waiting := [transfer for transfer in transfers if not transfer.is_done()]:
                size = sum(transfer.bytes_left() for transfer in waiting)
                _check_space(wiki, folder, size)
                if check_build:
                    check_build(Download(folder, sum(part.size for part in parts), size))
                notify(f"Downloading {_in_units(size)} of {wiki} from {server.name} to {folder}.")
                _run(waiting, size, progress)
    except OSError as error:
        raise DownloadError(
            f"The dump cannot be saved in {folder}: {error.strerror or error}. Set ESA_CACHE to another folder."
        ) from error
    return [transfer.target for transfer in transfers]


@contextmanager
def _only_download(folder: Path, notify: Callable[[str], None]) -> Iterator[None]:
    """One lock for all wikis, since the limit on connections holds for them together."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".download.lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        notify(f"Waiting for another download into {folder}.")
        held = lock.acquire()
    with held:
        yield


def _check_space(wiki: str, folder: Path, size: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < size + SPARE_BYTES:
        raise DownloadError(
            f"{wiki} needs {_in_units(size + SPARE_BYTES)} in {folder}, and {_in_units(free)} is free. "
            "Make room, or set ESA_CACHE to a folder on a larger disk."
        )


def _run(transfers: list[Transfer], size: int, progress: bool) -> None:
    # Unlike an executor's threads, these are not waited for: Ctrl-C works even on a stalled connection.
    with progress_bar("Downloading", size or None, "B", progress) as advance, ThreadPool(CONNECTIONS) as pool:
        for _ in pool.imap_unordered(lambda transfer: transfer.run(advance), transfers):
            pass


def _in_units(size: int) -> str:
    return tqdm.format_sizeof(size, "B")
