"""Where shards are counted: on threads, on processes or on a Dask cluster."""

import logging
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    InvalidStateError,
    ThreadPoolExecutor,
    wait,
)
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

from esa_indexer.base.errors import BuildError
from esa_indexer.base.extras import require
from esa_indexer.base.version import __version__

_CONNECT_SECONDS = 10
_WORKER_DIED = "A worker died, perhaps for lack of memory. Run the build again to resume it, or lower `jobs`."


class Workers(NamedTuple):
    executor: Executor
    size: int


def open_workers(jobs: int, scheduler: str | None, needs_processes: bool) -> AbstractContextManager[Workers]:
    if scheduler:
        return _cluster(scheduler)
    return _processes(jobs) if needs_processes and jobs > 1 else _threads(jobs)


@contextmanager
def _threads(jobs: int) -> Iterator[Workers]:
    """Enough for a little plain text: counting releases the GIL, and threads share their stems."""
    with ThreadPoolExecutor(jobs) as executor:
        yield Workers(executor, jobs)


@contextmanager
def _processes(jobs: int) -> Iterator[Workers]:
    """loky's, because the standard library's would run an unguarded script again in each worker."""
    import loky

    no_restarts = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e12"}  # loky would take a worker's bounded stems for a leak
    executor = loky.ProcessPoolExecutor(jobs, initializer=_follow_parent, initargs=(os.getpid(),), env=no_restarts)
    try:
        _start(executor)
        yield Workers(executor, jobs)
    except BrokenExecutor as error:
        raise BuildError(_WORKER_DIED) from error
    finally:
        executor.shutdown(kill_workers=True)


def _start(executor: Executor) -> None:
    """Workers inherit a blocked Ctrl-C, or one pressed while they import would print each one's traceback."""
    if os.name != "posix":
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # if loky had to start it, it would lift the block
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        executor.submit(int)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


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
        raise BuildError(f"No Dask scheduler answers at {address} ({error}). Check `scheduler`.") from error
    with client:
        try:
            _check_release(client, address)
            yield Workers(_ClusterExecutor(client), max(sum(client.nthreads().values()), 1))
        except distributed.KilledWorker as error:
            raise BuildError(_WORKER_DIED) from error
        except (CancelledError, distributed.comm.CommClosedError, distributed.client.ClosedClientError) as error:
            raise BuildError(f"The Dask scheduler at {address} has gone. Run the build again to resume it.") from error


class _ClusterExecutor(Executor):
    """Dask's own fails on a result whose worker has just died, and can wait for ever on a lost scheduler."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, function: Any, /, *arguments: Any, **keywords: Any) -> "Future[Any]":
        task = self._client.submit(function, *arguments, **keywords, pure=False)
        future: Future[Any] = Future()
        for step in (partial(self._deliver, task, future), partial(self._watch, future)):
            threading.Thread(target=step, daemon=True).start()
        return future

    def _deliver(self, task: Any, future: "Future[Any]") -> None:
        with suppress(InvalidStateError):  # it was cancelled or given up meanwhile
            try:
                result = task.result()
            except BaseException as error:
                lost = isinstance(error, OSError) or self._client.status != "running"  # tasks open no files
                future.set_exception(CancelledError() if lost else error)
            else:
                future.set_result(result)

    def _watch(self, future: "Future[Any]") -> None:
        while not wait([future], timeout=1).done and not future.cancelled():
            if self._client.status != "running":
                with suppress(InvalidStateError):  # it has just ended after all
                    future.set_exception(CancelledError())


def _check_release(client: Any, address: str) -> None:
    """By a task, which also makes an adaptive cluster start its first worker."""
    if not client.nthreads():
        logging.getLogger(__name__).warning("Waiting for a worker to join the cluster at %s.", address)
    advice = f"Install esa-search {__version__} for the scheduler and every worker."
    try:
        release = client.submit(_release, pure=False).result()
    except (ImportError, AttributeError, RuntimeError) as error:
        raise BuildError(f"The cluster at {address} cannot load esa-search. {advice}") from error
    if release != __version__:
        raise BuildError(f"The cluster at {address} has esa-search {release}. {advice}")


def _release() -> str:
    return __version__
