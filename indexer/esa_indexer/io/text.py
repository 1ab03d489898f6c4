"""Bytes into text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import STANDARD_INPUT, InputFile, open_input
from esa_indexer.io.limits import MAX_TEXT_CHARACTERS, TooLargeError

SAMPLE_BYTES = 4 << 20
LATIN_CODE_PAGES = ("cp1250", "cp1252", "cp1254", "cp1257", "cp1258", *(f"iso8859-{n}" for n in (1, 2, 9, 13, 15)))
ENCODINGS_IN_USE = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *LATIN_CODE_PAGES,
    *("cp1251", "koi8-r", "koi8-u", "cp1253", "iso8859-7", "cp1255", "iso8859-8", "cp1256", "cp874"),
    *("cp932", "shift_jis_2004", "euc_jis_2004", "iso2022_jp_2", "gb18030", "big5hkscs", "cp949"),
)
# A few accents fit many code pages equally well. Those in use win a tie, and the commonest wins a close call.
PRIORS: dict[str | None, float] = {**dict.fromkeys(ENCODINGS_IN_USE, 1.01), "cp1252": 1.3}
ASCII_BYTES = bytes(range(128))


class NotTextError(SourceError):
    """A file holds binary data, or its encoding is in doubt."""


class TextFile(io.TextIOWrapper):
    """A file's text, with "\\n" for every kind of line end. Get one from `open_text`.

    Reading all of it, or a line, fails past `MAX_TEXT_CHARACTERS`.
    """

    def __init__(self, file: InputFile, encoding: str | None) -> None:
        self.path = file.path
        self.label = "Standard input" if file.path == STANDARD_INPUT else str(file.path)
        self.advance = file.advance
        self.bytes = io.BufferedReader(file, SAMPLE_BYTES)
        self.sample = self.bytes.peek()
        """The first bytes, which are still to be read."""
        encoding = codecs.lookup(encoding).name if encoding else _trusted_encoding(self.sample, self.label)
        has_mark = encoding == "utf-8" and self.sample.startswith(codecs.BOM_UTF8)
        super().__init__(self.bytes, "utf-8-sig" if has_mark else encoding)
        self.start = self.sample[:4096].decode(self.encoding, "ignore").lstrip()
        """The first characters after any blank space, by which a format is recognised."""

    def read(self, size: int | None = -1) -> str:
        if size is not None and size >= 0:
            return super().read(size)
        return self._within_limit(super().read(MAX_TEXT_CHARACTERS + 1), "a text")

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        if size >= 0:
            return super().readline(size)
        return self._within_limit(super().readline(MAX_TEXT_CHARACTERS + 1), "a line")

    def read_lines(self, size: int) -> str:
        """Read `size` characters, and on to the end of the line."""
        return self.read(size) + self.readline()

    def _within_limit(self, text: str, kind: str) -> str:
        if len(text) > MAX_TEXT_CHARACTERS:
            raise TooLargeError(f"{self.label} holds {kind} of over {MAX_TEXT_CHARACTERS:,} characters. Split it.")
        return text


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextFile]:
    """Open a text file, plain or compressed, or standard input for "-". Without `encoding`, it is detected."""
    with open_input(path) as file:
        file.check_opening()
        text = TextFile(file, encoding)
        try:
            yield text
        except UnicodeError as error:
            if text.encoding == "utf-8" and b"\0" in text.sample:
                raise NotTextError(f"{text.label} holds binary data, not text. Save it as UTF-8 text.") from error
            raise NotTextError(
                f"{text.label} is not {text.encoding} text throughout: {_fault(error)}. "
                "Save it as UTF-8, or name its encoding with `encoding`."
            ) from error


def encoding_of(data: bytes) -> str:
    """chardet's guess. ASCII and binary data get UTF-8, so that a byte that does not fit is an error."""
    if b"\0" not in data and b"\x1b$" not in data:  # UTF-16 and ISO-2022 must be seen whole.
        if data.isascii():
            return "utf-8"
        # chardet weighs only the opening of its input, where plain lines would drown the evidence.
        data = b"".join(line for line in data.splitlines(True) if not line.isascii() or b"charset" in line)
    guesses = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=SAMPLE_BYTES, prefer_superset=True, compat_names=False,
        no_match_encoding=None,
    )  # fmt: skip
    return max(guesses, key=lambda guess: guess["confidence"] * PRIORS.get(guess["encoding"], 1))["encoding"] or "utf-8"


def _trusted_encoding(sample: bytes, label: str) -> str:
    encoding = encoding_of(sample)
    if not encoding.startswith("utf") and _is_damaged_utf8(sample, encoding):
        return "utf-8"  # Decoding then shows the stray byte.
    if encoding not in ENCODINGS_IN_USE:
        raise NotTextError(
            f"{label} is not UTF-8, and its encoding is in doubt: the best guess, {encoding}, is seldom used. "
            "Save it as UTF-8, or name its encoding with `encoding`, such as cp1252 for Western Windows."
        )
    return encoding


def _is_damaged_utf8(sample: bytes, guess: str) -> bool:
    """chardet takes UTF-8 with a stray byte for a code page. In a true one, few bytes form UTF-8 by chance."""
    high_bytes = len(sample.translate(None, ASCII_BYTES))
    well_formed = len(sample.decode(errors="ignore").encode().translate(None, ASCII_BYTES))
    return well_formed > high_bytes * (0.1 if guess in LATIN_CODE_PAGES else 0.6)


def _fault(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return str(error)
    near = error.object[max(0, error.start - 20) : error.end + 20]
    return f"see {near.decode('utf-8' if error.encoding == 'charmap' else error.encoding, 'replace')!r}"
