"""Checks whom a request is addressed to, and tells browsers what the page may do."""

import ipaddress
import re
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from esa_search.web import limits
from esa_search.web.answers import refusal

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
ANY_ADDRESS = ("0.0.0.0", "::")
"""Among the allowed hosts, these admit every IP address. Only a name can be rebound to this machine."""
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::\d*)?")
_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    b"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]
_TOO_LARGE = f"The body is over the limit of {limits.BODY_BYTES:,} bytes. Send the texts in parts."


class Guard:
    """Without the check on Host, any site could point its own name here and read a private index."""

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app = app
        self._hosts = {host.lower().strip("[]") for host in (*LOOPBACK_NAMES, *hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        too_large = False

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        async def send_unless_too_large(message: Message) -> None:
            nonlocal too_large
            too_large = too_large or message.get("status") == 413
            if not too_large:
                await send_with_headers(message)

        if scope["type"] != "http":
            await self._app(scope, receive, send)
        elif not self._admits(host := Headers(scope=scope).get("host", "")):
            message = f"This server does not answer to {host!r:.80}. To allow a name, use --allow-host NAME."
            await refusal(400, message)(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_unless_too_large)
            if too_large:  # the framework's own answer does not name the limit
                await refusal(413, _TOO_LARGE)(scope, receive, send_with_headers)

    def _admits(self, header: str) -> bool:
        match = _HOST.fullmatch(header.lower())
        name = (match[1] or match[2]) if match else ""
        return name in self._hosts or (not self._hosts.isdisjoint(ANY_ADDRESS) and _is_address(name))


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
