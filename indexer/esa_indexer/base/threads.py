"""Ordered, bounded use of several cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from numbers import Integral
from operator import call
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from esa_indexer.base.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

MOST_WORKERS = 1024
Item = TypeVar("Item")
Result = TypeVar("Result")
checkpoint: ContextVar[Callable[[], None]] = ContextVar("checkpoint", default=lambda: None)
"""Long work that its caller cannot cut into chunks calls this now and then. The caller's may raise, to stop it."""


def worker_count(jobs: int | None) -> int:
    """`jobs`, or for None or -1 every core that this process may use."""
    if jobs is None or jobs == -1:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not isinstance(jobs, Integral) or not 1 <= jobs <= MOST_WORKERS:
        raise InputError(f"`jobs` must be a whole number from 1 to {MOST_WORKERS}, not {jobs!r}.")
    return int(jobs)


def map_ahead(
    executor: "Executor", function: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Generator[Result, None, None]:
    """`executor.map`, but with at most `ahead` items in flight, so memory stays flat."""
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(function, item))
            while pending and (len(pending) >= ahead or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def map_threads(function: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """`map` on threads that live only for this call, and so cannot be lost in a fork."""
    items = iter(items)
    first = list(islice(items, 2))
    if threads == 1 or len(first) < 2:
        yield from map(function, chain(first, items))
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as executor:
        yield from map_ahead(executor, function, chain(first, items), 2 * threads)


def together(tasks: Iterable[Callable[[], Any]], threads: int) -> list[Any]:
    """Each task's result. Python in one task can run beside a kernel or a write in another."""
    return list(map_threads(call, tasks, threads))


class Pool(Generic[Item]):
    """Scratch objects that are costly to make, each used by one thread at a time."""

    def __init__(self, make: Callable[[], Item]) -> None:
        self._make = make
        self._spares: list[Item] = []

    @contextmanager
    def borrow(self) -> Iterator[Item]:
        """Work that is interrupted leaves its object dirty, and so never hands it back."""
        try:
            item = self._spares.pop()
        except IndexError:
            item = self._make()
        yield item
        self._spares.append(item)
