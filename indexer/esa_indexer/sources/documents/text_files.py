"""Text, Markdown and HTML files: a document each."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from esa_indexer.index.document import Document
from esa_indexer.io.compression import plain_name
from esa_indexer.io.text import NotTextError, open_text
from esa_indexer.sources.documents.records import clean_title
from esa_indexer.sources.source import BATCH_BYTES, Batch, Record, Skipped

PLAIN_SUFFIXES = (".txt", ".text", ".rst")
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd")
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
MARKUP_SUFFIXES = MARKDOWN_SUFFIXES + HTML_SUFFIXES
MARKUP_COST = 8
"""Markup counts this many times over towards a batch, as it is that much slower to parse at least."""


def text_batches(paths: Iterable[Path]) -> Iterator[Batch]:
    files: list[tuple[Path, str | None]] = []
    cost = size = 0
    for path in paths:
        text = _read(path)
        files.append((plain_name(path), text))
        cost += len(text or "") * (MARKUP_COST if has_markup(path) else 1)
        size += path.stat().st_size
        if cost >= BATCH_BYTES:
            yield Batch(partial(_parse, files), size)
            files, cost, size = [], 0, 0
    if files:
        yield Batch(partial(_parse, files), size)


def has_markup(path: Path) -> bool:
    return plain_name(path).suffix.lower() in MARKUP_SUFFIXES


def split_markup(name: Path, source: str) -> tuple[str, str]:
    """The title that a file's markup gives, or else empty, and its text."""
    suffix = name.suffix.lower()
    if suffix in MARKDOWN_SUFFIXES:
        from esa_indexer.sources.documents.markdown_text import read_markdown

        return read_markdown(source)
    if suffix in HTML_SUFFIXES and source.strip():
        from esa_indexer.sources.documents.html_text import read_html

        return read_html(source)
    return "", source


def _read(path: Path) -> str | None:
    try:
        with open_text(path) as file:
            return file.read()
    except NotTextError:
        return None


def _parse(files: list[tuple[Path, str | None]]) -> list[Record]:
    return [Skipped("file that is not text") if text is None else _to_record(name, text) for name, text in files]


def _to_record(name: Path, source: str) -> Record:
    title, text = split_markup(name, source)
    if not text.strip():
        return Skipped("no text")
    return Document(clean_title(title or printable(name.stem).replace("_", " ")) or name.name, text)


def printable(name: str) -> str:
    """A file's name without the stray bytes that an archive from another system may leave in it."""
    return name.encode(errors="surrogateescape").decode(errors="replace")
