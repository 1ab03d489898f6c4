"""Reads DMOZ's content.rdf.u8 and structure.rdf.u8.

They only look like XML: illegal bytes and bare ampersands stop a parser, and one that recovers drops text
without a word. Their elements are flat and regular, so each is cut out by its tags, and a fault stays in its
own record.
"""

import html
import re
from collections.abc import Iterator

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import CutShortError, InputFile
from esa_indexer.sources.odp.entries import Category, Entry, ListedSite
from esa_indexer.sources.source import Skipped

CHUNK_BYTES = 64 << 10
MAX_RECORD_BYTES = 16 << 20
_RECORD_START = re.compile(rb"<(?=(?:Topic|ExternalPage)\s)")
_NAME = re.compile(r'(Topic|ExternalPage)\s+(?:r:id|about)="([^"]*)"')


def read_rdf(file: InputFile) -> Iterator[Entry]:
    topic = ""
    for record in _records(file):
        named = _NAME.match(record)
        if named is None:
            yield Skipped("malformed directory entry")
        elif named[1] == "Topic":
            topic = html.unescape(named[2])
            yield Category(topic, topic, _element(record, "d:Description"))
        else:
            # The oldest dumps have no <topic>: a site belongs to the Topic above it.
            own_topic = _element(record, "topic") or topic
            if own_topic != topic:
                yield Category(own_topic, own_topic)
            text = f"{_element(record, 'd:Title')}\n{_element(record, 'd:Description')}"
            yield ListedSite(own_topic, html.unescape(named[2]), text)


def _records(file: InputFile) -> Iterator[str]:
    """The text from each Topic or ExternalPage up to the next."""
    unfinished = bytearray()
    header = 1
    while chunk := file.read1(CHUNK_BYTES):
        searched = max(0, len(unfinished) - len(b"<ExternalPage "))
        unfinished += chunk
        if _RECORD_START.search(unfinished, searched):
            *records, last = _RECORD_START.split(unfinished)
            yield from (record.decode(errors="replace") for record in records[header:])
            unfinished, header = bytearray(last), 0
        elif len(unfinished) > MAX_RECORD_BYTES:
            raise SourceError(f"{file.path} is damaged: one entry is over {MAX_RECORD_BYTES >> 20} MB. Fetch it again.")
    if b"</RDF>" not in unfinished:
        raise CutShortError(f"{file.path} is cut short: it ends before </RDF>. Download or copy it again.")
    if not header:
        yield unfinished.decode(errors="replace")


def _element(record: str, tag: str) -> str:
    return html.unescape(record.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]).strip()
