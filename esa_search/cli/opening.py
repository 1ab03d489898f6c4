"""Opens the index that a command's options name."""

from collections.abc import Iterable
from typing import Any

from esa_search.cli.output import notice
from esa_search.esa import ESA


def open_esa(**opening: Any) -> ESA:
    """Says which fields of another application's index it took, where others might have served."""
    esa = ESA(**opening)
    if (fields := esa.knowledge.fields).was_guessed:
        titles = f", and the titles from {fields.names.title}" if fields.names.title else ""
        notice(f"The text is taken from {', '.join(fields.text)}{titles}. Choose with --field and --title-field.")
    return esa


def check_excluded(esa: ESA, names: Iterable[str]) -> None:
    for name in names:
        if esa.knowledge.catalogue.find(name) is None:
            notice(f"No concept has the title or key {name!r}, so there is none to exclude.")
