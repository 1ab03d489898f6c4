"""Loads a document's content whole, up to a limit."""

from collections.abc import Iterator
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import open_input
from esa_indexer.io.text import encoding_of, open_text

MAX_DOCUMENT_BYTES = 256 << 20
# Programs declare the standard, and write Windows' extension of it.
_SUPERSETS: dict[str | None, str] = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "ks_c_5601-1987": "cp949"}


def load_text(path: Path, encoding: str | None) -> Iterator[str]:
    with open_text(path, encoding) as file:
        yield file.read()


def load_bytes(path: Path, encoding: str | None) -> Iterator[bytes]:
    data = bytearray()
    with open_input(path) as file:
        while block := file.read(1 << 20):
            data += block
            if len(data) > MAX_DOCUMENT_BYTES:
                raise too_large(path)
    yield bytes(data)


def too_large(path: Path) -> SourceError:
    return SourceError(f"{path} holds a document of over {MAX_DOCUMENT_BYTES >> 20} MB. Split it.")


def decode_declared(data: bytes, charset: str | None) -> str:
    """Decode by the charset that a message or web server declares, or by the bytes if that does not fit them."""
    try:
        return data.decode(_SUPERSETS.get(charset, charset) or encoding_of(data))
    except (LookupError, ValueError):
        return data.decode(encoding_of(data), "replace")
