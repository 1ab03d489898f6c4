"""Listens on a port."""

import errno
import gc
import os
import socket
import sys
from contextlib import suppress
from functools import partial

import uvicorn
from starlette.types import ASGIApp

from esa_indexer.base.errors import InputError
from esa_search.web import limits
from esa_search.web.connections import ConnectionTable, TimedConnection
from esa_search.web.guard import ANY_ADDRESS

_SWITCH_SECONDS = 0.0002
_SHUTDOWN_SECONDS = 3
_UNSENT_IN_KERNEL = 32_768
_SPARE_FILES = 100
"""For the page's files, the caches, and connections that are just being accepted or closed."""


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is taken. Stop what is using it, or choose another with --port (0 finds one)."
            ) from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port.") from error
    # The kernel would take megabytes of an answer at once, and a client that reads them slowly would look stalled.
    with suppress(AttributeError, OSError):  # Windows lacks the option
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_IN_KERNEL)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    name = "localhost" if host in ANY_ADDRESS else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/"


def make_server(app: ASGIApp, connections: int = limits.CONNECTIONS) -> uvicorn.Server:
    """It keeps no access log, since URLs hold users' texts."""
    return uvicorn.Server(
        uvicorn.Config(
            app,
            # It is built on h11, which, unlike httptools, bounds the request line and the headers.
            http=partial(TimedConnection, ConnectionTable(connections)),  # type: ignore[arg-type]
            h11_max_incomplete_event_size=limits.HEAD_BYTES,
            ws="none",
            lifespan="off",
            access_log=False,
            log_level="warning",
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
    )


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Until it is interrupted. It tunes the whole process."""
    # A small request gives up the interpreter lock several times, and would wait 5 ms for a batch each time.
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()  # full collections would go through all that was loaded, while requests wait
    make_server(app, _make_room_for_connections()).run([listener])


def _make_room_for_connections() -> int:
    """Raise the limit on open files as far as is needed and allowed. Returns how many connections fit under it."""
    if sys.platform == "win32":
        return limits.CONNECTIONS
    import resource

    other_files = len(os.listdir("/dev/fd")) + _SPARE_FILES
    wanted = limits.CONNECTIONS + other_files
    allowed, most = (
        wanted if limit == resource.RLIM_INFINITY else limit for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    if allowed < wanted:
        with suppress(ValueError, OSError):  # macOS may refuse less than its hard limit
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, most), most))
            allowed = min(wanted, most)
    return max(min(allowed, wanted) - other_files, 1)
