"""Where shards are counted: on threads, on processes or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from esa_indexer.errors import BuildError
from esa_indexer.extras import require

_CONNECT_SECONDS = 10
_WORKER_DIED = "A worker died, perhaps for lack of memory. Run the build again to resume it, or lower --jobs."


class Workers(NamedTuple):
    executor: Executor
    size: int


def open_workers(jobs: int, scheduler: str | None, needs_processes: bool) -> AbstractContextManager[Workers]:
    if scheduler:
        return _cluster(scheduler)
    return _processes(jobs) if needs_processes and jobs > 1 else _threads(jobs)


@contextmanager
def _threads(jobs: int) -> Iterator[Workers]:
    """Enough for plain text: counting releases the GIL, and threads share their stems."""
    with ThreadPoolExecutor(jobs) as executor:
        yield Workers(executor, jobs)


@contextmanager
def _processes(jobs: int) -> Iterator[Workers]:
    """loky's, because the standard library's would run an unguarded script again in each worker."""
    import loky

    executor = loky.ProcessPoolExecutor(jobs, initializer=_follow_parent, initargs=(os.getpid(),))
    try:
        yield Workers(executor, jobs)
    except BrokenExecutor as error:
        raise BuildError(_WORKER_DIED) from error
    finally:
        executor.shutdown(kill_workers=True)


def _follow_parent(parent: int) -> None:
    """Ctrl-C is the parent's to handle, and no worker outlives a killed parent."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    distributed = require("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BuildError(f"No Dask scheduler answers at {address} ({error}). Check --scheduler.") from error
    with client:
        try:
            yield Workers(client.get_executor(pure=False), max(sum(client.nthreads().values()), 1))
        except distributed.KilledWorker as error:
            raise BuildError(_WORKER_DIED) from error
