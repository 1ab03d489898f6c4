"""What a collection records of its knowledge base and recipe, and how it finds them again."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.analysis.stem_check import check_stems
from esa_indexer.base.errors import BadIndexError
from esa_indexer.index.reader import Index
from esa_search.esa import ESA
from esa_search.knowledge.location import Location
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.recipe import Recipe, with_later_settings_off
from esa_search.tasks.search.layout import COLLECTION_FORMAT

# Format 1 recorded every setting, and not which recipe was asked for. These were the two recipes then.
_FORMAT_1_DEFAULT = {
    "weighting": "saturating", "saturation": 6.0, "length_slope": 0.5, "lead_weight": 4.0, "title_bonus": 0.8,
    "title_length_power": 0.2, "pruning": "top", "top_concepts": 700, "cut_share": 0.5, "window": 100,
    "window_drop": 0.05, "idf_power": 0.7, "norm_power": 0.2, "background": 0.6, "link_weight": 0.0,
    "link_concepts": 10, "link_generality": 10.0,
}  # fmt: skip
_FORMAT_1_PAPER = {"weighting": "tfidf", "pruning": "window", "idf_power": 1.0, "norm_power": 1.0, "background": 0.0}


def describe_origin(folder: Path, interpreter: Interpreter) -> dict[str, Any]:
    knowledge = interpreter.knowledge
    options = knowledge.options
    return {
        "format": COLLECTION_FORMAT,
        "fingerprint": interpreter.fingerprint(),
        "recipe": _settings(interpreter.recipe),
        "recipe_name": str(interpreter.recipe),
        **describe_place(folder, knowledge.index),
        **({"index": None, "relative_index": None} if options.location.place is None else {}),
        "options": _open_options(interpreter),
    }


def describe_place(folder: Path, index: Index) -> dict[str, str | None]:
    """Where an index is, and the way there from the collection, which holds when the two move together."""
    is_reachable = index.folder is not None and index.folder.anchor == folder.anchor
    relative = os.path.relpath(os.path.realpath(str(index)), folder.resolve()) if is_reachable else None
    return {"index": str(index), "relative_index": relative and Path(relative).as_posix()}


def places(folder: Path, place: Mapping[str, Any]) -> list[Path]:
    """Those of `describe_place` that hold an index now, the relative one first."""
    # Format 1 recorded no way, but the two are most often side by side.
    relative = place.get("relative_index", place["index"] and f"../{Path(place['index']).name}")
    paths = [(folder / path).resolve() for path in (relative, place["index"]) if path]
    return [path for path in dict.fromkeys(paths) if path != folder.resolve() and any(path.glob("*.toc"))]


def open_collection_index(folder: Path, earlier: Index | None = None) -> tuple[Index, dict[str, Any]]:
    """The collection's own index, and its origin."""
    if not any(folder.glob("*.toc")) or not (origin := (index := Index(folder, earlier=earlier)).notes.collection):
        raise BadIndexError(
            f"There is no collection at {folder}. Make one with: esa search index SOURCE --collection DIR"
        )
    if origin["format"] > COLLECTION_FORMAT:
        raise BadIndexError(
            f"{folder} has collection format {origin['format']}, and this release reads formats up to "
            f"{COLLECTION_FORMAT}. Upgrade esa-search."
        )
    return index, origin


def open_origin(folder: Path, origin: dict[str, Any], **changes: Any) -> ESA:
    """The `ESA` that a collection was made with, as it is now, but for `changes` to its arguments."""
    settings: dict[str, Any] = {"recipe": _recipe(origin)}
    if "index" in changes:
        return ESA(**settings | changes)
    found = places(folder, origin) if origin["index"] else [Location(None)]
    if not found:
        raise BadIndexError(
            f"{folder} was made with {origin['index']}, which cannot be found. Say where it is with `esa`."
        )
    opened = []
    for place in found:
        opened.append(ESA(**{"index": place, **origin["options"]} | settings | changes))
        if opened[-1].interpreter.fingerprint() == origin["fingerprint"]:
            return opened[-1]
    return opened[0]


def is_up_to_date(index: Index, interpreter: Interpreter) -> bool:
    """Whether the collection's words and concepts are still those that a query gets."""
    origin = index.notes.collection or {}
    try:
        if index.notes.stems:
            check_stems(index.notes.stems, str(index))
    except BadIndexError:
        return False
    recipe = with_later_settings_off(origin["recipe"])
    return (origin["fingerprint"], recipe) == (interpreter.fingerprint(), _settings(interpreter.recipe))


def is_own(folder: Path, origin: dict[str, Any], interpreter: Interpreter) -> bool:
    """Whether this is the newest state of the collection's own index and recipe, rather than a look through others."""
    knowledge = interpreter.knowledge
    location = knowledge.options.location
    if origin["index"] is None:
        is_same = location.place is None
    else:
        is_same = isinstance(location.place, Path) and location.place.resolve() in places(folder, origin)
    return (
        is_same
        and interpreter.recipe == _recipe(origin)
        and all(_open_options(interpreter)[name] == origin["options"][name] for name in ("field", "title_field"))
        and location.open(knowledge.index).identity == knowledge.index.identity
    )


def _open_options(interpreter: Interpreter) -> dict[str, Any]:
    options = interpreter.knowledge.options
    return {
        "index_name": options.location.index_name,
        "field": interpreter.knowledge.fields.text if options.field else None,
        "title_field": options.title_field,
    }


def _settings(recipe: Recipe) -> dict[str, Any]:
    return {name: np.asarray(value).item() for name, value in vars(recipe).items()}


def _recipe(origin: dict[str, Any]) -> Recipe:
    """By its name, so that a collection follows the default recipe from one release to the next."""
    if "recipe_name" in origin:
        return Recipe.named(origin["recipe_name"])
    is_paper = origin["recipe"]["weighting"] == "tfidf"
    then = _FORMAT_1_DEFAULT | (_FORMAT_1_PAPER if is_paper else {})
    changes = {name: value for name, value in origin["recipe"].items() if value != then[name]}
    return Recipe.named("paper" if is_paper else "default").replace(**changes)
