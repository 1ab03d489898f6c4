"""CirrusSearch dumps: JSON lines that alternate between an index action and a rendered page."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from esa_indexer.base.errors import SourceError
from esa_indexer.index.document import Document
from esa_indexer.io.compression import plain_name, read_head
from esa_indexer.sources.source import BATCH_BYTES, Batch, ReadOptions, Record, Redirect, Skipped, Source
from esa_indexer.sources.wiki.mediawiki_chunks import cut_short, decode_head, read_blocks, whole_records

_ACTION = re.compile(rb'\s*\{\s*"index"\s*:\s*\{[^{}]*\}\s*\}\s*')
_WIKI_NAME = re.compile(r"([a-z_]+?)(wiki(?:books|news|quote|source|versity|voyage)?|wiktionary)(?![a-z])")


def recognises(head: bytes) -> bool:
    return _ACTION.fullmatch(decode_head(head).lstrip().partition("\n")[0].encode()) is not None


def open_cirrus(paths: Sequence[Path], options: ReadOptions) -> Source:
    """Open the files of one wiki's content index."""
    from esa_indexer.sources.wiki.mediawiki_header import language_code

    if not recognises(read_head(paths[0])):
        raise SourceError(f'{paths[0]} is not a CirrusSearch dump: its first line is not {{"index": ...}}.')
    first = _first_page(paths[0], options)
    file_name = plain_name(paths[0]).stem
    name = str(first.get("wiki") or (named[0] if (named := _WIKI_NAME.match(file_name)) else file_name))
    language, url_prefix = first.get("language"), None
    if parts := _WIKI_NAME.fullmatch(name):
        family = "wikipedia" if parts[2] == "wiki" else parts[2]
        language = language or parts[1]
        url_prefix = f"https://{parts[1].replace('_', '-')}.{family}.org/wiki/"
    return Source(
        name,
        lambda: chain.from_iterable(_batches(path, url_prefix, options) for path in paths),
        files=paths,
        size=sum(path.stat().st_size for path in paths),
        language=language_code(str(language or "")),
        is_wiki=True,
    )


def _first_page(path: Path, options: ReadOptions) -> dict[str, Any]:
    chunks = whole_records(read_blocks(path, options.allow_partial), b"\n", 1, path)
    lines = chain.from_iterable(_page_lines(data) for data, _ in chunks)
    return _load(next(lines, b"")) or {}


def _batches(path: Path, url_prefix: str | None, options: ReadOptions) -> Iterator[Batch]:
    ending = b""
    for data, size in whole_records(read_blocks(path, options.allow_partial), b"\n", BATCH_BYTES, path):
        yield Batch(partial(_parse, data, url_prefix), size)
        ending = data.rstrip().rpartition(b"\n")[2] or ending
    if not options.allow_partial and (_ACTION.fullmatch(ending) or _load(ending) is None):
        raise cut_short(path)


def _page_lines(data: bytes) -> Iterator[bytes]:
    return (line for line in data.split(b"\n") if line.strip() and not _ACTION.fullmatch(line))


def _load(line: bytes) -> dict[str, Any] | None:
    try:
        page = orjson.loads(line)
    except orjson.JSONDecodeError:
        return None
    return page if isinstance(page, dict) else None


def _parse(data: bytes, url_prefix: str | None) -> Iterator[Record]:
    from esa_indexer.sources.wiki.mediawiki_header import article_url
    from esa_indexer.wikitext.site import LinkKind, Site
    from esa_indexer.wikitext.template_names import DISAMBIGUATION

    site = Site(capitalises=False)  # The dump's titles are already as the wiki stores them.
    for line in _page_lines(data):
        page = _load(line)
        if page is None:
            yield Skipped("malformed JSON")
        elif page.get("namespace", 0) != 0:
            yield Skipped("not an article")
        elif not isinstance(title := page.get("title"), str) or not isinstance(text := page.get("text"), str):
            yield Skipped("no text")
        else:
            targets = map(site.classify, _items(page, "outgoing_link", str))
            templates = [name.lower().partition(":") for name in _items(page, "template", str)]
            yield Document(
                title,
                text,
                url=article_url(url_prefix, title),
                links=[(name, "") for kind, name in targets if kind is LinkKind.ARTICLE]
                if "outgoing_link" in page
                else None,
                categories=_items(page, "category", str),
                page_id=number if type(number := page.get("page_id")) is int else None,
                # Ordinary pages load Module:Disambiguation to check their own links.
                disambiguation=any(DISAMBIGUATION.fullmatch(name) for space, _, name in templates if space != "module"),
            )
            for redirect in _items(page, "redirect", dict):
                if redirect.get("namespace") == 0 and isinstance(redirect.get("title"), str):
                    yield Redirect(redirect["title"], title)


def _items(page: dict[str, Any], field: str, kind: type) -> list[Any]:
    values = page.get(field)
    return [value for value in values if isinstance(value, kind)] if isinstance(values, list) else []
