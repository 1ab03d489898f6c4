"""From a dump's <page> elements to records. This runs in the workers."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from esa_indexer.base.errors import SourceError
from esa_indexer.index.document import Document
from esa_indexer.sources.source import Record, Redirect, Skipped
from esa_indexer.sources.wiki.mediawiki_chunks import check_text_sizes
from esa_indexer.sources.wiki.mediawiki_header import Wiki, parse_xml
from esa_indexer.sources.wiki.multistream import unpack
from esa_indexer.sources.wiki.wiki_source import article_url
from esa_indexer.wikitext import render
from esa_indexer.wikitext.site import LinkKind

OTHER_NAMESPACE = Skipped("not an article")

_REDIRECT = re.compile(r"\s*+[#＃]\s*+(\w++)\s*+:?\s*+\[\[([^\[\]|\n]++)")
_REDIRECT_WORDS = re.compile(
    "redirect(?:ion|ie)?|weiterleitung|redirecci[oó]n?|redirecionamento|rinvia|rinvio|doorverwijzing|patrz|"
    "przekieruj|tam|omdirigering|ohjaus|uudelleenohjaus|přesměruj|presmeruj|átirányítás|yönlendir(?:me)?|"
    "suuna|preusmjeri|preusmeritev|alih|đổi|перенаправление|перенапр|перенаправлення|пренасочване|виж|"
    "преусмери|ανακατευθυνση|הפניה|تحويل|تغییر_?مسیر|転送|リダイレクト|重定向|넘겨주기|เปลี่ยนทาง",
    re.I,
)


def parse_streams(streams: bytes, wiki: Wiki, path: Path) -> Iterator[Record]:
    """The records in a run of a multistream dump's streams."""
    xml = unpack(streams, path)
    if not xml.rstrip().endswith((b"</page>", b"</mediawiki>", b"</siteinfo>")):
        raise SourceError(f"{path} has a stream that ends within a page. Decompress it and build from the XML.")
    check_text_sizes(xml, path)
    return parse_pages(xml, wiki)


def parse_pages(xml: bytes, wiki: Wiki) -> Iterator[Record]:
    """The records of the whole pages in a piece of a dump."""
    for page in _elements(xml):
        yield Skipped("malformed XML") if page is None else _record(page, wiki)


def _elements(xml: bytes) -> Iterator[etree._Element | None]:
    """Parse each page by itself, so that illegal bytes, which old dumps have, spoil only their own page."""
    for piece in xml.split(b"</page>")[:-1]:
        try:
            yield parse_xml(piece[piece.index(b"<page>") :] + b"</page>")
        except (etree.XMLSyntaxError, ValueError):
            yield None


def _record(page: etree._Element, wiki: Wiki) -> Record:
    fields = {child.tag: child for child in page}
    title = (fields["title"].text or "") if "title" in fields else ""
    namespace = (fields["ns"].text or "").strip() if "ns" in fields else str(wiki.site.namespace_of(title))
    if namespace != "0":
        return OTHER_NAMESPACE
    title = wiki.site.normalise(title)
    if not title:
        return Skipped("no title")
    if "redirect" in fields and (target := fields["redirect"].get("title")):
        return _redirect(title, target, wiki)
    content = _newest_text(page)
    if content is None:
        return Skipped("no wikitext")
    wikitext = content.text or ""
    # A blank page says so. Any other has lost its text on the way into the dump.
    if not wikitext.strip() and content.get("bytes", content.get("id", "0")) != "0":
        return Skipped("no text")
    if (link := _REDIRECT.match(wikitext)) and ("redirect" in fields or _REDIRECT_WORDS.fullmatch(link[1])):
        return _redirect(title, link[2], wiki)
    rendered = render(wikitext, wiki.site)
    return Document(
        title,
        rendered.text,
        url=article_url(wiki.url_prefix, title),
        links=rendered.links,
        categories=rendered.categories,
        page_id=int(number) if (number := page.findtext("id", "").strip()).isdecimal() and len(number) < 19 else None,
        disambiguation=rendered.disambiguation,
        malformed=rendered.malformed,
        names=dict.fromkeys(rendered.bold_names, 0) or None,
    )


def _newest_text(page: etree._Element) -> etree._Element | None:
    """Exports list revisions in either order. Of two in the same second, the higher id is the newer."""
    revisions = page.findall("revision")
    if len(revisions) > 1:
        revisions.sort(key=lambda it: (it.findtext("timestamp", ""), it.findtext("id", "").zfill(20)))
    for revision in reversed(revisions):
        text = revision.find("text")
        if text is not None and text.get("deleted") is None:
            return text if revision.findtext("model", "wikitext") == "wikitext" else None
    return None


def _redirect(title: str, target: str, wiki: Wiki) -> Record:
    kind, name = wiki.site.classify(target)
    return Redirect(title, name) if kind is LinkKind.ARTICLE and name else OTHER_NAMESPACE
