"""Loops over arrays that are compiled only once they are worth it.

Importing numba costs more than a whole look-up from the command line, and compiling costs more still. So a
kernel first runs as the plain Python that it is, and is compiled when it has done enough work.
"""

import os
import pickle
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np

INTERPRETED_STEPS = 100_000
"""About a tenth of a second of Python."""
LEAST_STEPS_PER_CALL = 2_000
"""A call counts as at least this, so that many small calls also lead to compiling."""

# Kernels mix Python's and numpy's integers, which are all one to numba but not to a type checker.
int64: Any = np.int64
uint64: Any = np.uint64
float64: Any = np.float64
"""numba's `float` leaves a float32 as it is, and Python's does not."""

Function = TypeVar("Function", bound=Callable[..., Any])
_unregistered_helpers: list[Callable[..., Any]] = []
_DAMAGED_CACHE = EOFError, pickle.UnpicklingError
_compiling = threading.RLock()


def helper(function: Function) -> Function:
    """Let kernels call `function`. numba's cache misses a change to it, unless the kernel's own file changes too."""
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
        self._compiled: Any = None
        self._steps_left = INTERPRETED_STEPS

    def __call__(self, *arguments: Any, steps: int, least_steps: int = LEAST_STEPS_PER_CALL) -> Any:
        """Run on `arguments`; `steps` is about how often the innermost loop will turn.

        A kernel that one look-up calls many times gives a lower `least_steps`.
        """
        if self._compiled is None:
            self._steps_left -= max(steps, least_steps)
            if self._steps_left >= 0:
                with np.errstate(over="ignore"):  # hashes wrap around on purpose
                    return self._function(*arguments)
        try:
            return (self._compiled or self._compile(arguments))(*arguments)
        except (*_DAMAGED_CACHE, OSError):  # numba met new types, and failed at its cache before the kernel ran
            return self._compile(arguments)(*arguments)

    def _compile(self, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        _make_forks_wait()
        with _compiling:
            import numba.extending

            while _unregistered_helpers:
                numba.extending.register_jitable(_unregistered_helpers.pop())
            jit: Any = partial(numba.njit, self._function, nogil=True)
            types = tuple(map(numba.typeof, arguments))
            try:
                try:
                    (compiled := self._compiled or jit(cache=True)).compile(types)
                except _DAMAGED_CACHE:
                    jit(cache=True).recompile()  # with nothing to compile, this only empties the cache
                    (compiled := jit(cache=True)).compile(types)
            except (RuntimeError, OSError):  # the cache cannot be read or written
                (compiled := jit()).compile(types)
            self._compiled = compiled
            return compiled


@cache
def _make_forks_wait() -> None:
    """A child that is forked while another thread compiles would inherit locks that nobody releases."""
    # These two have fork hooks of their own, which must not appear while a fork is waiting.
    import concurrent.futures.thread  # noqa: F401
    import logging  # noqa: F401

    if hasattr(os, "register_at_fork"):
        release = _compiling.release
        os.register_at_fork(before=_compiling.acquire, after_in_parent=release, after_in_child=release)
