"""Sources that are given by name: `wordnet`, and wikis such as `simplewiki`. A local path of that name wins."""

import os
from pathlib import Path
from typing import Any

from esa_indexer.download import fetch_dump, is_wiki_name
from esa_indexer.errors import InputError
from esa_indexer.folders import cache_folder, data_folder

WORDNET = "wordnet"


def default_index(inputs: Any) -> Path:
    """Where a wiki's index goes when no folder is given."""
    wikis = [item for item in _items(inputs) if _is_name(item) and item != WORDNET]
    if len(wikis) != 1:
        raise InputError("Say where the index goes, with --index DIR (the second argument of build).")
    return data_folder() / wikis[0]


def resolve_names(inputs: Any, mirror: str | None, progress: bool) -> Any:
    """`inputs`, with a source for each name. Wikis are downloaded."""
    if not any(map(_is_name, _items(inputs))):
        return inputs
    resolved: list[Any] = []
    for item in _items(inputs):
        if not _is_name(item):
            resolved.append(item)
        elif item == WORDNET:
            from esa_indexer.sources.bundled import wordnet

            resolved.append(wordnet())
        else:
            resolved += fetch_dump(item, cache_folder() / "dumps", mirror, progress)
    return resolved


def _items(inputs: Any) -> Any:
    return inputs if isinstance(inputs, list | tuple) else [inputs]


def _is_name(item: Any) -> bool:
    return isinstance(item, str) and (item == WORDNET or is_wiki_name(item)) and not os.path.exists(item)
