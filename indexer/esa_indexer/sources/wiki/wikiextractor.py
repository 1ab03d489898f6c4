"""wikiextractor's output: articles between <doc> and </doc>, which is not XML, or with --json one a line."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote

import orjson

from esa_indexer.index.document import Document
from esa_indexer.sources.formats import DumpFormat
from esa_indexer.sources.source import BATCH_BYTES, Batch, ReadOptions, Record, Skipped, Source
from esa_indexer.sources.wiki.mediawiki_chunks import cut_short, read_records, read_start
from esa_indexer.sources.wiki.wiki_source import language_from_name, name_from_url, wiki_source

_DOC_OPENING = re.compile(r'<doc id="[^"\n]*"(?: revid="[^"\n]*")? url="([^"\n]*)" title="')
# Titles are written as they are, quotation marks included.
_DOC_HEADER = re.compile(rf'^{_DOC_OPENING.pattern}(.*)">[ \r]*$', re.M)
_DOC_ENDING = b"\n</doc>"
# The head may end within a value, so it cannot be parsed as JSON.
_JSON_FIELD = re.compile(r'[{,] *"([^"]*+)": *(?:"((?:[^"\\]|\\.)*+))?')
_JSON_NAMES = {"id", "revid", "url", "title", "text"}
_ANY_ANCHOR = re.compile(r'(?:<|&lt;)a href=\\?"')
_ANCHOR = re.compile(r'<a href="([^"\n<>]*+)">([^<]*+)')
_PLACEHOLDER = re.compile(r"(?:formula|codice)_\d+")


def open_extracted(paths: Sequence[Path], options: ReadOptions) -> Source:
    """Open the files of one run. The first article's URL gives the wiki and its language."""
    start = read_start(paths[0])
    is_json = start.startswith("{")
    url = _json_url(start) if is_json else (first := _DOC_OPENING.match(start)) and first[1]
    name = name_from_url(url or "")
    has_links = _ANY_ANCHOR.search(start) is not None
    batches = partial(_json_batches if is_json else _doc_batches, has_links=has_links, options=options)
    source = wiki_source(name or "wikiextractor", language_from_name(name or ""), paths, batches, has_markup=has_links)
    # As with any other table, only Wikimedia's pages are thinned out by default.
    return replace(source, is_wiki=bool(name) or not is_json)


def _json_url(start: str) -> str | None:
    """The first line's URL, if its fields are wikiextractor's and no others. Old versions wrote no revid."""
    line, newline, _ = start.partition("\n")
    if not line.startswith("{") or (newline and not line.rstrip().endswith("}")):
        return None
    fields = dict(_JSON_FIELD.findall(line))
    url = fields.get("url", "")
    is_ours = {"id", "title", "text"} <= fields.keys() <= _JSON_NAMES and ("revid" in fields or "?curid=" in url)
    return url if is_ours else None


def _doc_batches(path: Path, has_links: bool, options: ReadOptions) -> Iterator[Batch]:
    data = b""
    for data, size in read_records(path, _DOC_ENDING, BATCH_BYTES, options.allow_partial):
        yield Batch(partial(_parse_docs, data, has_links), size)
    if data.strip() and not options.allow_partial:
        raise cut_short(path)


def _json_batches(path: Path, has_links: bool, options: ReadOptions) -> Iterator[Batch]:
    data = b""
    for data, size in read_records(path, b"\n", BATCH_BYTES, options.allow_partial):
        yield Batch(partial(_parse_json, data, has_links), size)
    if data.strip() and _json_fields(data) is None and not options.allow_partial:
        raise cut_short(path)


def _parse_docs(data: bytes, has_links: bool) -> Iterator[Record]:
    for piece in data.split(_DOC_ENDING)[:-1]:
        article = piece.decode(errors="replace").replace("\r\n", "\n")
        if header := _DOC_HEADER.search(article):
            title = html.unescape(header[2])
            first_line, _, rest = article[header.end() :].strip().partition("\n")
            text = rest if html.unescape(first_line) == title else f"{first_line}\n{rest}"
            yield _record(title, text, html.unescape(header[1]), has_links)
        else:
            yield Skipped("no title")


def _parse_json(data: bytes, has_links: bool) -> Iterator[Record]:
    for line in filter(bytes.strip, data.split(b"\n")):
        if fields := _json_fields(line):
            title, text, url = fields
            yield _record(html.unescape(title), text, url, has_links)
        else:
            yield Skipped("malformed JSON")


def _json_fields(line: bytes) -> list[str] | None:
    try:
        page = orjson.loads(line)
    except orjson.JSONDecodeError:
        return None
    return [str(page.get(name) or "") for name in ("title", "text", "url")] if isinstance(page, dict) else None


def _record(title: str, text: str, url: str, has_links: bool) -> Record:
    from esa_indexer.wikitext.site import ANY_WIKI, LinkKind
    from esa_indexer.wikitext.tags import strip_html

    # By default the tags of --links are escaped along with the text.
    text = html.unescape(text)
    targets = [(ANY_WIKI.classify(unquote(href)), anchor) for href, anchor in _ANCHOR.findall(text)]
    links = [
        (name, anchor) for (kind, name), anchor in targets if kind is LinkKind.ARTICLE and name and "//" not in name
    ]
    text = _PLACEHOLDER.sub("", strip_html(text)).replace("&#10;", "\n").strip()
    if not title.strip():
        return Skipped("no title")
    # Redirects come out as a title alone.
    return Document(title, text, url or None, links if links or has_links else None) if text else Skipped("no text")


WIKIEXTRACTOR = DumpFormat(
    name="wikiextractor's output",
    signature=lambda head: _DOC_OPENING.match(head.ascii),
    open=open_extracted,
    # wikiextractor spreads a wiki over the folders AA, AB and so on.
    dump_key=lambda path, folder: folder or path.parent.parent,
)
WIKIEXTRACTOR_JSON = replace(
    WIKIEXTRACTOR, name="wikiextractor's JSON", signature=lambda head: _json_url(head.ascii) is not None
)
