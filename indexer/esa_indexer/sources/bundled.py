"""The word counts that ship with the package, as sources."""

import lzma
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import orjson

import esa_starter
from esa_indexer.base.errors import SourceError
from esa_indexer.index.document import Document
from esa_indexer.sources.formats import file_source
from esa_indexer.sources.source import BATCH_BYTES, Batch, Record, Source
from esa_indexer.sources.wiki.wiki_source import article_url

FOLDER = Path(esa_starter.__file__).parent
ARTICLE_URL = "https://en.wikipedia.org/wiki/"


def vital_articles() -> Source:
    """The openings of English Wikipedia's vital articles."""
    path = FOLDER / "vital-articles.jsonl.xz"
    return file_source("wikipedia", [path], partial(_batches, path, ARTICLE_URL), language="en")


def wordnet() -> Source:
    """WordNet's frequent or well-described senses, each with the words of its related senses."""
    path = FOLDER / "wordnet.jsonl.xz"
    return file_source("wordnet", [path], partial(_batches, path, None), language="en", is_dictionary=True)


def _batches(path: Path, url_prefix: str | None) -> Iterator[Batch]:
    try:
        with path.open("rb") as packed, lzma.open(packed) as unpacked:
            done = 0
            while lines := unpacked.read(BATCH_BYTES) + unpacked.readline():
                yield Batch(partial(_parse, lines, url_prefix), packed.tell() - done)
                done = packed.tell()
    except (EOFError, lzma.LZMAError) as error:
        raise SourceError(f"{path} is damaged ({error}). Install esa-search again.") from error


def _parse(lines: bytes, url_prefix: str | None) -> Iterator[Record]:
    for entry in map(orjson.loads, lines.splitlines()):
        url = article_url(url_prefix, entry["title"])
        text, lead = _spell_out(entry["words"]), _spell_out(entry["lead"])
        yield Document(entry["title"], text, url, lead=lead, names=entry["names"])


def _spell_out(counts: dict[str, int]) -> str:
    # A stop word such as IT or A is a name only in some surroundings.
    return "".join(
        [f"The {word}, " * count if word.isupper() else f"{word} " * count for word, count in counts.items()]
    )
