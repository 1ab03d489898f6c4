"""The table of contents: an index's schema and segments. Renaming a new one into place commits."""

import io
import os
import re
import secrets
import shutil
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whoosh.util.varints import read_varint

from esa_indexer.analysis.forks import warn_of_overwritten_fork
from esa_indexer.base.errors import BadIndexError, UntrustedIndexError
from esa_indexer.index.whoosh_format.checksums import append_trailer, check_trailer
from esa_indexer.index.whoosh_format.files import IndexFiles, reporting_damage
from esa_indexer.index.whoosh_format.pickles import StandIn, load_inert, load_trusted, untrusted
from esa_indexer.index.whoosh_format.schema_pickle import load_schema

MAIN = "MAIN"
WRITE_LOCK = f"{MAIN}_WRITELOCK"
_TOC_NAME = re.compile(r"_(.+)_(\d+)\.toc")
_ATTACHMENT = re.compile(r"ESA_[0-9a-f]{16}\.\w+")
_OWN_FILE = re.compile(rf"_{MAIN}_\d+\.toc[\d.]*|{MAIN}_[0-9a-z]{{16}}\.[\w.]+|{WRITE_LOCK}|{_ATTACHMENT.pattern}")
_TOC_VERSION = -111
_STOCK_CLASSES = {"whoosh.codec.whoosh3.W3Segment", "whoosh.codec.whoosh3.W3Codec"}


@dataclass(frozen=True)
class SegmentEntry:
    name: str
    doc_count: int
    deleted: frozenset[int]
    compound: bool
    field_lengths: Mapping[str, int]

    @property
    def live_count(self) -> int:
        return self.doc_count - len(self.deleted)


@dataclass(frozen=True)
class Contents:
    file_name: str
    schema: Any
    unknown_names: list[str]
    """Classes and functions in the schema that were not loaded."""
    segments: list[SegmentEntry]
    attachments: dict[str, str]
    """By kind, the names of our files that belong to the whole index. Stock Whoosh's merges leave them alone."""


def generations(file_names: Iterable[str]) -> dict[str, int]:
    """The newest generation of each index among these files."""
    found = sorted((int(match[2]), match[1]) for match in map(_TOC_NAME.fullmatch, file_names) if match)
    return {name: generation for generation, name in found}


def new_segment_name() -> str:
    """Not drawn from `random`, as Whoosh's are: a program that seeds it would overwrite a live segment."""
    return f"{MAIN}_{secrets.token_hex(8)}"


def new_attachment_name(kind: str) -> str:
    return f"ESA_{secrets.token_hex(8)}.{kind}"


def is_index_file(file_name: str) -> bool:
    return bool(_OWN_FILE.fullmatch(file_name))


def read_contents(files: IndexFiles, index_name: str, generation: int, trust: bool, schema: Any = None) -> Contents:
    """A given `schema` is used in place of the stored one."""
    warn_of_overwritten_fork()
    file_name = f"_{index_name}_{generation}.toc"
    with reporting_damage(files, file_name):
        check_trailer(data := bytes(files.read(file_name)))
        source = io.BytesIO(data)
        _sizes_of_types = [read_varint(source.read) for _ in range(3)]
        byte_order, version = struct.unpack("!ii", source.read(8))
        if byte_order != -12345:
            raise ValueError("it is no table of contents")
        if version != _TOC_VERSION:
            raise BadIndexError(f"{files} has Whoosh's format {version}; only that of Whoosh 2.5 to 2.7 is read.")
        _release = [read_varint(source.read) for _ in range(3)]
        schema_pickle = source.read(read_varint(source.read))
        unknown: list[str] = []
        if schema is None:
            schema, unknown = load_schema(schema_pickle)
            if unknown and trust:
                schema, unknown = load_trusted(schema_pickle, str(files)), []
        segments = load_inert(source.read()[8:])
        if isinstance(segments, StandIn):
            raise UntrustedIndexError(f"names {segments.stands_for} in place of its segments, and that would run code")
        entries = [
            SegmentEntry(
                f"{segment.indexname}_{segment.segid}",
                int(segment._doccount),
                frozenset(map(int, segment._deleted or ())),
                bool(segment.compound),
                dict(getattr(segment, "_fieldlengths", {})),
            )
            for segment in segments
        ]
        classes = {part.stands_for for segment in segments for part in (segment, segment._codec)}
        _check_entries(entries)
        attachments = dict(vars(schema).get("esa_files", {}))
        if not all(map(_ATTACHMENT.fullmatch, attachments.values())):
            raise ValueError("a file of ours lies outside the folder")
    if classes - _STOCK_CLASSES and not trust:
        raise untrusted(min(classes - _STOCK_CLASSES), str(files))
    return Contents(file_name, schema, unknown, entries, attachments)


def _check_entries(entries: Sequence[SegmentEntry]) -> None:
    if len({entry.name for entry in entries}) < len(entries):
        raise ValueError("a segment is listed twice")
    for entry in entries:
        if os.path.basename(entry.name) != entry.name:
            raise ValueError("a segment lies outside the folder")
        if entry.doc_count < 0 or not all(0 <= doc < entry.doc_count for doc in entry.deleted):
            raise ValueError("a segment lacks documents that it lists")


def commit(
    staging: Path,
    folder: Path,
    schema: Any,
    segments: Sequence[SegmentEntry],
    attachments: Mapping[str, str],
    share: Callable[[Path], object] = lambda path: None,
) -> None:
    """Make these segments the index in `folder`. Until the last rename, the old one stands.

    New files wait in `staging`, and `share` sets their permissions. Files that are no longer needed are deleted.
    """
    from whoosh.filedb.filestore import FileStorage
    from whoosh.index import TOC

    folder.mkdir(parents=True, exist_ok=True)
    present = os.listdir(folder)
    generation = generations(present).get(MAIN, 0) + 1
    new_files = list(staging.iterdir())
    schema.esa_files = dict(attachments)
    TOC(schema, [*map(_stock_segment, segments)], generation).write(FileStorage(str(staging)), MAIN)
    toc = staging / f"_{MAIN}_{generation}.toc"
    append_trailer(toc)
    for path in *new_files, toc:
        share(path)
    for path in new_files:
        _flush(shutil.move(path, folder / path.name))
    unfinished = shutil.move(toc, folder / f"{toc.name}.0")
    _flush(unfinished)
    os.replace(unfinished, folder / toc.name)
    needed = {WRITE_LOCK, *(entry.name for entry in segments), *attachments.values()}
    # The old table goes first, so a reader that misses a file can tell that its commit is gone.
    for name in sorted(filter(is_index_file, present), key=lambda name: not _TOC_NAME.match(name)):
        if needed.isdisjoint((name, name.partition(".")[0])):
            with suppress(OSError):  # Windows keeps a file that is open; the next commit tries again
                (folder / name).unlink()


def _stock_segment(entry: SegmentEntry) -> Any:
    from whoosh.codec.whoosh3 import W3Codec, W3Segment

    segment = W3Segment(W3Codec(), MAIN, entry.doc_count, entry.name.removeprefix(f"{MAIN}_"), {*entry.deleted} or None)
    segment.compound, segment._fieldlengths = entry.compound, dict(entry.field_lengths)
    return segment


def _flush(path: Any) -> None:
    with open(path, "rb+") as file:
        os.fsync(file.fileno())
