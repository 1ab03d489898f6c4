"""Files of running text, in any document format, as batches of documents."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from esa_indexer.index.document import Document
from esa_indexer.io.compression import plain_name
from esa_indexer.io.text import NotTextError
from esa_indexer.sources.documents.records import clean_title
from esa_indexer.sources.formats import DocumentFormat, suffix_of
from esa_indexer.sources.registry import FORMATS
from esa_indexer.sources.source import BATCH_BYTES, Batch, Record, Skipped

MARKUP_COST = 8
"""Markup is at least this many times slower to parse than plain text, so its batches are smaller."""

Parser = Callable[[Any], tuple[str, str]]


def text_batches(files: Iterable[tuple[Path, DocumentFormat]]) -> Iterator[Batch]:
    pending: list[tuple[Path, Parser, Any]] = []
    cost = size = 0
    for path, format in files:
        for content in _load(path, format):
            pending.append((plain_name(path), format.parse, content))
            cost += len(content or "") * (MARKUP_COST if format.is_slow else 1)
        size += path.stat().st_size
        if cost >= BATCH_BYTES:
            yield Batch(partial(_parse, pending), size)
            pending, cost, size = [], 0, 0
    if pending:
        yield Batch(partial(_parse, pending), size)


def split_markup(name: Path, source: str) -> tuple[str, str]:
    """The title that a file's markup gives, or else empty, and its text."""
    for format in FORMATS:
        if isinstance(format, DocumentFormat) and suffix_of(name) in format.suffixes:
            return format.parse(source)
    return "", source


def _load(path: Path, format: DocumentFormat) -> Iterator[Any]:
    try:
        yield from format.load(path)
    except NotTextError:
        yield None


def _parse(pending: list[tuple[Path, Parser, Any]]) -> list[Record]:
    return [_to_record(*unparsed) for unparsed in pending]


def _to_record(name: Path, parse: Parser, content: Any) -> Record:
    if content is None:
        return Skipped("file that is not text")
    title, text = parse(content)
    if not text.strip():
        return Skipped("no text")
    return Document(clean_title(title or printable(name.stem).replace("_", " ")) or name.name, text)


def printable(name: str) -> str:
    """A file's name without the stray bytes that an archive from another system may leave in it."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
