"""Reads Curlie's archive and the tab-separated files in it, which have no headers and no quoting."""

import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from esa_indexer.io.compression import CutShortError, InputFile
from esa_indexer.sources.odp.entries import Category, Entry, ListedSite
from esa_indexer.sources.source import Skipped

MAX_ROW_BYTES = 1 << 20
_MALFORMED = Skipped("malformed directory entry")


def read_sites(file: IO[bytes] | InputFile) -> Iterator[Entry]:
    """Rows of URL, title, description and category id."""
    for url, *texts, key in _rows(file):
        yield ListedSite(key, url, "\n".join(texts)) if texts and key.isdigit() else _MALFORMED


def read_categories(file: IO[bytes] | InputFile) -> Iterator[Entry]:
    """Rows of id, path, entry count, description, latitude and longitude."""
    for key, path, *rest in _rows(file):
        yield Category(key, path, "".join(rest[1:2])) if rest and key.isdigit() else _MALFORMED


_READERS: dict[str, Callable[[IO[bytes]], Iterator[Entry]]] = {"-c.tsv": read_sites, "-s.tsv": read_categories}


def read_archive(file: InputFile) -> Iterator[Entry]:
    """Members are streamed, never unpacked."""
    try:
        with tarfile.open(fileobj=file, mode="r|") as archive:
            for member in archive:
                name = PurePosixPath(member.name).name
                read = _READERS.get(name[-len("-c.tsv") :])
                # macOS adds a hidden twin of each file that it archives.
                if read and member.isfile() and not name.startswith("."):
                    yield from read(archive.extractfile(member))  # type: ignore[arg-type]
    except tarfile.TarError as error:
        raise CutShortError(f"{file.path} is cut short ({error}). Download or copy it again.") from error
    # The compression's checksum comes last.
    while file.read(MAX_ROW_BYTES):
        pass


def _rows(file: IO[bytes] | InputFile) -> Iterator[list[str]]:
    """At least two cells for each line that is not blank."""
    for line in iter(partial(file.readline, MAX_ROW_BYTES), b""):
        if not line.isspace():
            cells = line.decode(errors="replace").lstrip("\ufeff").rstrip("\r\n").split("\t")
            yield cells if len(cells) > 1 else [*cells, ""]
