"""Opens plain and compressed files alike, so that any failure to read one is a SourceError."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from xopen import xopen

from esa_indexer.base.errors import SourceError
from esa_indexer.io.limits import MAX_TEXT_CHARACTERS, TooLargeError, check_inflation

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
HEAD_BYTES = 64 << 10
OPENING_BYTES = 128 << 10
STEP_BYTES = 1 << 20
STANDARD_INPUT = Path("-")


class CutShortError(SourceError):
    """Compressed data ends in the middle of a stream."""


class InputFile(io.BufferedIOBase):
    """The decompressed bytes of a file, which may not inflate beyond the limit. Get one from `open_input`."""

    def __init__(self, path: Path, on_disk: io.BufferedReader) -> None:
        self.path = path
        self._on_disk = on_disk
        self._is_compressed = False
        with _reading(path):
            self._opening = on_disk.peek()
            # No helper process: it would hide both the position on disk and the cause of a failure.
            self._stream: Any = xopen(on_disk, "rb", threads=0)
        self._is_compressed = self._stream is not on_disk
        self._reported = self._unpacked = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return b"".join(iter(partial(self.read, STEP_BYTES), b""))
        return self._checked(self._stream.read, size)

    def read1(self, size: int = -1) -> bytes:
        """Decompress one step at most, so that a file that is cut short yields all that comes before the cut."""
        return self._checked(self._stream.read1, size)

    def readline(self, size: int | None = -1) -> bytes:
        if size is not None and size >= 0:
            return self._checked(self._stream.readline, size)
        line = self.readline(MAX_TEXT_CHARACTERS + 1)
        if len(line) > MAX_TEXT_CHARACTERS:
            raise TooLargeError(f"{self.path} holds a line of over {MAX_TEXT_CHARACTERS:,} bytes. Split it.")
        return line

    def advance(self) -> int:
        """Bytes of the file on disk that were read since the last call, for `Batch.size`."""
        before, self._reported = self._reported, self._on_disk.tell()
        return self._reported - before

    def check_opening(self) -> None:
        """Unpack the file's opening on trial, so that a bomb is refused before any work is spent on its rows."""
        if not self._is_compressed:
            return
        opening: Any = io.BufferedReader(io.BytesIO(self._opening))
        try:
            with InputFile(self.path, opening) as trial:
                while trial.read(STEP_BYTES):
                    pass
        except TooLargeError:
            raise
        except SourceError:
            pass  # The opening ends in the middle of a stream.

    def close(self) -> None:
        if self._is_compressed:
            self._stream.close()
        super().close()

    def _checked(self, read: Callable[[int], bytes], size: int) -> bytes:
        with _reading(self.path):
            data = read(size)
        if self._is_compressed:
            self._unpacked += len(data)
            check_inflation(self.path, self._on_disk.tell(), self._unpacked)
        return data


class _CountedStream(io.RawIOBase):
    """Tells how much was read, which a pipe cannot."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto(buffer)
        self._position += count
        return count

    def tell(self) -> int:
        return self._position


@contextmanager
def open_input(path: Path) -> Iterator[InputFile]:
    """Open a plain, gzip, bzip2, xz or zstd file, or standard input for "-"."""
    with ExitStack() as stack:
        with _reading(path):
            source = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
        yield stack.enter_context(InputFile(path, io.BufferedReader(_CountedStream(source), OPENING_BYTES)))


def read_head(path: Path) -> bytes:
    """The first decompressed bytes, by which a format is recognised; all of them if there are few."""
    head = b""
    with open_input(path) as file:
        try:
            while len(head) < HEAD_BYTES and (more := file.read1(HEAD_BYTES - len(head))):
                head += more
        except CutShortError:
            # Whether a partial file will do is for its reader to say.
            if not head:
                raise
    return head


def plain_name(path: Path) -> Path:
    """The file's name without the suffix of its compression."""
    return Path(path.stem if path.suffix.lower() in COMPRESSED_SUFFIXES else path.name)


def suffix_of(path: Path) -> str:
    return plain_name(path).suffix.lower()


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError) as error:
        raise SourceError(f"{path} does not exist. Check the path.") from error
    except IsADirectoryError as error:
        raise SourceError(f"{path} is a folder. Name a file in it.") from error
    except EOFError as error:
        raise CutShortError(
            f"{path} is cut short: its compressed data ends early. Download or copy it again."
        ) from error
    except MemoryError:
        raise
    except Exception as error:  # Each decompressor has an error class of its own.
        if isinstance(error, OSError) and error.errno:
            raise SourceError(f"{path!s:.200} cannot be read: {error.strerror}. Check the path.") from error
        raise SourceError(f"{path} is damaged ({error}). Download or copy it again.") from error
