"""Finds the format of each file that the user named, or that lies in a named folder."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import STANDARD_INPUT, suffix_of
from esa_indexer.sources.documents.plain_text import PLAIN_TEXT
from esa_indexer.sources.documents.table_files import preview
from esa_indexer.sources.documents.tables import TABLE, is_unicode_text
from esa_indexer.sources.formats import (
    DocumentFormat,
    DumpFormat,
    FileHead,
    Format,
    RefusedFormat,
    SourceFile,
    check_readable,
)
from esa_indexer.sources.registry import FORMATS, format_of, format_of_named_file
from esa_indexer.sources.skipped import READ_ERRORS, UNREADABLE, UNSUPPORTED, SkippedFile, list_causes, skipped_file
from esa_indexer.sources.source import ReadOptions
from esa_indexer.sources.vocabularies.label_table import LABELS, is_label_table

READABLE = ", ".join(format.name for format in FORMATS if not isinstance(format, RefusedFormat))
HIDDEN = (".", "~$")
TOOL_FOLDERS = ("__MACOSX", "__pycache__")
INDEX_CONTENTS = re.compile(r"_\w+_\d+\.toc")
DOWNLOAD_NOTES = re.compile(r"(?:readme|licen[cs]e|copying|notice|credits|(?:.*-)?(?:sha\d+|md5)sums)\.\w+", re.I)


@dataclass
class Listing:
    files: list[SourceFile] = field(default_factory=list)
    skipped: list[SkippedFile] = field(default_factory=list)


def list_file(path: Path, options: ReadOptions) -> SourceFile:
    """A file that the user named, which must be readable."""
    if path == STANDARD_INPUT or (os.path.exists(path) and not path.is_file()):
        raise SourceError(f"{path} is a stream, which a build cannot read twice. Save it to a file first.")
    head = FileHead(path)
    if not head.data.strip():
        raise SourceError(f"{path} is empty. Download or save it again.")
    format = format_of_named_file(head, options)
    is_forced = options.vocabulary and format in (None, PLAIN_TEXT, TABLE)
    if is_forced or (format is TABLE and is_label_table(path, options)):
        format = LABELS
    if format is None:
        raise SourceError(f"{path} is in no format that is known by its suffix or content. Give one of: {READABLE}.")
    return _inspect(path, format, options, in_folder=False)


def list_folder(folder: Path, options: ReadOptions) -> Listing:
    """The files in a folder and below it, of which at least one must be readable."""
    listing = Listing()
    for found in _walk(folder, set()):
        entry = _folder_entry(found, options) if isinstance(found, Path) else found
        if isinstance(entry, SourceFile):
            listing.files.append(entry)
        else:
            listing.skipped.append(entry)
    _leave_out_download_notes(listing)
    if not listing.files:
        raise SourceError(f"{folder} holds no documents. {_why_none(listing.skipped)}")
    return listing


def _inspect(path: Path, format: Format, options: ReadOptions, in_folder: bool) -> SourceFile:
    """Raises whatever shows before the build starts."""
    if in_folder and format.must_be_named:
        raise SourceError(f"{path} may be {format.name}, which is read only if it is named by itself.")
    check_readable(path, format)
    if format is not TABLE:
        return SourceFile(path, format, in_folder)
    first = preview(path, options)
    if first.empty:
        raise SourceError(f"{path} is empty: it has no rows of data. Download or save it again.")
    return SourceFile(path, format, in_folder, first.wiki)


def _folder_entry(path: Path, options: ReadOptions) -> SourceFile | SkippedFile:
    if not os.path.isfile(path):
        return skipped_file(path, "is a broken link, or no regular file.")
    try:
        head = FileHead(path)
        format = format_of(head)
        if format is None:
            return skipped_file(path, "is in no known format.", UNSUPPORTED)
        if format is TABLE and head.suffix in PLAIN_TEXT.suffixes and not is_unicode_text(head):
            return _table_or_note(path, options)
        return _inspect(path, format, options, in_folder=True)
    except READ_ERRORS as error:
        return skipped_file(path, error)


def _table_or_note(path: Path, options: ReadOptions) -> SourceFile:
    """A note may open with a piece of JSON."""
    try:
        return _inspect(path, TABLE, options, in_folder=True)
    except SourceError:
        return SourceFile(path, PLAIN_TEXT, in_folder=True)


def _leave_out_download_notes(listing: Listing) -> None:
    """A README is a document like any other, unless it came with a wiki or with data that cannot be read."""
    notes = [file for file in listing.files if _is_download_note(file)]
    others = [file for file in listing.files if not _is_download_note(file)]
    if others:
        is_download = all(file.wiki or isinstance(file.format, DumpFormat) for file in others)
    else:
        is_download = any(suffix_of(Path(one.file)) in set(TABLE.suffixes) - {".json"} for one in listing.skipped)
    if is_download:
        listing.files = others
        listing.skipped += [
            skipped_file(note.path, "describes the data beside it.", "notes on the data") for note in notes
        ]


def _is_download_note(file: SourceFile) -> bool:
    return isinstance(file.format, DocumentFormat) and bool(DOWNLOAD_NOTES.fullmatch(file.path.name))


def _why_none(skipped: Sequence[SkippedFile]) -> str:
    causes = list_causes(skipped) if skipped else "It is empty."
    return causes if any(one.reason == UNREADABLE for one in skipped) else f"{causes} Give one of: {READABLE}."


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path | SkippedFile]:
    """The visible files, in name order. Links are followed, but no folder is entered twice. Indexes are left out."""
    seen.add(folder.resolve())
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        yield skipped_file(folder, f"cannot be listed: {error.strerror}. Check its permissions.")
        return
    if any(map(INDEX_CONTENTS.fullmatch, names)):
        if len(seen) == 1:
            raise SourceError(f"{folder} is a Whoosh index, not documents. Query it with `index`.")
        yield skipped_file(folder, "is a Whoosh index.", UNSUPPORTED)
        return
    for path in (folder / name for name in names if not name.startswith(HIDDEN) and name not in TOOL_FOLDERS):
        if not os.path.isdir(path):
            yield path
        elif path.resolve() not in seen:
            yield from _walk(path, seen)
