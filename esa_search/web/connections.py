"""Drops connections whose clients stall, so that they cannot lock other clients out.

uvicorn times only the pause between two requests, and accepts connections until the process runs out of files.
"""

import asyncio
from collections import OrderedDict
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

from esa_search.web import limits

CHECK_SECONDS = 1.0


class ConnectionTable:
    """A server's open connections. The one whose client last kept up comes last."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._open: OrderedDict[TimedConnection, None] = OrderedDict()

    def add(self, connection: "TimedConnection") -> None:
        """When full, it drops the longest stalled connection; or the new one, if all others wait for their answers."""
        self._open[connection] = None
        if len(self._open) > self._capacity:
            next(one for one in self._open if one.waits_for_client).drop()

    def renew(self, connection: "TimedConnection") -> None:
        if connection in self._open:
            self._open.move_to_end(connection)

    def discard(self, connection: "TimedConnection") -> None:
        self._open.pop(connection, None)


class TimedConnection(H11Protocol):
    """While the server waits for the client to send or to read, the client must keep up a minimum rate.

    Its lag grows with each check and shrinks with each byte. Counting checks, not reading a clock, means that a server
    that was busy or suspended does not blame its clients.
    """

    def __init__(self, table: ConnectionTable, **uvicorn_arguments: Any) -> None:
        super().__init__(**uvicorn_arguments)
        self._table = table
        self._lag_seconds = 0.0
        self._unsent_bytes = 0

    @property
    def waits_for_client(self) -> bool:
        answering = self.cycle is not None and not self.cycle.more_body and not self.cycle.response_complete
        return not answering or self.transport.get_write_buffer_size() > 0

    def drop(self) -> None:
        self._table.discard(self)
        self.transport.abort()  # `close` would wait for the client to read what is unsent

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._next_check = self.loop.call_later(CHECK_SECONDS, self._check)
        self._table.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._next_check.cancel()
        self._table.discard(self)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._credit(len(data))
        super().data_received(data)

    def on_response_complete(self) -> None:
        self._set_lag(0)
        self._unsent_bytes = self.transport.get_write_buffer_size()
        super().on_response_complete()

    def _check(self) -> None:
        self._set_lag(self._lag_seconds + CHECK_SECONDS if self.waits_for_client else 0)
        unsent_before, self._unsent_bytes = self._unsent_bytes, self.transport.get_write_buffer_size()
        self._credit(max(unsent_before - self._unsent_bytes, 0))
        if self._lag_seconds >= limits.STALL_SECONDS:
            self.drop()
        else:
            self._next_check = self.loop.call_later(CHECK_SECONDS, self._check)

    def _credit(self, byte_count: int) -> None:
        self._set_lag(max(self._lag_seconds - byte_count / limits.BYTES_PER_SECOND, 0))

    def _set_lag(self, seconds: float) -> None:
        self._lag_seconds = seconds
        if not seconds:
            self._table.renew(self)
