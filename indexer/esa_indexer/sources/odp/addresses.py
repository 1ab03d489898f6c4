"""URLs reduced to what a directory and a crawler agree on."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

MAX_FOLDER_DEPTH = 20
_URL = re.compile(r"(?:[a-z]+://)?(?:www\.)?([^/?#]*)([^?#]*)([^#]*)", re.IGNORECASE)
_INDEX_PAGE = re.compile(r"/(?:index|default)\.[a-z]{3,5}$", re.IGNORECASE)


def address_of(url: str) -> str:
    """Without the scheme, "www.", a default port, a fragment, and a final slash or index page."""
    host, path, query = _URL.match(url.strip()).groups()  # type: ignore[union-attr]
    host = host.lower().removesuffix(":80").removesuffix(":443")
    return host + unquote(_INDEX_PAGE.sub("", path).rstrip("/") + query)


def enclosing(address: str) -> Iterator[str]:
    """The address itself, then each folder above it up to the host."""
    yield address
    names = address.partition("?")[0].split("/")[:MAX_FOLDER_DEPTH]
    for depth in range(len(names), 0, -1):
        yield "/".join(names[:depth])
