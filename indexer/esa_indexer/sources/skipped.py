"""Files that are passed over, so that the report can name them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from esa_indexer.base.errors import MissingExtraError, SourceError
from esa_indexer.sources.source import Skipped

UNSUPPORTED = "unsupported file"
UNREADABLE = "unreadable file"
LISTED_FILES = 5
READ_ERRORS = (SourceError, MissingExtraError)


class UnreadableError(SourceError):
    """Raised by a parser, which has no path: the message is a sentence that lacks the file's name at its start."""


@dataclass(slots=True)
class SkippedFile(Skipped):
    file: str
    cause: str
    """In words, with the remedy if there is one. `reason` is the heading under which it is counted."""


def skipped_file(file: Path | str, cause: Exception | str, reason: str = UNREADABLE) -> SkippedFile:
    words = str(cause).removeprefix(str(file)).lstrip(",: ")
    return SkippedFile(reason, printable(str(file)), printable(words))


def causes_by_file(skipped: Iterable[SkippedFile]) -> dict[str, str]:
    """Files that could not be read come first, since a folder may hold thousands of images."""
    return {one.file: one.cause for one in sorted(skipped, key=lambda one: one.reason != UNREADABLE)}


def list_causes(skipped: Iterable[SkippedFile]) -> str:
    """The first few files, as sentences for an error message."""
    sentences = [f"{file} {cause}" for file, cause in causes_by_file(skipped).items()]
    if len(sentences) > LISTED_FILES:
        sentences[LISTED_FILES:] = [f"{len(sentences) - LISTED_FILES:,} more files were passed over."]
    return " ".join(sentences)


@contextmanager
def naming(file: Path | str) -> Iterator[None]:
    """Complete a parser's message with the file's name."""
    try:
        yield
    except UnreadableError as error:
        raise SourceError(f"{file} {error}") from error


def printable(name: str) -> str:
    """A file's name without the stray bytes that an archive from another system may leave in it."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
