"""Tells sources apart by where they are, since 2023/notes and 2024/notes have one name."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from esa_indexer.sources.skipped import printable
from esa_indexer.sources.source import Source


def record_places(sources: Iterable[Source], index: Path, earlier: Mapping[str, str] = {}) -> dict[str, str]:
    """By name, the way from the index to each source. That says less about a machine than whole paths would."""
    index = index.resolve()
    placed = (source for source in sources if source.place and source.place.anchor == index.anchor)
    return {**earlier, **{source.name: os.path.relpath(source.place or "", index) for source in placed}}


def read_places(recorded: Mapping[str, str], index: Path) -> dict[str, Path]:
    return {name: Path(os.path.normpath(index.resolve() / way)) for name, way in recorded.items()}


def earlier_folder(folder: Path, places: Mapping[str, Path]) -> Path | None:
    """The source that `folder` lies in: at its recorded place, or under its name if it has moved."""
    above, known = (folder, *folder.parents), set(places.values())
    moved = (one for one in above if one.name in places and not os.path.exists(places[one.name]))
    return next((one for one in above if one in known), None) or next(moved, None)


def named_apart(sources: Sequence[Source], places: Mapping[str, Path]) -> list[Source]:
    """A name that another place has gets its parent folders before it."""
    taken = {name: place for name, place in places.items() if os.path.exists(place)}
    names, renamed = {place: name for name, place in taken.items()}, []
    for source in sources:
        if (place := source.place) is not None:
            name, parents = names.get(place, source.name), iter(place.parents)
            while taken.setdefault(name, place) != place:
                name = f"{printable(next(parents, place).name)}/{name}"
            source = replace(source, name=name)
        renamed.append(source)
    return renamed
