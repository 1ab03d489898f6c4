"""Bytes into text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from esa_indexer.errors import SourceError
from esa_indexer.sources.compression import STANDARD_INPUT, InputFile, open_input

SAMPLE_BYTES = 4 << 20
# Among all of chardet's code pages, a short Western text is too often taken for Turkish or Baltic.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


class NotTextError(SourceError):
    """A file holds binary data."""


class TextFile(io.TextIOWrapper):
    """A file's text, with "\\n" for every kind of line end. Get one from `open_text`."""

    def __init__(self, file: InputFile) -> None:
        buffer = io.BufferedReader(file, SAMPLE_BYTES)
        self.path = file.path
        self.label = "Standard input" if file.path == STANDARD_INPUT else str(file.path)
        self.advance = file.advance
        self.sample = buffer.peek()
        """The first bytes, which are still to be read."""
        encoding = encoding_of(self.sample)
        if encoding is None:
            raise NotTextError(
                f"{self.label} is not text: it holds binary data or control characters. "
                "Save it as plain text or CSV, in UTF-8."
            )
        super().__init__(buffer, encoding)
        self.start = self.sample[:4096].decode(encoding, "ignore").lstrip()
        """The first characters after any blank space, by which a format is recognised."""


def encoding_of(data: bytes) -> str | None:
    """None if the data is no text."""
    found = chardet.detect(data, max_bytes=SAMPLE_BYTES, include_encodings=ENCODINGS, compat_names=False)
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


@contextmanager
def open_text(path: Path) -> Iterator[TextFile]:
    """Open a text file, plain or compressed, or standard input for "-"."""
    with open_input(path) as file:
        text = TextFile(file)
        try:
            yield text
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 20) : error.end + 20].decode(error.encoding, "replace")
            raise SourceError(
                f"{text.label} is not {text.encoding} throughout: see {near!r}. Save it as UTF-8."
            ) from error
