"""Tells what kind of source a file is, by its name and its first bytes."""

import re
from enum import Enum
from importlib import import_module
from pathlib import Path

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import plain_name, read_head
from esa_indexer.io.json_files import JSON_START, JSON_SUFFIXES
from esa_indexer.io.parquet import PARQUET_MAGIC
from esa_indexer.io.table import DELIMITERS, open_table
from esa_indexer.sources.documents.csv_files import find_header
from esa_indexer.sources.documents.text_files import MARKUP_SUFFIXES, PLAIN_SUFFIXES
from esa_indexer.sources.source import ReadOptions

OFFSET_INDEX = re.compile(r"(\d+:\d+:.*\n){2}|\d+:\d+:.*\n\Z")
CURLIE_NAME = re.compile(r"-[cs]\.tsv$", re.I)


class Kind(Enum):
    """A dump's value is the name of the module that reads it."""

    MEDIAWIKI = "wiki.mediawiki"
    WIKIEXTRACTOR = "wiki.wikiextractor"
    CIRRUS = "wiki.cirrus"
    DIRECTORY = "odp"
    TABLE = "table"
    TEXT = "text"
    OFFSET_INDEX = "offset index"
    UNSUPPORTED = "unsupported"


def kind_of(path: Path) -> Kind:
    name = plain_name(path)
    suffix = name.suffix.lower()
    if suffix in MARKUP_SUFFIXES:
        return Kind.TEXT
    head = read_head(path)
    # Without its zero bytes and byte-order mark, the ASCII in UTF-16 reads as it does in UTF-8.
    start = head[:4096].replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    if suffix == ".parquet" or head.startswith(PARQUET_MAGIC):
        return Kind.TABLE
    if suffix in JSON_SUFFIXES or JSON_START.match(start):
        has_actions = '"index"' in start.partition("\n")[0]
        return (has_actions and _dump_kind(head, Kind.CIRRUS)) or Kind.TABLE
    if "index" in name.name and OFFSET_INDEX.match(start):
        return Kind.OFFSET_INDEX
    usual = Kind.TABLE if suffix in DELIMITERS else Kind.TEXT if suffix in PLAIN_SUFFIXES else None
    # The dump readers are slow to import, so they see only files that could be theirs.
    if usual and not start.startswith("<") and not CURLIE_NAME.search(name.name):
        return usual
    return _dump_kind(head, Kind.MEDIAWIKI, Kind.WIKIEXTRACTOR, Kind.DIRECTORY) or usual or Kind.UNSUPPORTED


def is_table_in_disguise(path: Path, options: ReadOptions) -> bool:
    """Whether a file with another suffix has the columns of a table, as Excel's "Unicode Text" does."""
    try:
        with open_table(path) as table:
            header = find_header(table, options) if table.head else None
            return header is not None and (table.delimiter == "\t" or header.number <= 1)
    except SourceError:
        return False


def _dump_kind(head: bytes, *kinds: Kind) -> Kind | None:
    return next((kind for kind in kinds if import_module(f"{__package__}.{kind.value}").recognises(head)), None)
