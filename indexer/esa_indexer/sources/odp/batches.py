"""Loads a directory's files into SQLite, then yields its categories in batches."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import CutShortError, InputFile, open_input, read_head
from esa_indexer.sources.formats import total_size
from esa_indexer.sources.odp.concepts import to_documents
from esa_indexer.sources.odp.crawl import Crawl
from esa_indexer.sources.odp.database import DirectoryDatabase
from esa_indexer.sources.odp.entries import Entry
from esa_indexer.sources.odp.merging import Branch, merge_small
from esa_indexer.sources.odp.readers import reader_for
from esa_indexer.sources.source import BATCH_BYTES, Batch, ReadOptions, Record, Skipped

ENTRIES_AT_ONCE = 20_000


def directory_batches(paths: Sequence[Path], crawls: list[Path], options: ReadOptions) -> Iterator[Batch]:
    """Loading yields empty batches, which move the progress bar to half way."""
    size = total_size([*paths, *crawls])
    try:
        with closing(DirectoryDatabase(options.all_languages)) as database:
            for loaded in _load(database, paths, crawls, options.allow_partial):
                size -= loaded // 2
                yield Batch(tuple, loaded // 2)
            yield from _category_batches(database, size)
    except sqlite3.OperationalError as error:
        raise SourceError(
            f"The directory could not be sorted on disk ({error}). Set TMPDIR to a folder with more room."
        ) from error


def _load(database: DirectoryDatabase, paths: Sequence[Path], crawls: list[Path], allow_partial: bool) -> Iterator[int]:
    """Yields the bytes read, now and then."""
    for path in paths:
        read = reader_for(read_head(path))
        assert read, "The registry recognised the file."
        entries: list[Entry] = []
        with _opened(path, allow_partial) as file:
            for entry in read(file):
                entries.append(entry)
                if len(entries) == ENTRIES_AT_ONCE:
                    database.add(entries)
                    entries.clear()
                    yield file.advance()
        database.add(entries)
    database.finish()
    if not database.site_count:
        raise SourceError(_why_no_sites(database, paths[0]))
    if crawls:
        crawl = Crawl(database)
        for path in crawls:
            with _opened(path, allow_partial) as file:
                yield from crawl.read(file)
        if not crawl.page_count:
            raise SourceError(f"`pages` ({crawls[0]}) holds no page of a listed site. Crawl the directory's own URLs.")


@contextmanager
def _opened(path: Path, allow_partial: bool) -> Iterator[InputFile]:
    try:
        with open_input(path) as file:
            yield file
    except CutShortError as error:
        if not allow_partial:
            raise CutShortError(f"{error} Or use what there is with `allow_partial=True`.") from error


def _why_no_sites(database: DirectoryDatabase, path: Path) -> str:
    if database.unplaced_sites:
        return f"{path} lists sites but not their categories. Give the *-s.tsv files too."
    if database.foreign_sites:
        return f"{path} lists no sites in English. Add `all_languages=True`."
    return f"{path} lists no sites. Give content.rdf.u8 or the *-c.tsv files too."


def _category_batches(database: DirectoryDatabase, size: int) -> Iterator[Batch]:
    branches: list[Branch] = []
    skipped = database.skipped.copy()
    characters = sites = reported = 0
    for branch in merge_small(database.categories()):
        if isinstance(branch, Skipped):
            skipped[branch.reason] += 1
            continue
        branches.append(branch)
        characters += sum(map(len, branch.texts + branch.descriptions))
        sites += branch.site_count
        if characters >= BATCH_BYTES:
            done = size * sites // database.site_count
            yield Batch(partial(_parse, branches, skipped), done - reported)
            branches, skipped, characters, reported = [], Counter(), 0, done
    yield Batch(partial(_parse, branches, skipped), size - reported)


def _parse(branches: list[Branch], skipped: Counter[str]) -> Iterator[Record]:
    yield from to_documents(branches)
    for reason, count in skipped.items():
        yield from [Skipped(reason)] * count
