"""Finds the format of each file that the user named, or that lies in a named folder."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import HEAD_BYTES, STANDARD_INPUT
from esa_indexer.io.table import refuse_spreadsheet
from esa_indexer.io.text import NotTextError, open_text
from esa_indexer.sources.documents.layout import ColumnError
from esa_indexer.sources.documents.table_files import preview
from esa_indexer.sources.documents.tables import TABLE
from esa_indexer.sources.formats import DocumentFormat, FileHead, Format, RefusedFormat, suffix_of
from esa_indexer.sources.registry import FORMATS, format_of, format_of_named_file
from esa_indexer.sources.source import ReadOptions

READABLE = ", ".join(format.name for format in FORMATS if not isinstance(format, RefusedFormat))
HIDDEN = (".", "~$", "__MACOSX", "__pycache__")
INDEX_CONTENTS = re.compile(r"_\w+_\d+\.toc")
DATA_NOTES = re.compile(r"readme|licen[cs]e|copying|notice|credits|\w*(sha\d+|md5)sums", re.I)


@dataclass(frozen=True)
class SourceFile:
    path: Path
    format: Format
    wiki: str | None = None
    """For a table that was extracted from a wiki, as in `Preview.wiki`."""


@dataclass
class Listing:
    files: list[SourceFile] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    """Files that are not read, by reason."""


def list_file(path: Path, options: ReadOptions) -> SourceFile:
    """A file that the user named, which must be readable."""
    if path == STANDARD_INPUT or (os.path.exists(path) and not path.is_file()):
        raise SourceError(f"{path} is a stream, which a build cannot read twice. Save it to a file first.")
    head = FileHead(path)
    if not head.data.strip():
        raise SourceError(f"{path} is empty. Download or save it again.")
    refuse_spreadsheet(path)
    format = format_of_named_file(head, options)
    if format is None:
        raise SourceError(f"{path} is in no format that is known by its suffix or content. Give one of: {READABLE}.")
    if isinstance(format, RefusedFormat):
        raise SourceError(f"{path} is {format.name}. {format.advice}")
    if isinstance(format, DocumentFormat):
        with open_text(path) as file:
            file.read(HEAD_BYTES)  # Refuses binary data.
    if format is not TABLE:
        return SourceFile(path, format)
    first = preview(path, options)
    if first.empty:
        raise SourceError(f"{path} is empty: it has no rows of data. Download or save it again.")
    return SourceFile(path, format, first.wiki)


def list_folder(folder: Path, options: ReadOptions) -> Listing:
    """The files in a folder and below it, of which at least one must be readable."""
    listing = Listing()
    misfits: dict[str, SourceError] = {}
    for path in _walk(folder, set()):
        format = format_of(FileHead(path)) if path.is_file() else None
        if format is None:
            listing.skipped["unsupported file"] += 1
        elif format is TABLE:
            try:
                first = preview(path, options)
            except (ColumnError, NotTextError) as error:
                misfits.setdefault(suffix_of(path), error)
                listing.skipped["file without title and text columns"] += 1
            else:
                listing.files += [] if first.empty else [SourceFile(path, format, first.wiki)]
                listing.skipped["empty file"] += first.empty
        elif not isinstance(format, RefusedFormat):
            listing.files.append(SourceFile(path, format))
    _leave_out_notes(listing, has_data=bool(misfits))
    _check(listing, folder, misfits)
    return listing


def _leave_out_notes(listing: Listing, has_data: bool) -> None:
    """A README beside tables or dumps is about the data; among other texts it is one of them."""
    texts = [file for file in listing.files if isinstance(file.format, DocumentFormat)]
    data = [file for file in listing.files if not isinstance(file.format, DocumentFormat)]
    if (data or has_data) and all(DATA_NOTES.search(file.path.name) for file in texts):
        listing.files = data
        listing.skipped["notes on the data"] += len(texts)


def _check(listing: Listing, folder: Path, misfits: dict[str, SourceError]) -> None:
    """A stray package.json may be passed over, but not a table that looks like the data or a part of it."""
    suffixes = {suffix_of(file.path) for file in listing.files}
    for suffix, error in misfits.items():
        if not suffixes or (suffix in suffixes and suffix != ".json"):
            raise error
    if not listing.files:
        found = ", ".join(f"{reason}: {count}" for reason, count in (+listing.skipped).items())
        raise SourceError(f"{folder} holds no documents ({found or 'it is empty'}). Give one of: {READABLE}.")


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """The visible files, in name order. Links are followed, but no folder is entered twice. Indexes are left out."""
    seen.add(folder.resolve())
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise SourceError(f"{folder} cannot be listed: {error.strerror}. Check its permissions.") from error
    if any(map(INDEX_CONTENTS.fullmatch, names)):
        if len(seen) == 1:
            raise SourceError(f"{folder} is a Whoosh index, not documents. Query it with --index.")
        return
    for path in (folder / name for name in names if not name.startswith(HIDDEN)):
        if not path.is_dir():
            yield path
        elif path.resolve() not in seen:
            yield from _walk(path, seen)
