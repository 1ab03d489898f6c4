"""Listens on a port."""

import errno
import gc
import socket
import sys

import uvicorn
from starlette.types import ASGIApp

from esa_indexer.base.errors import InputError
from esa_search.web import limits
from esa_search.web.guard import ANY_ADDRESS

_SWITCH_SECONDS = 0.0002
_SHUTDOWN_SECONDS = 3


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is taken. Stop what is using it, or choose another with --port (0 finds one)."
            ) from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port.") from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    name = "localhost" if host in ANY_ADDRESS else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/"


def make_server(app: ASGIApp) -> uvicorn.Server:
    """It keeps no access log, since URLs hold users' texts."""
    return uvicorn.Server(
        uvicorn.Config(
            app,
            http="h11",  # unlike httptools, it bounds the request line and the headers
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
    make_server(app).run([listener])
