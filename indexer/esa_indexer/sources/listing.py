"""Sorts the files that the user named, or that lie in a named folder, by what they hold."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import HEAD_BYTES, STANDARD_INPUT, plain_name, read_head
from esa_indexer.io.table import refuse_spreadsheet
from esa_indexer.io.text import NotTextError, open_text
from esa_indexer.sources.documents.layout import ColumnError
from esa_indexer.sources.documents.table_files import preview
from esa_indexer.sources.documents.text_files import has_markup
from esa_indexer.sources.formats import Kind, is_table_in_disguise, kind_of
from esa_indexer.sources.source import ReadOptions

FORMATS = "text, Markdown, HTML, CSV, TSV, JSON, JSON Lines, Parquet, a wiki's dump or a web directory"
HIDDEN = (".", "~$", "__MACOSX", "__pycache__")
INDEX_CONTENTS = re.compile(r"_\w+_\d+\.toc")
DATA_NOTES = re.compile(r"readme|licen[cs]e|copying|notice|credits|\w*(sha\d+|md5)sums", re.I)


@dataclass(frozen=True)
class SourceFile:
    path: Path
    kind: Kind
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
    if not read_head(path).strip():
        raise SourceError(f"{path} is empty. Download or save it again.")
    refuse_spreadsheet(path)
    kind = kind_of(path)
    if kind in (Kind.TEXT, Kind.UNSUPPORTED) and not has_markup(path) and is_table_in_disguise(path, options):
        kind = Kind.TABLE
    if kind is Kind.OFFSET_INDEX:
        raise SourceError(
            f"{path} is the offset index of a multistream dump and holds no articles. "
            "Name the dump itself, which ends in multistream.xml.bz2."
        )
    if kind is Kind.UNSUPPORTED:
        raise SourceError(f"{path} is in no format that is known by its suffix or content. Give {FORMATS}.")
    if kind is Kind.TEXT:
        with open_text(path) as file:
            file.read(HEAD_BYTES)  # Refuses binary data.
    if kind is not Kind.TABLE:
        return SourceFile(path, kind)
    first = preview(path, options)
    if first.empty:
        raise SourceError(f"{path} is empty: it has no rows of data. Download or save it again.")
    return SourceFile(path, kind, first.wiki)


def list_folder(folder: Path, options: ReadOptions) -> Listing:
    """The files in a folder and below it, of which at least one must be readable."""
    listing = Listing()
    misfits: dict[str, SourceError] = {}
    for path in _walk(folder, set()):
        kind = kind_of(path) if path.is_file() else Kind.UNSUPPORTED
        if kind is Kind.UNSUPPORTED:
            listing.skipped["unsupported file"] += 1
        elif kind is Kind.TABLE:
            try:
                first = preview(path, options)
            except (ColumnError, NotTextError) as error:
                misfits.setdefault(_suffix(path), error)
                listing.skipped["file without title and text columns"] += 1
            else:
                listing.files += [] if first.empty else [SourceFile(path, kind, first.wiki)]
                listing.skipped["empty file"] += first.empty
        elif kind is not Kind.OFFSET_INDEX:
            listing.files.append(SourceFile(path, kind))
    _leave_out_notes(listing, has_data=bool(misfits))
    _check(listing, folder, misfits)
    return listing


def _leave_out_notes(listing: Listing, has_data: bool) -> None:
    """A README beside tables or dumps is about the data; among other texts it is one of them."""
    texts = [file for file in listing.files if file.kind is Kind.TEXT]
    data = [file for file in listing.files if file.kind is not Kind.TEXT]
    if (data or has_data) and all(DATA_NOTES.search(file.path.name) for file in texts):
        listing.files = data
        listing.skipped["notes on the data"] += len(texts)


def _check(listing: Listing, folder: Path, misfits: dict[str, SourceError]) -> None:
    """A stray package.json may be passed over, but not a table that looks like the data or a part of it."""
    suffixes = {_suffix(file.path) for file in listing.files}
    for suffix, error in misfits.items():
        if not suffixes or (suffix in suffixes and suffix != ".json"):
            raise error
    if not listing.files:
        found = ", ".join(f"{reason}: {count}" for reason, count in (+listing.skipped).items())
        raise SourceError(f"{folder} holds no documents ({found or 'it is empty'}). Give {FORMATS}.")


def _suffix(path: Path) -> str:
    return plain_name(path).suffix.lower()


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Visible files in name order, through links but into no folder twice and into no index."""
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
