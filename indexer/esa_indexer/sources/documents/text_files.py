"""Files of running text, in any document format, as batches of documents."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from esa_indexer.index.document import Document
from esa_indexer.io.compression import plain_name
from esa_indexer.sources.documents.plain_text import PLAIN_TEXT
from esa_indexer.sources.documents.records import clean_key, clean_title
from esa_indexer.sources.formats import DocumentFormat, FileHead, SourceFile, check_readable
from esa_indexer.sources.registry import format_of
from esa_indexer.sources.skipped import READ_ERRORS, SkippedFile, naming, printable, skipped_file
from esa_indexer.sources.source import BATCH_BYTES, Batch, Record

MARKUP_COST = 8
"""Markup is at least this many times slower to parse than plain text, so its batches are smaller."""


class _Unparsed(NamedTuple):
    """One document on its way to a worker."""

    path: Path
    place: str
    """How messages name it."""
    key: str | None
    parse: Callable[[Any], tuple[str, str]]
    content: Any
    may_be_skipped: bool


def read_document(path: Path, encoding: str | None = None) -> str:
    """The text of one file in any document format. Any other file, and standard input, is read as plain text."""
    format = format_of(FileHead(path)) if path.is_file() else None
    check_readable(path, format)
    if not isinstance(format, DocumentFormat):
        format = PLAIN_TEXT
    with naming(path):
        return "\n\n".join(format.parse(content)[1] for content in format.load(path, encoding))


def text_batches(files: Iterable[SourceFile], key_of: Callable[[Path], Path], encoding: str | None) -> Iterator[Batch]:
    pending: list[_Unparsed | SkippedFile] = []
    cost = size = 0
    for file in files:
        unread = file.path.stat().st_size
        for item in _load(file, printable(key_of(file.path).as_posix()), encoding):
            pending.append(item)
            length = len(item.content) if isinstance(item, _Unparsed) else 0
            cost += length * (MARKUP_COST if file.format.is_slow else 1)
            step = min(length, unread)
            size, unread = size + step, unread - step
            if cost >= BATCH_BYTES:
                yield Batch(partial(_parse, pending), size)
                pending, cost, size = [], 0, 0
        size += unread
    if pending or size:
        yield Batch(partial(_parse, pending), size)


def _load(file: SourceFile, name: str, encoding: str | None) -> Iterator[_Unparsed | SkippedFile]:
    """A file that the user named must be readable, but one bad message does not cost a whole mailbox."""
    path, format = file.path, file.format
    assert isinstance(format, DocumentFormat)
    try:
        for number, content in enumerate(format.load(path, encoding), 1):
            place = f"{path}, {format.part} {number}" if format.part else str(path)
            key = clean_key(f"{name}#{number}" if format.part else name)
            yield _Unparsed(path, place, key, format.parse, content, file.in_folder or bool(format.part))
    except READ_ERRORS as error:
        if not file.in_folder:
            raise
        yield skipped_file(path, error)


def _parse(pending: list[_Unparsed | SkippedFile]) -> list[Record]:
    return [item if isinstance(item, SkippedFile) else _to_record(item) for item in pending]


def _to_record(item: _Unparsed) -> Record:
    try:
        with naming(item.place):
            title, text = item.parse(item.content)
    except READ_ERRORS as error:
        if not item.may_be_skipped:
            raise
        return skipped_file(item.place, error)
    # A note may be all front matter.
    if not (text := text if text.strip() else title).strip():
        return skipped_file(item.place, "has no text.", "no text")
    name = Path(printable(plain_name(item.path).name))
    return Document(clean_title(title) or clean_title(name.stem.replace("_", " ")) or name.name, text, key=item.key)
