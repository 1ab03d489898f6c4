"""The word counts that ship with the package, as sources."""

import lzma
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote

import orjson

import esa_starter
from esa_indexer.base.errors import SourceError
from esa_indexer.index.document import Document
from esa_indexer.sources.source import BATCH_BYTES, Batch, Record, Source

FOLDER = Path(esa_starter.__file__).parent
ARTICLE_URL = "https://en.wikipedia.org/wiki/"


def vital_articles() -> Source:
    """The openings of English Wikipedia's vital articles."""
    path = FOLDER / "vital-articles.jsonl.xz"
    return Source(
        "wikipedia", partial(_batches, path, _parse_articles), files=[path], size=path.stat().st_size, language="en"
    )


def wordnet() -> Source:
    """WordNet's much used or well described senses, each with the words of the senses around it."""
    path = FOLDER / "wordnet.jsonl.xz"
    return Source(
        "wordnet",
        partial(_batches, path, _parse_senses),
        files=[path],
        size=path.stat().st_size,
        language="en",
        is_dictionary=True,
    )


def _batches(path: Path, parse: Callable[[bytes], Iterator[Record]]) -> Iterator[Batch]:
    try:
        with path.open("rb") as packed, lzma.open(packed) as unpacked:
            done = 0
            while lines := unpacked.read(BATCH_BYTES) + unpacked.readline():
                yield Batch(partial(parse, lines), packed.tell() - done)
                done = packed.tell()
    except (EOFError, lzma.LZMAError) as error:
        raise SourceError(f"{path} is damaged ({error}). Install esa-search again.") from error


def _parse_articles(lines: bytes) -> Iterator[Record]:
    for entry in map(orjson.loads, lines.splitlines()):
        url = ARTICLE_URL + quote(entry["title"].replace(" ", "_"), safe="/:(),")
        yield Document(entry["title"], _spell_out(entry["words"]), url, lead=_spell_out(entry["lead"]))


def _parse_senses(lines: bytes) -> Iterator[Record]:
    for entry in map(orjson.loads, lines.splitlines()):
        yield Document(entry["title"], _spell_out(entry["words"]), lead=_spell_out(entry["lead"]))


def _spell_out(counts: dict[str, int]) -> str:
    return " ".join([word if count == 1 else " ".join([word] * count) for word, count in counts.items()])
