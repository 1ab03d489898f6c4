"""What a saved collection holds, and which knowledge base and recipe it belongs to."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from whoosh import analysis, fields

from esa_indexer.analysis import make_analyzer
from esa_indexer.base.errors import BadIndexError
from esa_indexer.base.rows import Array
from esa_indexer.index.disk_cache import cached
from esa_indexer.index.schema import PAGE_ID, SOURCE, TEXT, TITLE, URL, read_notes
from esa_indexer.index.whoosh_format.files import IndexFiles
from esa_indexer.index.whoosh_format.snapshot import open_snapshot
from esa_search.esa import ESA
from esa_search.knowledge.base import KnowledgeBase
from esa_search.knowledge.starter import starter_folder
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.recipe import Recipe

COLLECTION_FORMAT = 1
CONCEPTS = "concepts"
"""A term is a concept's id, and its count in a document is the concept's weight there. Stored as well."""
CONCEPTS_PER_TEXT = 64
WEIGHT_STEPS = 255
STORED_CONCEPT = np.dtype([("id", "<u4"), ("steps", "u1")])
_WORDS_HASHED = 100_000
_REINDEX = "index the documents again"


def make_collection_schema(language: str) -> Any:
    return fields.Schema(
        **{
            TEXT: fields.TEXT(make_analyzer(language), phrase=False, stored=True),
            CONCEPTS: fields.TEXT(analysis.RegexTokenizer(r"\w+"), phrase=False, stored=True),
        },
        **{name: fields.STORED() for name in (TITLE, URL, SOURCE, PAGE_ID)},
    )


def searched_text(stored: dict[str, Any]) -> str:
    return f"{stored.get(TITLE, '')}\n{stored.get(TEXT, '')}"


def stored_concepts(stored: dict[str, Any]) -> tuple[Array, Array]:
    """A document's concepts and their weights."""
    packed = np.frombuffer(stored.get(CONCEPTS, "").encode("latin-1"), STORED_CONCEPT)
    return packed["id"], packed["steps"] / WEIGHT_STEPS


def concept_terms(ids: Iterable[int]) -> list[bytes]:
    """Of one width, so that they sort as the ids do."""
    return [b"%08d" % id for id in ids]


def strongest_concepts(
    interpreter: Interpreter, texts: list[str], count: int = CONCEPTS_PER_TEXT
) -> tuple[Array, Array]:
    """Ids and weights, a row of length 1 per text; a weight of 0 fills up a short row."""
    ids, weights = interpreter.top(interpreter.weigh(texts), count)
    return ids, weights / np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-300)


def describe_origin(interpreter: Interpreter) -> dict[str, Any]:
    base = interpreter.base
    location = base.reading.location
    return {
        "format": COLLECTION_FORMAT,
        "fingerprint": _fingerprint(base),
        "recipe": {name: np.asarray(value).item() for name, value in vars(interpreter.recipe).items()},
        "index": location.files and str(location.files),
        "options": {
            "index_name": location.index_name,
            "field": base.fields.text if base.reading.field else None,
            "title_field": base.reading.title_field,
        },
    }


def read_origin(folder: Path) -> dict[str, Any] | None:
    """None for an index that is no collection."""
    origin = read_notes(open_snapshot(IndexFiles(folder), None, False).schema, str(folder)).get("collection")
    return origin and dict(origin)


def checked_origin(folder: Path) -> dict[str, Any]:
    if not any(folder.glob("*.toc")) or not (origin := read_origin(folder)):
        raise BadIndexError(
            f"There is no collection at {folder}. Make one with: esa search index SOURCE --collection DIR"
        )
    if origin["format"] != COLLECTION_FORMAT:
        raise BadIndexError(
            f"{folder} has collection format {origin['format']}, and this release reads format "
            f"{COLLECTION_FORMAT}. Use the release that made it, or {_REINDEX}."
        )
    return origin


def open_origin(folder: Path, **changes: Any) -> ESA:
    """The `ESA` that a collection was made with, but for `changes` to its arguments."""
    origin = checked_origin(folder)
    settings: dict[str, Any] = {"recipe": Recipe().replace(**origin["recipe"])}
    if "index" not in changes:
        if origin["index"] and not Path(origin["index"]).is_dir():
            raise BadIndexError(
                f"{folder} was made with {origin['index']}, which cannot be found. "
                "Say where it is with --index (or pass its ESA)."
            )
        settings |= {"index": origin["index"] or starter_folder(), **origin["options"]}
    return ESA(**settings | changes)


def check_origin(folder: Path, origin: dict[str, Any], interpreter: Interpreter) -> None:
    if origin["fingerprint"] != _fingerprint(interpreter.base):
        raise BadIndexError(
            f"{folder} was made with another index ({origin['index'] or 'the starter'}, as it was then) than "
            f"{interpreter.base.snapshot.files}. Open it with that one, or {_REINDEX}."
        )
    if (recipe := Recipe().replace(**origin["recipe"])) != interpreter.recipe:
        raise BadIndexError(
            f"{folder} was made with the recipe {recipe}, not {interpreter.recipe}. "
            f"Open it with that one, or {_REINDEX}."
        )


def _fingerprint(base: KnowledgeBase) -> str:
    """Of the contents, so that it survives moving an index, optimizing it or building it again."""

    def compute() -> dict[str, Array]:
        lengths = base.lengths()
        digest = xxhash.xxh3_128("\0".join(base.catalogue.titles).encode("utf-8", "replace"))
        digest.update(lengths.astype("<f8").tobytes())
        if lengths.sum() <= _WORDS_HASHED:  # a small index can change and keep its lengths
            terms = base.terms()
            postings = base.occurrences(terms, with_names=False).text
            digest.update(b"\0".join(term for term, size in zip(terms, postings.sizes, strict=True) if size))
            digest.update(np.append(postings.ids, postings.values).astype("<f8").tobytes())
        return {"digest": np.frombuffer(digest.digest(), np.uint8)}

    return cached(base.snapshot.files, ("fingerprint", base.identity, base.fields), compute)["digest"].tobytes().hex()
