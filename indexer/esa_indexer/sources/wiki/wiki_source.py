"""What every form of a wiki's dump shares: the wiki's name, its language and its articles' URLs."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from esa_indexer.analysis.languages import language_code
from esa_indexer.sources.formats import file_source
from esa_indexer.sources.source import Batch, Source

WIKI_NAME = re.compile(r"([a-z_]+?)(wiki(?:books|news|quote|source|versity|voyage)?|wiktionary)(?![a-z])")
"""A Wikimedia database name, such as enwiki: the language, then the project."""
_WIKIMEDIA_URL = re.compile(r"[^/]*//([a-z-]+)\.(wik[a-z]+)\.org(?:/|$)")


def wiki_source(
    name: str, language: str | None, parts: Sequence[Path], batches: Callable[[Path], Iterator[Batch]], has_markup: bool
) -> Source:
    """A source that reads the parts of a dump in order."""
    return file_source(
        name,
        parts,
        lambda: chain.from_iterable(map(batches, parts)),
        language=language_code(language) if language else None,
        is_wiki=True,
        has_markup=has_markup,
    )


def name_from_url(url: str) -> str | None:
    """enwiki for a page on en.wikipedia.org, dewikivoyage for one on de.wikivoyage.org."""
    match = _WIKIMEDIA_URL.match(url)
    return match[1].replace("-", "_") + match[2].replace("wikipedia", "wiki") if match else None


def language_from_name(name: str) -> str | None:
    match = WIKI_NAME.fullmatch(name)
    return match[1] if match else None


def url_prefix_from_name(name: str) -> str | None:
    match = WIKI_NAME.fullmatch(name)
    if match is None:
        return None
    return f"https://{match[1].replace('_', '-')}.{'wikipedia' if match[2] == 'wiki' else match[2]}.org/wiki/"


def article_url(prefix: str | None, title: str) -> str | None:
    return prefix + quote(title.replace(" ", "_"), safe=";@$!*(),/~:") if prefix else None
