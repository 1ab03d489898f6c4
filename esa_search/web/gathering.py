"""Answers the look-ups that arrive together as one batch, which costs far less than one by one."""

import asyncio

from esa_search.esa import ESA
from esa_search.results.concepts import ConceptList


class Gatherer:
    """It waits for no one: a batch is what one turn of the event loop brought."""

    def __init__(self, esa: ESA) -> None:
        self._esa = esa
        self._waiting: dict[int, list[tuple[str, asyncio.Future[ConceptList]]]] = {}

    def concepts(self, text: str, k: int) -> asyncio.Future[ConceptList]:
        loop = asyncio.get_running_loop()
        if k not in self._waiting:
            loop.call_soon(self._answer, k)
        future = loop.create_future()
        self._waiting.setdefault(k, []).append((text, future))
        return future

    def _answer(self, k: int) -> None:
        waiting = [(text, future) for text, future in self._waiting.pop(k) if not future.cancelled()]
        try:
            results = self._esa.concepts_batch([text for text, _ in waiting], k)
        except Exception as error:
            for _, future in waiting:
                future.set_exception(error)
        else:
            for (_, future), concepts in zip(waiting, results, strict=True):
                future.set_result(concepts)
