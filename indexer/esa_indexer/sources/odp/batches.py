"""Loads a directory into a directory, then deals out its categories."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import CutShortError, InputFile, open_input
from esa_indexer.sources.odp import curlie, dmoz
from esa_indexer.sources.odp.concepts import to_documents
from esa_indexer.sources.odp.crawl import Crawl
from esa_indexer.sources.odp.directory import Directory
from esa_indexer.sources.odp.entries import Entry
from esa_indexer.sources.odp.formats import Format
from esa_indexer.sources.odp.merging import Branch, merge_small
from esa_indexer.sources.source import BATCH_BYTES, Batch, ReadOptions, Record, Skipped

ENTRIES_AT_ONCE = 20_000
_READERS: dict[Format, Callable[[InputFile], Iterator[Entry]]] = {
    Format.DMOZ_RDF: dmoz.read_rdf,
    Format.CURLIE_ARCHIVE: curlie.read_archive,
    Format.CURLIE_SITES: curlie.read_sites,
    Format.CURLIE_CATEGORIES: curlie.read_categories,
}


def directory_batches(
    files: dict[Path, Format], crawls: list[Path], size: int, options: ReadOptions
) -> Iterator[Batch]:
    """Loading gives empty batches, which carry the progress bar half way."""
    try:
        with closing(Directory(options.all_languages)) as directory:
            for loaded in _load(directory, files, crawls, options.allow_partial):
                size -= loaded // 2
                yield Batch(tuple, loaded // 2)
            yield from _deal(directory, size)
    except sqlite3.OperationalError as error:
        raise SourceError(
            f"The directory could not be sorted on disk ({error}). Set TMPDIR to a folder with more room."
        ) from error


def _load(directory: Directory, files: dict[Path, Format], crawls: list[Path], partly: bool) -> Iterator[int]:
    """Yields the bytes read, now and then."""
    for path, kind in files.items():
        entries: list[Entry] = []
        with _opened(path, partly) as file:
            for entry in _READERS[kind](file):
                entries.append(entry)
                if len(entries) == ENTRIES_AT_ONCE:
                    directory.add(entries)
                    entries.clear()
                    yield file.advance()
        directory.add(entries)
    directory.finish()
    if not directory.site_count:
        raise SourceError(_why_no_sites(directory, next(iter(files))))
    if crawls:
        crawl = Crawl(directory)
        for path in crawls:
            with _opened(path, partly) as file:
                yield from crawl.read(file)
        if not crawl.page_count:
            raise SourceError(f"--pages ({crawls[0]}) holds no page of a listed site. Crawl the directory's own URLs.")


@contextmanager
def _opened(path: Path, partly: bool) -> Iterator[InputFile]:
    try:
        with open_input(path) as file:
            yield file
    except CutShortError as error:
        if not partly:
            raise CutShortError(f"{error} Or use what there is with --allow-partial.") from error


def _why_no_sites(directory: Directory, path: Path) -> str:
    if directory.unplaced_sites:
        return f"{path} lists sites but not their categories. Give the *-s.tsv files too."
    if directory.foreign_sites:
        return f"{path} lists no sites in English. Add --all-languages."
    return f"{path} lists no sites. Give content.rdf.u8 or the *-c.tsv files too."


def _deal(directory: Directory, size: int) -> Iterator[Batch]:
    branches: list[Branch] = []
    skipped = directory.skipped.copy()
    characters = sites = reported = 0
    for branch in merge_small(directory.listings()):
        if isinstance(branch, Skipped):
            skipped[branch.reason] += 1
            continue
        branches.append(branch)
        characters += sum(map(len, branch.texts + branch.descriptions))
        sites += branch.site_count
        if characters >= BATCH_BYTES:
            done = size * sites // directory.site_count
            yield Batch(partial(_parse, branches, skipped), done - reported)
            branches, skipped, characters, reported = [], Counter(), 0, done
    yield Batch(partial(_parse, branches, skipped), size - reported)


def _parse(branches: list[Branch], skipped: Counter[str]) -> Iterator[Record]:
    yield from to_documents(branches)
    for reason, count in skipped.items():
        yield from [Skipped(reason)] * count
