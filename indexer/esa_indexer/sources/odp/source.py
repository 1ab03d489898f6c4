"""Opens a directory's files as one source."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.base.extras import require
from esa_indexer.io.compression import read_head
from esa_indexer.sources.odp.formats import Format, format_of
from esa_indexer.sources.source import Batch, ReadOptions, Source


def open_directory(paths: Iterable[Path], options: ReadOptions) -> Source:
    """Takes the files of sites and of categories together, in any order."""
    files = {path: _format(path) for path in paths}
    if options.pages:
        require("warcio", "warc")
    crawls = [crawl for path in options.pages for crawl in _crawl_files(Path(path).expanduser())]
    size = sum(path.stat().st_size for path in [*files, *crawls])
    batches = partial(_batches, files, crawls, size, options)
    return Source("odp", batches, [*files, *crawls], size, language="en", has_markup=True)


def _batches(files: dict[Path, Format], crawls: list[Path], size: int, options: ReadOptions) -> Iterator[Batch]:
    # Every build imports this package to recognise its files; few need SQLite and the readers.
    from esa_indexer.sources.odp.batches import directory_batches

    return directory_batches(files, crawls, size, options)


def _format(path: Path) -> Format:
    found = format_of(read_head(path))
    if found is None:
        raise SourceError(f"{path} is not part of the Open Directory. Give content.rdf.u8 or curlie-rdf-all.tar.gz.")
    return found


def _crawl_files(path: Path) -> list[Path]:
    """Checked now, as they are read only after the whole directory."""
    files = sorted(path.rglob("*.warc*")) if path.is_dir() else [path]
    if not files:
        raise SourceError(f"{path} holds no WARC files. Give --pages a .warc or .warc.gz file.")
    for file in files:
        if not read_head(file).startswith(b"WARC/"):
            raise SourceError(f"{file} is not a WARC file. Give --pages what wget --warc-file wrote.")
    return files
