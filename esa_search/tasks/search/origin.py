"""Which knowledge base and recipe a collection belongs to."""

from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.base.errors import BadIndexError
from esa_indexer.index.reader import Index
from esa_search.esa import ESA
from esa_search.knowledge.knowledge_base import KnowledgeBase
from esa_search.knowledge.location import Location
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.recipe import Recipe

COLLECTION_FORMAT = 1
_REINDEX = "index the documents again"


def describe_origin(knowledge: KnowledgeBase, interpreter: Interpreter) -> dict[str, Any]:
    options = knowledge.options
    return {
        "format": COLLECTION_FORMAT,
        "fingerprint": interpreter.fingerprint(),
        "recipe": {name: np.asarray(value).item() for name, value in vars(interpreter.recipe).items()},
        "index": None if options.location.place is None else str(knowledge.index),
        "options": {
            "index_name": options.location.index_name,
            "field": knowledge.fields.text if options.field else None,
            "title_field": options.title_field,
        },
    }


def open_collection_index(folder: Path) -> tuple[Index, dict[str, Any]]:
    """The collection's own index, and its origin."""
    if not any(folder.glob("*.toc")) or not (origin := (index := Index(folder)).notes.collection):
        raise BadIndexError(
            f"There is no collection at {folder}. Make one with: esa search index SOURCE --collection DIR"
        )
    if origin["format"] != COLLECTION_FORMAT:
        raise BadIndexError(
            f"{folder} has collection format {origin['format']}, and this release reads format "
            f"{COLLECTION_FORMAT}. Use the release that made it, or {_REINDEX}."
        )
    return index, origin


def open_origin(folder: Path, origin: dict[str, Any], **changes: Any) -> ESA:
    """The `ESA` that a collection was made with, but for `changes` to its arguments."""
    settings: dict[str, Any] = {"recipe": Recipe().replace(**origin["recipe"])}
    if "index" not in changes:
        if origin["index"] and not Path(origin["index"]).is_dir():
            raise BadIndexError(
                f"{folder} was made with {origin['index']}, which cannot be found. Say where it is with `esa`."
            )
        settings |= {"index": origin["index"] or Location(None), **origin["options"]}
    return ESA(**settings | changes)


def check_origin(folder: Path, origin: dict[str, Any], interpreter: Interpreter, where: str) -> None:
    if origin["fingerprint"] != interpreter.fingerprint():
        raise BadIndexError(
            f"{folder} was made with another index ({origin['index'] or 'the starter'}, as it was then) than "
            f"{where}. Open it with that one, or {_REINDEX}."
        )
    if (recipe := Recipe().replace(**origin["recipe"])) != interpreter.recipe:
        raise BadIndexError(
            f"{folder} was made with the recipe {recipe}, not {interpreter.recipe}. "
            f"Open it with that one, or {_REINDEX}."
        )
