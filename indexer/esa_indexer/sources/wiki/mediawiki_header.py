"""What a dump's <siteinfo> says of its wiki."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from lxml import etree

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import plain_name
from esa_indexer.wikitext.site import Site

_PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True)
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_WIKIMEDIA_HOST = re.compile(r"([a-z-]+)\.(wik[a-z]+)\.org")


@dataclass(frozen=True)
class Wiki:
    name: str
    language: str | None
    url_prefix: str | None
    site: Site


def article_url(prefix: str | None, title: str) -> str | None:
    return prefix + quote(title.replace(" ", "_"), safe=";@$!*(),/~:") if prefix else None


def name_of_host(host: str) -> str | None:
    """The database name: enwiki for en.wikipedia.org, dewikivoyage for de.wikivoyage.org."""
    match = _WIKIMEDIA_HOST.fullmatch(host)
    return match[1].replace("-", "_") + match[2].replace("wikipedia", "wiki") if match else None


def language_code(tag: str | None) -> str | None:
    """The language without its variety; Simple English is English."""
    code = re.split("[-_]", tag.lower())[0] if tag else None
    return "en" if code == "simple" else code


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
    name = (
        (root.findtext("{*}siteinfo/{*}dbname") or "").strip()
        or name_of_host(base.partition("//")[2].partition("/")[0])
        or plain_name(path).stem
    )
    return Wiki(
        name,
        language_code(root.get(_LANGUAGE)),
        url_prefix[0] if url_prefix else None,
        Site(namespaces, capitalises=root.findtext("{*}siteinfo/{*}case") != "case-sensitive"),
    )
