"""Decides where a request is worked on, so that large ones do not hold up small ones."""

import asyncio
import copy
from collections.abc import Callable
from typing import Any

from anyio import CancelScope, CapacityLimiter, from_thread, to_thread
from starlette.requests import Request
from starlette.responses import Response

from esa_indexer.base.threads import checkpoint
from esa_search.esa import ESA
from esa_search.web.answers import json_response, refusal

Work = Callable[[ESA], Any]
_LARGE = 20_000
"""In characters read, plus results written."""
_INTERACTIVE_THREADS = 4
MOST_WAITING = 32
_CLIENT_CLOSED_REQUEST = 499


class Lanes:
    def __init__(self, esa: ESA) -> None:
        self.main = esa
        # A cache is locked while it takes in new words, so large requests have their own.
        self.bulk = copy.copy(esa)
        self.bulk.jobs = max(esa.jobs - 1, 1)
        self._interactive_turns, self._bulk_turns = CapacityLimiter(_INTERACTIVE_THREADS), CapacityLimiter(1)

    async def answer(self, request: Request, work: Work, size: int = 0) -> Response:
        """If the client leaves, waiting work never starts, and running work ends at its next `check_cancelled`."""
        if size <= _LARGE:
            esa, turns = self.main, self._interactive_turns
        elif self._bulk_turns.statistics().tasks_waiting < MOST_WAITING:
            esa, turns = self.bulk, self._bulk_turns
        else:
            return refusal(503, f"{MOST_WAITING} large requests are already waiting. Try again later.")
        wanted = CancelScope()
        watcher = asyncio.create_task(_cancel_on_disconnect(request, wanted))
        try:
            with wanted:
                return await to_thread.run_sync(_work_while_wanted, work, esa, limiter=turns)
        except asyncio.CancelledError:
            return refusal(503, "The server is stopping.")
        finally:
            watcher.cancel()
        return Response(status_code=_CLIENT_CLOSED_REQUEST)


def _work_while_wanted(work: Work, esa: ESA) -> Response:
    checkpoint.set(from_thread.check_cancelled)  # in a context that anyio copied for this call
    return json_response(work(esa))


async def _cancel_on_disconnect(request: Request, scope: CancelScope) -> None:
    """Also when the server stops, which cancels this task. Otherwise its process would wait for the whole batch."""
    try:
        while (await request.receive())["type"] != "http.disconnect":
            pass
    finally:
        scope.cancel()
