"""MediaWiki dumps of any size, whose vocabulary and link graph grow as a real wiki's do.

Words follow Zipf's law up to a core vocabulary and a steeper power law beyond it, without end. So the number
of distinct words follows Heaps' law, with exponent 1 / TAIL_EXPONENT. Incoming links follow a power law too.
"""

from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path

import numpy as np

from benchmarks.harness import WORK
from esa_indexer.base.rows import Array

CORE_WORDS = 8_000
TAIL_EXPONENT = 1.77
WORDS_PER_LINK = 15
MEDIAN_LINKS = 9
REDIRECTS_PER_ARTICLE = 1.5
SHARE_TO_REDIRECTS, SHARE_TO_MISSING_PAGES = 0.15, 0.08
ARTICLES_AT_ONCE = 5_000

_STOP_WORDS = "the of and in to a is for as on by with that from at it an are this or"
_SYLLABLES = [consonant + vowel for consonant in "bcdfghjklmnprstvwxyz" for vowel in "aiou"]
_STEMS = ["".join(parts) for count in (1, 2, 3) for parts in product(_SYLLABLES, repeat=count)]
_BEGINNINGS = np.array([*_STOP_WORDS.split(), *_STEMS][:CORE_WORDS], "S8")
_ENDINGS = np.array([" ", *(f"e{stem} " for stem in _STEMS)], "S8")
_HEADER = (
    b'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">\n'
    b"<siteinfo><dbname>generatedwiki</dbname><base>https://wiki.example/wiki/Main_Page</base>"
    b'<case>first-letter</case><namespaces><namespace key="0" /></namespaces></siteinfo>\n'
)
_PAGE = b"<page><title>%b</title><ns>0</ns>%b<revision><text>%b</text></revision></page>\n"
_ARTICLE = b"{{Infobox|name=%b}}\n'''%b''' %b.&lt;ref&gt;{{cite web|title=Source}}&lt;/ref&gt;"


def generated_dump(articles: int) -> Path:
    """Written on first use. An article has about 1.5 KB of wikitext."""
    path = WORK / "generated" / f"generated-{articles}.xml"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        with unfinished.open("wb") as file:
            file.write(_HEADER)
            file.writelines(_pages(articles))
            file.write(b"</mediawiki>\n")
        unfinished.rename(path)
    return path


def sentences(count: int) -> list[str]:
    """In the dumps' language, but not from them."""
    return [phrase.decode() for phrase in _spell(_draw_words(np.random.default_rng(1), count))]


def _draw_words(chance: np.random.Generator, phrases: int) -> Array:
    """Words' ranks, a row for each phrase."""
    core, tail = np.log(CORE_WORDS), 1 / (TAIL_EXPONENT - 1)
    mass = chance.random((phrases, WORDS_PER_LINK)) * (core + tail)
    ranks, rare = np.exp(mass), mass > core
    ranks[rare] = CORE_WORDS * (1 - (mass[rare] - core) / tail) ** -tail
    return np.minimum(ranks, CORE_WORDS * len(_ENDINGS)).astype(np.int64) - 1


def _spell(ranks: Array) -> list[bytes]:
    """A phrase for each row."""
    cells = np.full((len(ranks), 2 * ranks.shape[1] + 1), b"\n", "S8")
    endings, beginnings = np.divmod(ranks, CORE_WORDS)
    cells[:, :-1:2], cells[:, 1::2] = _BEGINNINGS[beginnings], _ENDINGS[endings]
    return cells.tobytes().translate(None, b"\0").split(b" \n")[:-1]


def _pages(articles: int) -> Iterator[bytes]:
    chance = np.random.default_rng(0)
    redirects = int(articles * REDIRECTS_PER_ARTICLE)
    # Articles' titles come first, then redirects', then those of as many missing pages as there are articles.
    numbers = chance.permutation(2 * articles + redirects)
    ranks = np.column_stack([100 + numbers % 5, 200 + numbers // 5])
    titles = [title.capitalize() for title in _spell(ranks)]
    by_fame = chance.permutation(articles)

    def famous(count: int) -> Array:
        return by_fame[(articles * chance.random(count) ** 3).astype(np.int64)]

    for first in range(0, articles, ARTICLES_AT_ONCE):
        stop = min(first + ARTICLES_AT_ONCE, articles)
        sizes = np.ceil(chance.lognormal(np.log(MEDIAN_LINKS), 0.7, stop - first)).astype(np.int64)
        targets, kinds = famous(sizes.sum()), chance.random(sizes.sum())
        targets[kinds < SHARE_TO_REDIRECTS] += articles
        targets[kinds > 1 - SHARE_TO_MISSING_PAGES] += articles + redirects
        clauses = (
            b"%b [[%b%b]]" % (phrase, titles[target], b"|" + phrase.rpartition(b" ")[2] if piped else b"")
            for phrase, target, piped in zip(
                _spell(_draw_words(chance, len(targets))),
                targets.tolist(),
                (chance.random(len(targets)) < 0.3).tolist(),
                strict=True,
            )
        )
        for title, size in zip(titles[first:stop], sizes.tolist(), strict=True):
            yield _PAGE % (title, b"", _ARTICLE % (title, title, b". ".join(islice(clauses, size))))
        names = titles[articles + redirects * first // articles : articles + redirects * stop // articles]
        for name, number in zip(names, famous(len(names)).tolist(), strict=True):
            target = titles[number]
            yield _PAGE % (name, b'<redirect title="%b" />' % target, b"#REDIRECT [[%b]]" % target)
