"""Chooses the reader for each of a directory's files, by its first bytes."""

import codecs
import re
from collections.abc import Callable, Iterator

from esa_indexer.io.compression import InputFile
from esa_indexer.sources.odp import curlie, dmoz
from esa_indexer.sources.odp.entries import Entry

_RDF = re.compile(
    rb"\s*+(?:<\?xml[^>]*+>|<!--.*?-->|\s)*+<RDF\s[^>]*(?:dmoz\.org|directory\.mozilla\.org|curlie\.org)/rdf", re.DOTALL
)
_TAR_MAGIC = slice(257, 262)
_CURLIE_MEMBER = re.compile(rb"-[cs]\.tsv\0|curlie-rdf/")
_ROWS = {
    curlie.read_sites: re.compile(rb"[a-z]+:[^\t]+\t[^\t]*\t[^\t]*\t\d+"),
    curlie.read_categories: re.compile(rb"\d+\t[^\t ]*\t\d+\t[^\t]*\t[-\d.]*\t[-\d.]*"),
}
_FIRST_CELL = re.compile(rb"[a-z]+:|\d+\t")
_SAMPLE_ROWS = 20


def reader_for(head: bytes) -> Callable[[InputFile], Iterator[Entry]] | None:
    head = head.removeprefix(codecs.BOM_UTF8)
    if _RDF.match(head):
        return dmoz.read_rdf
    if head[_TAR_MAGIC] == b"ustar":
        return curlie.read_archive if _CURLIE_MEMBER.search(head) else None
    lines = [line.rstrip(b"\r") for line in head.split(b"\n") if line.strip()][:_SAMPLE_ROWS]
    # A user's own table starts with a header.
    if not lines or not _FIRST_CELL.match(lines[0]):
        return None
    for reader, row in _ROWS.items():
        if 2 * sum(bool(row.fullmatch(line)) for line in lines) >= len(lines):
            return reader
    return None
