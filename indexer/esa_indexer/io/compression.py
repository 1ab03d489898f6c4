"""Opens plain and compressed files alike, so that any failure to read one is a SourceError."""

import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from xopen import xopen

from esa_indexer.base.errors import SourceError

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
HEAD_BYTES = 64 << 10
STANDARD_INPUT = Path("-")


class CutShortError(SourceError):
    """Compressed data ends in the middle of a stream."""


class InputFile(io.BufferedIOBase):
    """The decompressed bytes of a file. Get one from `open_input`."""

    def __init__(self, path: Path, on_disk: io.BufferedReader, stream: io.BufferedReader) -> None:
        self.path = path
        self._on_disk = on_disk
        self._stream = stream
        self._reported = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        with _reading(self.path):
            return self._stream.read(size)

    def read1(self, size: int = -1) -> bytes:
        """Decompress one step at most, so that a file that is cut short yields all that comes before the cut."""
        with _reading(self.path):
            return self._stream.read1(size)

    def readline(self, size: int | None = -1) -> bytes:
        with _reading(self.path):
            return self._stream.readline(size)

    def advance(self) -> int:
        """Bytes of the file on disk that were read since the last call, for `Batch.size`."""
        before, self._reported = self._reported, self._on_disk.tell()
        return self._reported - before


@contextmanager
def open_input(path: Path) -> Iterator[InputFile]:
    """Open a plain, gzip, bzip2, xz or zstd file, or standard input for "-"."""
    with ExitStack() as stack:
        with _reading(path):
            on_disk = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
            # No helper process: it would hide both the position on disk and the cause of a failure.
            stream = xopen(on_disk, "rb", threads=0)
        if stream is not on_disk:
            stack.enter_context(stream)
        yield InputFile(path, on_disk, stream)  # type: ignore[arg-type]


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
