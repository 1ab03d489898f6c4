"""Gathers files into sources: a folder is one source, and so are the parts of a dump."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path

from esa_indexer.analysis.languages import language_code
from esa_indexer.base.errors import InputError
from esa_indexer.io.compression import plain_name
from esa_indexer.sources.documents.table_files import table_batches
from esa_indexer.sources.documents.tables import TABLE
from esa_indexer.sources.documents.text_files import text_batches
from esa_indexer.sources.formats import DumpFormat, SourceFile, total_size, without_numbers
from esa_indexer.sources.listing import Listing, list_file, list_folder
from esa_indexer.sources.places import earlier_folder
from esa_indexer.sources.skipped import READ_ERRORS, SkippedFile, printable, skipped_file
from esa_indexer.sources.source import Batch, ReadOptions, Record, Source

MIN_MARKUP_BYTES = 2 << 20
"""Below this size, starting worker processes takes longer than parsing the markup."""


@dataclass
class FileGroup:
    """The files of one source."""

    folder: Path | None
    """The folder that the user named, if any."""
    files: list[SourceFile] = field(default_factory=list)
    skipped: list[SkippedFile] = field(default_factory=list)

    @property
    def has_columns(self) -> bool:
        return all(file.format is TABLE for file in self.files)


@dataclass(frozen=True, kw_only=True)
class DocumentSource(Source):
    """Text files and tables. Unlike a dump, it may mix a wiki's articles with the user's own documents."""

    group: FileGroup
    options: ReadOptions

    def parts(self) -> list[Source]:
        """A source for the text files, and one for each table with its numbered parts."""
        groups: dict[object, FileGroup] = {}
        for file in self.group.files:
            key = _table_name(file.path) if file.format is TABLE else None
            groups.setdefault(key, FileGroup(self.group.folder, [], [] if groups else self.group.skipped)).files.append(
                file
            )
        return [replace(open_group(group, self.options), name=self.name) for group in groups.values()]


class FileGrouper:
    """Takes paths in the user's order, and reads no file twice."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._groups: dict[object, FileGroup] = {}
        self._seen: set[str] = set()

    def add(self, path: Path) -> list[FileGroup]:
        """The groups that start at `path`. Later paths may add files to them."""
        folder = path if os.path.isdir(path) else None
        listing = list_folder(path, self._options) if folder else Listing([list_file(path, self._options)])
        started = []
        for file in listing.files:
            key = _source_key(file, folder)
            if (real := os.path.realpath(file.path)) in self._seen:
                continue
            self._seen.add(real)
            if key not in self._groups:
                started.append(self._groups.setdefault(key, FileGroup(folder)))
            self._groups[key].files.append(file)
        if self._groups:
            (started or list(self._groups.values()))[0].skipped += listing.skipped
        return started


def open_group(group: FileGroup, options: ReadOptions) -> Source:
    format = group.files[0].format
    if isinstance(format, DumpFormat):
        source = format.open([file.path for file in group.files], options)
    else:
        source = _open_documents(group, options)
    # Every folder has this batch, so that a stray file cannot shift the others in a resumed build.
    if not (group.skipped or group.folder):
        return source
    return replace(source, batches=partial(_after_skipped, group.skipped, source))


def _source_key(file: SourceFile, folder: Path | None) -> object:
    """Files with the same key make one source."""
    if isinstance(file.format, DumpFormat):
        return file.format.name, file.format.dump_key(file.path, folder)
    if file.wiki:
        return file.wiki, folder
    return folder or (file.path.parent, _table_name(file.path) if file.format is TABLE else None)


def _table_name(path: Path) -> str:
    """The name that a table's parts share, whether they are numbered or lettered as `split` does: xaa, xab."""
    stem, dot, suffixes = path.name.partition(".")
    first = path.with_name(f"{stem[:-2]}aa{dot}{suffixes}")
    return without_numbers(first if re.search("[a-z]{2}$", stem) and os.path.exists(first) else path)


def _open_documents(group: FileGroup, options: ReadOptions) -> Source:
    paths, wiki = [file.path for file in group.files], group.files[0].wiki
    named = options.title_column is not None or options.text_column
    if named and len(paths) == 1 and not group.has_columns and not group.folder:
        raise InputError(f"{paths[0]} is read as one text and has no such columns. If it is a table, name it .csv.")
    folder = group.folder or (paths[0].parent if len(paths) > 1 else None)
    given = folder or paths[0].parent
    root, prefix = given.resolve(), Path()
    name = Path(os.path.abspath(folder)).name if folder else plain_name(paths[0]).stem
    # A file in a folder that was indexed earlier keeps its key, however it is named now.
    if (group.folder or not group.has_columns) and (earlier := earlier_folder(root, options.earlier_places)):
        root, prefix, folder, name = earlier, root.relative_to(earlier), earlier, earlier.name
    return DocumentSource(
        printable(name) or "documents",
        partial(_document_batches, group.files, given, prefix, options),
        paths,
        total_size(paths),
        place=None if wiki else root if folder else root / paths[0].name,
        group=group,
        options=options,
        language=wiki and language_code(wiki),
        is_wiki=wiki is not None,
        has_markup=total_size(file.path for file in group.files if file.format.is_slow) >= MIN_MARKUP_BYTES,
    )


def _document_batches(files: Sequence[SourceFile], folder: Path, prefix: Path, options: ReadOptions) -> Iterator[Batch]:
    for are_tables, run in groupby(files, lambda file: file.format is TABLE):
        if are_tables:
            for file in run:
                yield from _table_batches(file, options)
        else:
            yield from text_batches(run, lambda path: prefix / os.path.relpath(path, folder), options.encoding)


def _table_batches(file: SourceFile, options: ReadOptions) -> Iterable[Batch]:
    """In a folder, a table of one batch is passed over if any of it is unreadable. A longer one stops the build."""
    batches = table_batches(file.path, options)
    if not file.in_folder:
        return batches
    try:
        first = list(islice(batches, 2))
    except READ_ERRORS as error:
        return [Batch(partial(list, [skipped_file(file.path, error)]), total_size([file.path]))]
    if len(first) == 1:
        return [Batch(partial(_parse_or_skip, first[0], file.path), first[0].size)]
    return chain(first, batches)


def _parse_or_skip(batch: Batch, path: Path) -> list[Record]:
    try:
        return list(batch.parse())
    except READ_ERRORS as error:
        return [skipped_file(path, error)]


def _after_skipped(skipped: list[SkippedFile], source: Source) -> Iterator[Batch]:
    yield Batch(partial(list, skipped), 0)
    yield from source.batches()
