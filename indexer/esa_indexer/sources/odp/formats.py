"""Tells a directory's files by their first bytes."""

import codecs
import re
from enum import Enum, auto


class Format(Enum):
    DMOZ_RDF = auto()
    CURLIE_ARCHIVE = auto()
    CURLIE_SITES = auto()
    CURLIE_CATEGORIES = auto()


_RDF = re.compile(
    rb"\s*+(?:<\?xml[^>]*+>|<!--.*?-->|\s)*+<RDF\s[^>]*(?:dmoz\.org|directory\.mozilla\.org|curlie\.org)/rdf", re.DOTALL
)
_TAR_MAGIC = slice(257, 262)
_CURLIE_MEMBER = re.compile(rb"-[cs]\.tsv\0|curlie-rdf/")
_ROWS = {
    Format.CURLIE_SITES: re.compile(rb"[a-z]+:[^\t]+\t[^\t]*\t[^\t]*\t\d+"),
    Format.CURLIE_CATEGORIES: re.compile(rb"\d+\t[^\t ]*\t\d+\t[^\t]*\t[-\d.]*\t[-\d.]*"),
}
_FIRST_CELL = re.compile(rb"[a-z]+:|\d+\t")
_SAMPLE_ROWS = 20


def recognises(head: bytes) -> bool:
    """Whether a file that starts so, once decompressed, is part of a directory."""
    return format_of(head) is not None


def format_of(head: bytes) -> Format | None:
    head = head.removeprefix(codecs.BOM_UTF8)
    if _RDF.match(head):
        return Format.DMOZ_RDF
    if head[_TAR_MAGIC] == b"ustar":
        return Format.CURLIE_ARCHIVE if _CURLIE_MEMBER.search(head) else None
    lines = [line.rstrip(b"\r") for line in head.split(b"\n") if line.strip()][:_SAMPLE_ROWS]
    # A user's own table starts with a header.
    if not lines or not _FIRST_CELL.match(lines[0]):
        return None
    for kind, row in _ROWS.items():
        if 2 * sum(bool(row.fullmatch(line)) for line in lines) >= len(lines):
            return kind
    return None
