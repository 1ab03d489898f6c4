"""Loads a document's content whole, up to a limit."""

from collections.abc import Iterator
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import STEP_BYTES, open_input
from esa_indexer.io.text import open_text

MAX_DOCUMENT_BYTES = 256 << 20


def load_text(path: Path, encoding: str | None) -> Iterator[str]:
    with open_text(path, encoding) as file:
        yield file.read()


def load_bytes(path: Path, encoding: str | None) -> Iterator[bytes]:
    data = bytearray()
    with open_input(path) as file:
        while block := file.read(STEP_BYTES):
            data += block
            if len(data) > MAX_DOCUMENT_BYTES:
                raise too_large(path)
    yield bytes(data)


def too_large(path: Path) -> SourceError:
    return SourceError(f"{path} holds a document of over {MAX_DOCUMENT_BYTES >> 20} MB. Split it.")
