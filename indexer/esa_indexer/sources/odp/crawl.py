"""Adds the text of crawled pages, from WARC files, to the sites that a directory lists."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from typing import Any
from urllib.parse import urljoin

from esa_indexer.base.extras import require
from esa_indexer.io.compression import CutShortError, InputFile
from esa_indexer.io.text import encoding_of
from esa_indexer.sources.documents.html_text import read_html
from esa_indexer.sources.odp.addresses import address_of, enclosing
from esa_indexer.sources.odp.database import DirectoryDatabase
from esa_indexer.sources.skipped import UnreadableError

MAX_PAGE_BYTES = 2 << 20
MAX_PAGE_CHARACTERS = 20_000
RECORDS_AT_ONCE = 2000
TEXT_TYPES = ("text/html", "application/xhtml+xml", "text/plain")


class Crawl:
    def __init__(self, database: DirectoryDatabase) -> None:
        database.expect_pages()
        self._database = database
        self._moved_to: defaultdict[str, set[str]] = defaultdict(set)
        """For each address that is still to come, the listed sites that redirect to it."""
        self.page_count = 0

    def read(self, file: InputFile) -> Iterator[int]:
        """Yields the bytes read, now and then."""
        warcio = require("warcio", "warc")
        # If warcio parsed the HTTP headers, it would not notice a file that is cut off before them.
        records = warcio.ArchiveIterator(file, no_record_parse=True)
        http_parser = warcio.statusandheaders.StatusAndHeadersParser([], verify=False)
        cut_short = f"{file.path} is cut short or damaged: a record is incomplete. Copy or crawl it again."
        try:
            for number, record in enumerate(records, 1):
                if record.rec_type == "response" and record.length:
                    record.http_headers = http_parser.parse(record.raw_stream)
                # Common Crawl's WET files hold conversions: a page's text, with no HTTP headers.
                if record.http_headers or record.rec_type == "conversion":
                    self._add(record)
                if not _is_whole(record):
                    raise CutShortError(cut_short)
                if number % RECORDS_AT_ONCE == 0:
                    yield file.advance()
        except (EOFError, warcio.exceptions.ArchiveLoadFailed) as error:
            raise CutShortError(cut_short) from error

    def _add(self, record: Any) -> None:
        url = record.rec_headers.get_header("WARC-Target-URI", "")
        address, http = address_of(url), record.http_headers
        status = http.get_statuscode() if http else "200"
        sites = self._moved_to.pop(address, set())
        nearest = next(filter(self._database.lists, enclosing(address)), None)
        if nearest == address:
            sites.add(address)
        if status.startswith("3") and sites:
            with suppress(ValueError):  # a Location that is no URL
                self._moved_to[address_of(urljoin(url, http.get_header("Location", "")))] |= sites
        elif status == "200":
            pages = [(site, site) for site in sites] or ([(nearest, address)] if nearest else [])
            pages = [page for page in pages if self._database.wants_page(*page)]
            if pages and (text := _text_of(record)):
                self.page_count += 1
                for page in pages:
                    self._database.add_page(*page, text)


def _text_of(record: Any) -> str:
    """Empty for pictures and other such files."""
    header = Message()
    header["Content-Type"] = (record.http_headers or record.rec_headers).get_header("Content-Type") or "text/html"
    if header.get_content_type() not in TEXT_TYPES:
        return ""
    data = record.content_stream().read(MAX_PAGE_BYTES)
    try:
        text = data.decode(header.get_content_charset() or encoding_of(data), "replace")
        if header.get_content_type() != "text/plain":
            title, body = read_html(text)
            text = body if title in body else f"{title}\n{body}"
    except (LookupError, ValueError, UnreadableError):  # an unknown character set, or endless nesting
        return ""
    return text[:MAX_PAGE_CHARACTERS]


def _is_whole(record: Any) -> bool:
    """warcio takes the end of the file for the end of the record."""
    while record.raw_stream.read(MAX_PAGE_BYTES):
        pass
    return record.length is not None and not record.raw_stream.limit
