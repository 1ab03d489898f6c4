"""Sources given by name: `starter`, `wordnet`, and wikis such as `simplewiki`. A local path of that name wins."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from esa_indexer.base.errors import InputError
from esa_indexer.base.folders import cache_folder, data_folder
from esa_indexer.index.destination import holds_only_an_index
from esa_indexer.sources import bundled
from esa_indexer.sources.source import Source
from esa_indexer.sources.wiki.download import BuildCheck, fetch_dump, is_wiki_name

STARTER, WORDNET = _BUNDLED = "starter", "wordnet"
_DUMPS = "dumps"


def default_index(inputs: Any) -> Path:
    """Where a wiki's index goes when no folder is given."""
    wikis = {item for item in _items(inputs) if _is_name(item) and item not in _BUNDLED}
    if len(wikis) != 1:
        raise InputError("Say where the index goes, with `index`.")
    return data_folder() / wikis.pop()


def resolve_names(inputs: Any, mirror: str | None, progress: bool, check_build: BuildCheck | None = None) -> Any:
    """`inputs`, with a source for each name. Wikis are downloaded."""
    if not any(map(_is_name, _items(inputs))):
        return inputs
    resolved: list[Any] = []
    seen = set()
    for item in _items(inputs):
        if not _is_name(item):
            resolved.append(item)
        elif item not in seen:
            seen.add(item)
            resolved += _fetch(item, mirror, progress, check_build)
            if item == STARTER and WORDNET not in seen:
                seen.add(WORDNET)
                resolved += _fetch(WORDNET, mirror, progress, check_build)
    return resolved


def users_files(sources: Sequence[Source]) -> list[Path]:
    """The files that were read, less those that a name brought, which are public wherever they are kept."""
    public = cache_folder() / _DUMPS, bundled.FOLDER
    return [file for source in sources for file in source.files if file.parent not in public]


def _fetch(name: str, mirror: str | None, progress: bool, check_build: BuildCheck | None) -> list[Any]:
    if name in _BUNDLED:
        return [bundled.vital_articles() if name == STARTER else bundled.wordnet()]
    return fetch_dump(name, cache_folder() / _DUMPS, mirror, progress, check_build)


def _items(inputs: Any) -> Any:
    return inputs if isinstance(inputs, list | tuple) else [inputs]


def _is_name(item: Any) -> bool:
    if not (isinstance(item, str) and (item in _BUNDLED or is_wiki_name(item))):
        return False
    # An index is no source: `esa build simplewiki --index simplewiki --overwrite` still means the wiki.
    return holds_only_an_index(Path(item)) if os.path.isdir(item) else not os.path.exists(item)
