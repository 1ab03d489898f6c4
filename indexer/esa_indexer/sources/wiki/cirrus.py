"""CirrusSearch dumps: JSON lines that alternate between an index action and a rendered page."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from esa_indexer.index.document import Document
from esa_indexer.io.compression import plain_name
from esa_indexer.sources.formats import DumpFormat, FileHead, without_numbers
from esa_indexer.sources.source import BATCH_BYTES, Batch, ReadOptions, Record, Redirect, Skipped, Source
from esa_indexer.sources.wiki.mediawiki_chunks import cut_short, read_records
from esa_indexer.sources.wiki.wiki_source import (
    WIKI_NAME,
    article_url,
    language_from_name,
    url_prefix_from_name,
    wiki_source,
)

_ACTION = re.compile(rb'\s*\{\s*"index"\s*:\s*\{[^{}]*\}\s*\}\s*')


def _starts_with_action(head: FileHead) -> bool:
    return _ACTION.fullmatch(head.ascii.partition("\n")[0].encode()) is not None


def open_cirrus(paths: Sequence[Path], options: ReadOptions) -> Source:
    """Open the files of one wiki's content index."""
    first = _first_page(paths[0], options)
    file_name = plain_name(paths[0]).stem
    name = str(first.get("wiki") or (named[0] if (named := WIKI_NAME.match(file_name)) else file_name))
    language = str(first.get("language") or "") or language_from_name(name)
    batches = partial(_batches, url_prefix=url_prefix_from_name(name), options=options)
    return wiki_source(name, language, paths, batches, has_markup=False)


def _first_page(path: Path, options: ReadOptions) -> dict[str, Any]:
    chunks = read_records(path, b"\n", 1, options.allow_partial)
    lines = chain.from_iterable(_page_lines(data) for data, _ in chunks)
    return _load(next(lines, b"")) or {}


def _batches(path: Path, url_prefix: str | None, options: ReadOptions) -> Iterator[Batch]:
    ending = b""
    for data, size in read_records(path, b"\n", BATCH_BYTES, options.allow_partial):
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
    from esa_indexer.wikitext.site import LinkKind, Site
    from esa_indexer.wikitext.template_names import DISAMBIGUATION

    site = Site(capitalises=False)  # The dump's titles are already as the wiki stores them.
    for line in _page_lines(data):
        page = _load(line)
        if page is None:
            yield Skipped("malformed JSON")
        elif page.get("namespace", 0) != 0 or page.get("page_type") == "redirect":
            # A redirect's own entry adds nothing, as its target lists it.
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


CIRRUS = DumpFormat(
    name="a CirrusSearch dump",
    signature=_starts_with_action,
    open=open_cirrus,
    dump_key=lambda path, _: without_numbers(path),
)
