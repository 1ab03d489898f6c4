"""Gathers files into sources: a folder is one source, and so are the parts of a dump."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from itertools import groupby
from pathlib import Path

from esa_indexer.base.errors import InputError
from esa_indexer.io.compression import plain_name
from esa_indexer.sources.documents.table_files import table_batches
from esa_indexer.sources.documents.text_files import has_markup, printable, text_batches
from esa_indexer.sources.formats import Kind
from esa_indexer.sources.listing import Listing, SourceFile, list_file, list_folder
from esa_indexer.sources.source import Batch, ReadOptions, Skipped, Source

OPENERS = {
    Kind.MEDIAWIKI: "open_dump",
    Kind.WIKIEXTRACTOR: "open_extracted",
    Kind.CIRRUS: "open_cirrus",
    Kind.DIRECTORY: "open_directory",
}
DUMP_PART = re.compile(r"\d*(\.xml)?(-p\d+p\d+)?(\.xml)?$")
MIN_MARKUP_BYTES = 2 << 20
"""Less markup than this is parsed sooner than worker processes start."""


@dataclass
class Collection:
    """The files of one source."""

    folder: Path | None
    """The folder that the user named, if any."""
    files: list[SourceFile] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    @property
    def has_columns(self) -> bool:
        return all(file.kind is Kind.TABLE for file in self.files)


class Collector:
    """Takes paths in the user's order, and reads no file twice."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._collections: dict[object, Collection] = {}
        self._seen: set[str] = set()

    def add(self, path: Path) -> list[Collection]:
        """The collections that start at `path`. Later paths may add files to them."""
        folder = path if os.path.isdir(path) else None
        listing = list_folder(path, self._options) if folder else Listing([list_file(path, self._options)])
        started = []
        for file in listing.files:
            key = _source_key(file, folder)
            if (real := os.path.realpath(file.path)) in self._seen:
                continue
            self._seen.add(real)
            if key not in self._collections:
                started.append(self._collections.setdefault(key, Collection(folder)))
            self._collections[key].files.append(file)
        if self._collections:
            (started or list(self._collections.values()))[0].skipped += listing.skipped
        return started


def open_collection(collection: Collection, options: ReadOptions) -> Source:
    kind, paths = collection.files[0].kind, [file.path for file in collection.files]
    if kind in OPENERS:
        source = getattr(import_module(f"{__package__}.{kind.value}"), OPENERS[kind])(paths, options)
    else:
        source = _open_documents(collection, options)
    # Every folder has this batch, so that a stray file cannot shift the others in a resumed build.
    if not (collection.skipped or collection.folder):
        return source
    return replace(source, batches=partial(_after_skipped, collection.skipped, source))


def _source_key(file: SourceFile, folder: Path | None) -> object:
    """Files with the same key make one source."""
    name = plain_name(file.path).name
    if file.kind is Kind.DIRECTORY:
        return file.kind
    if file.kind is Kind.MEDIAWIKI:
        return file.kind, file.path.parent, DUMP_PART.sub("", name)
    if file.kind is Kind.CIRRUS:
        return file.kind, re.sub(r"\d+", "", name)
    if file.kind is Kind.WIKIEXTRACTOR or file.wiki:
        # wikiextractor spreads a wiki over the folders AA, AB and so on.
        return file.kind, file.wiki, folder or (None if file.wiki else file.path.parent.parent)
    return folder or (file.path.parent, "" if file.kind is Kind.TEXT else re.sub(r"\d+", "", name))


def _open_documents(collection: Collection, options: ReadOptions) -> Source:
    paths, wiki = [file.path for file in collection.files], collection.files[0].wiki
    named = options.title_column is not None or options.text_column
    if named and len(paths) == 1 and not collection.has_columns and not collection.folder:
        raise InputError(f"{paths[0]} is read as one text and has no such columns. If it is a table, name it .csv.")
    folder = collection.folder or (paths[0].parent if len(paths) > 1 else None)
    return Source(
        printable(Path(os.path.abspath(folder)).name if folder else plain_name(paths[0]).stem) or "documents",
        partial(_document_batches, collection.files, options),
        paths,
        sum(path.stat().st_size for path in paths),
        language="en" if wiki == "simple" else wiki,
        is_wiki=wiki is not None,
        has_markup=sum(path.stat().st_size for path in paths if has_markup(path)) >= MIN_MARKUP_BYTES,
    )


def _document_batches(files: Sequence[SourceFile], options: ReadOptions) -> Iterator[Batch]:
    for kind, run in groupby(files, lambda file: file.kind):
        if kind is Kind.TEXT:
            yield from text_batches(file.path for file in run)
        else:
            for file in run:
                yield from table_batches(file.path, options)


def _after_skipped(skipped: Counter[str], source: Source) -> Iterator[Batch]:
    yield Batch(partial(list, [Skipped(reason) for reason in skipped.elements()]), 0)
    yield from source.batches()
