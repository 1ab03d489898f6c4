"""What a module defines to add a source format. `registry.py` lists the formats."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from esa_indexer.base.errors import SourceError
from esa_indexer.base.extras import require
from esa_indexer.io.compression import plain_name, read_head, suffix_of
from esa_indexer.sources.documents.loading import load_text
from esa_indexer.sources.source import Batch, ReadOptions, Source


class FileHead:
    """A file's name and first bytes, by which its format is recognised. The bytes are read on first use."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = plain_name(path).name
        self.suffix = suffix_of(path)

    @cached_property
    def data(self) -> bytes:
        return read_head(self.path)

    @cached_property
    def ascii(self) -> str:
        """The ASCII characters after any blank space. Signatures match them whatever the encoding."""
        return self.data.replace(b"\0", b"").decode("ascii", "ignore").lstrip()


def without_numbers(path: Path) -> str:
    """The name that the numbered parts of a file share."""
    return re.sub(r"\d+", "", plain_name(path).name)


@dataclass(frozen=True, kw_only=True)
class Format:
    """A file has this format if it has one of the suffixes, or if its head matches the signature."""

    name: str
    suffixes: tuple[str, ...] = ()
    signature: Callable[[FileHead], object] | None = None
    needs: str | None = None
    """A module that it needs from its `extra`."""
    extra: str = "documents"
    must_be_named: bool = False
    """In a folder it is passed over, as it may not be meant for a source."""
    is_slow: bool = False
    """Parsing is slow, and needs processes rather than threads."""

    def matches(self, head: FileHead) -> bool:
        return head.suffix in self.suffixes or bool(self.signature and self.signature(head))


@dataclass(frozen=True, kw_only=True)
class DocumentFormat(Format):
    """Files of running text. Together with the tables beside them, they make one source."""

    load: Callable[[Path, str | None], Iterable[Any]] = load_text
    """The unparsed content of each document in a file, given the encoding that the user named."""
    parse: Callable[[Any], tuple[str, str]]
    """From that content to a title, which may be empty, and a text. It runs in the workers."""
    part: str | None = None
    """What each document is called, if a file holds many."""
    is_slow: bool = True


@dataclass(frozen=True, kw_only=True)
class DumpFormat(Format):
    """Files that make a source of their own."""

    open: Callable[[Sequence[Path], ReadOptions], Source]
    dump_key: Callable[[Path, Path | None], object]
    """From a file, and the folder that the user named if any, to a value that the parts of one dump share."""


@dataclass(frozen=True, kw_only=True)
class RefusedFormat(Format):
    """Files that are recognised only to tell the user what to give instead."""

    advice: str


@dataclass(frozen=True)
class SourceFile:
    path: Path
    format: Format
    in_folder: bool = False
    """The user named only its folder, so it is passed over if it cannot be read."""
    wiki: str | None = None
    """For a table that was extracted from a wiki, as in `Preview.wiki`."""


def check_readable(path: Path, format: Format | None) -> None:
    """Refuse a format that is not read, or whose library is not installed."""
    if isinstance(format, RefusedFormat):
        raise SourceError(f"{path} is {format.name}. {format.advice}")
    if format and format.needs:
        kind = format.name if isinstance(format, DumpFormat) else f"a {format.name} file"
        require(format.needs, format.extra, f"{path} is {kind}, and")


def file_source(name: str, files: Sequence[Path], batches: Callable[[], Iterator[Batch]], **traits: Any) -> Source:
    """A source whose progress is measured in the bytes of `files`. `traits` are further fields of `Source`."""
    return Source(name, batches, files, total_size(files), **traits)


def total_size(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files)
