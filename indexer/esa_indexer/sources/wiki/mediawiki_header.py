"""What a dump's <siteinfo> says of its wiki."""

import re
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import plain_name
from esa_indexer.sources.wiki.wiki_source import name_from_url
from esa_indexer.wikitext.site import Site

_PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True)
_TEXT = re.compile(r"<text\b[^<>]*+(?<!/)>\s*+[^<]")
_TEXT_ELSEWHERE = re.compile(r'<text\b[^<>]*? (?:bytes|id)="[1-9][^<>]*+>')
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


@dataclass(frozen=True)
class Wiki:
    name: str
    language: str | None
    url_prefix: str | None
    site: Site
    is_stub: bool
    """Its first pages state their text's size or id, and none has the text."""


def parse_xml(xml: bytes) -> etree._Element:
    """Callers cut off any DOCTYPE, so there are no entities to expand or fetch."""
    return etree.fromstring(xml, _PARSER)


def read_header(head: str, path: Path) -> Wiki:
    """`head` is the start of the dump, up to its first page or further."""
    header = re.split("<page>|</mediawiki>", head[head.find("<mediawiki") :], maxsplit=1)[0]
    try:
        root = parse_xml(f"{header}</mediawiki>".encode())
    except etree.XMLSyntaxError as error:
        raise SourceError(
            f"{path} is cut short or damaged before its first page ({error.msg}). Download it again."
        ) from error
    base = (root.findtext("{*}siteinfo/{*}base") or "").strip()
    url_prefix = re.match(r"https?://[^/]+(?:/wiki/|.*?[?&]title=|.*/)", base)
    namespaces = {
        element.text: int(key)
        for element in root.iterfind(".//{*}namespace")
        if element.text and re.fullmatch(r"-?[0-9]{1,9}", key := element.get("key", ""))
    }
    name = (root.findtext("{*}siteinfo/{*}dbname") or "").strip() or name_from_url(base) or plain_name(path).stem
    return Wiki(
        name,
        root.get(_LANGUAGE),
        url_prefix[0] if url_prefix else None,
        Site(namespaces, capitalises=root.findtext("{*}siteinfo/{*}case") != "case-sensitive"),
        is_stub=bool(_TEXT_ELSEWHERE.search(head)) and not _TEXT.search(head),
    )
