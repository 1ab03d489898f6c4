"""Loops over arrays that are compiled only once they are worth it.

Importing numba costs more than a whole look-up from the command line, and compiling costs more still. So a
kernel first runs as the plain Python that it is, and is compiled when it has done enough work.
"""

import os
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numpy as np

INTERPRETED_STEPS = 100_000
"""About a tenth of a second of Python."""
LEAST_STEPS_PER_CALL = 2_000
"""A call counts as at least this, so that many small calls also lead to compiling."""

# Kernels mix Python's and numpy's integers, which are all one to numba but not to a type checker.
int64: Any = np.int64
uint64: Any = np.uint64

Function = TypeVar("Function", bound=Callable[..., Any])
_unregistered_helpers: list[Callable[..., Any]] = []
_compiling = threading.RLock()


def helper(function: Function) -> Function:
    """Let kernels of the same file call `function`. numba's cache misses changes to other files."""
    _unregistered_helpers.append(function)
    return function


def read_only(array: Any) -> Any:
    """A read-only view, as mapped arrays are, so that one compiled kernel serves both kinds."""
    view = array.view()
    view.flags.writeable = False
    return view


class Kernel:
    """A function of arrays and numbers that gives the same result interpreted or compiled."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._compiled: Callable[..., Any] | None = None
        self._steps_left = INTERPRETED_STEPS

    def __call__(self, *arguments: Any, steps: int) -> Any:
        """Run on `arguments`; `steps` is about how often the innermost loop will turn."""
        if self._compiled is None:
            self._steps_left -= max(steps, LEAST_STEPS_PER_CALL)
            if self._steps_left >= 0:
                with np.errstate(over="ignore"):  # hashes wrap around on purpose
                    return self._function(*arguments)
            return self._compile(arguments)(*arguments)
        return self._compiled(*arguments)

    def _compile(self, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        _make_forks_wait()
        with _compiling:
            import numba.extending

            while _unregistered_helpers:
                numba.extending.register_jitable(_unregistered_helpers.pop())
            if self._compiled is None:
                try:
                    compiled = numba.njit(self._function, nogil=True, cache=True)
                except RuntimeError:  # no folder is writable
                    compiled = numba.njit(self._function, nogil=True)
                compiled.compile(tuple(map(numba.typeof, arguments)))
                self._compiled = compiled
            return self._compiled


@cache
def _make_forks_wait() -> None:
    """A child that is forked while another thread compiles would inherit locks that nobody releases."""
    # These two have fork hooks of their own, which must not appear while a fork is waiting.
    import concurrent.futures.thread  # noqa: F401
    import logging  # noqa: F401

    if hasattr(os, "register_at_fork"):
        release = _compiling.release
        os.register_at_fork(before=_compiling.acquire, after_in_parent=release, after_in_child=release)
