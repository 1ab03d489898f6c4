"""Opens a directory's files as one source."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.base.extras import require
from esa_indexer.io.compression import read_head
from esa_indexer.sources.formats import DumpFormat, FileHead, file_source
from esa_indexer.sources.odp.readers import reader_for
from esa_indexer.sources.source import ReadOptions, Source

_CURLIE_TABLE = re.compile(r"-[cs]\.tsv$", re.I)
_USERS_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")


def open_directory(paths: Sequence[Path], options: ReadOptions) -> Source:
    """Takes the files of sites and of categories together, in any order."""
    from esa_indexer.sources.odp.batches import directory_batches

    if options.pages:
        require("warcio", "warc")
    crawls = [crawl for path in options.pages for crawl in _crawl_files(Path(path).expanduser())]
    batches = partial(directory_batches, paths, crawls, options)
    return file_source("odp", [*paths, *crawls], batches, language="en", has_markup=True)


def _is_directory_file(head: FileHead) -> bool:
    """A user's table of URLs may look like Curlie's, so a table needs Curlie's file name too."""
    if head.suffix in _USERS_SUFFIXES and not head.ascii.startswith("<") and not _CURLIE_TABLE.search(head.name):
        return False
    return reader_for(head.data) is not None


def _crawl_files(path: Path) -> list[Path]:
    """The WARC files at `path`. They are checked now, because they are read last."""
    files = sorted(path.rglob("*.warc*")) if path.is_dir() else [path]
    if not files:
        raise SourceError(f"{path} holds no WARC files. Give `pages` a .warc or .warc.gz file.")
    for file in files:
        if not read_head(file).startswith(b"WARC/"):
            raise SourceError(f"{file} is not a WARC file. Give `pages` what wget --warc-file wrote.")
    return files


DIRECTORY = DumpFormat(
    name="a web directory", signature=_is_directory_file, open=open_directory, dump_key=lambda *_: None
)
