"""Bytes into text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import STANDARD_INPUT, InputFile, open_input

SAMPLE_BYTES = 4 << 20
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp932", "gb18030", "cp949", "big5", "koi8-r", "mac-roman"),
)
# A few accents fit many code pages about equally well, and this is by far the commonest.
PRIORS: dict[str | None, float] = {"cp1252": 1.7}


class NotTextError(SourceError):
    """A file holds binary data, or is not in one encoding."""


class TextFile(io.TextIOWrapper):
    """A file's text, with "\\n" for every kind of line end. Get one from `open_text`."""

    def __init__(self, file: InputFile) -> None:
        self.bytes = buffer = io.BufferedReader(file, SAMPLE_BYTES)
        self.path = file.path
        self.label = "Standard input" if file.path == STANDARD_INPUT else str(file.path)
        self.advance = file.advance
        self.sample = buffer.peek()
        """The first bytes, which are still to be read."""
        super().__init__(buffer, encoding_of(self.sample))
        self.start = self.sample[:4096].decode(self.encoding, "ignore").lstrip()
        """The first characters after any blank space, by which a format is recognised."""


def encoding_of(data: bytes) -> str:
    guesses = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=SAMPLE_BYTES, include_encodings=ENCODINGS, compat_names=False
    )
    found = max(guesses, key=lambda guess: guess["confidence"] * PRIORS.get(guess["encoding"], 1))
    return "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])


@contextmanager
def open_text(path: Path) -> Iterator[TextFile]:
    """Open a text file, plain or compressed, or standard input for "-"."""
    with open_input(path) as file:
        text = TextFile(file)
        try:
            yield text
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 20) : error.end + 20].decode(error.encoding, "replace")
            raise NotTextError(
                f"{text.label} is not {text.encoding} text throughout: see {near!r}. Save it as UTF-8."
            ) from error
