"""Completes a concept's title from a part of it."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

import numpy as np

from esa_indexer.base.checks import check_count, check_text
from esa_indexer.base.rows import starts_of
from esa_indexer.index.columns import SENSE
from esa_search.esa import ESA
from esa_search.results.concepts import ConceptList

_ACCENTS = re.compile("[\u0300-\u036f]")


class TitleCompleter:
    """Letter case, accents and spacing do not count. It keeps to the commit that it was made from."""

    def __init__(self, esa: ESA) -> None:
        self._catalogue = esa.knowledge.catalogue
        titles = [*map(_plain, self._catalogue.titles)]
        lengths = np.array([*map(len, titles)])
        # One string of all titles, the likeliest first, so that a search can stop after a few matches.
        self._ids = np.lexsort((lengths, self._catalogue.column(SENSE)))
        self._lines = "\n".join(["", *(titles[id] for id in self._ids.tolist()), ""])
        self._starts = starts_of(lengths[self._ids] + 1)

    def complete(self, part: str, k: int = 10) -> ConceptList:
        """Titles that equal `part`, start with it, have a word that does, or hold it, in that order.

        Within each, articles come before dictionary entries, and short titles before long. Weights are 1.
        """
        k, part = check_count(k), _plain(check_text(part))
        found: dict[int, None] = {}
        for needle in (f"\n{part}\n", f"\n{part}", f" {part}", part) if part else ():
            new = (id for id in self._holding(needle) if id not in found)
            found |= dict.fromkeys(islice(new, min(k, len(self._ids)) - len(found)))
        return ConceptList(self._catalogue.concepts(np.array([*found], np.int64), np.ones(len(found))))

    def _holding(self, needle: str) -> Iterator[int]:
        start = 0
        while (place := self._lines.find(needle, start)) >= 0:
            line = int(np.searchsorted(self._starts, place, "right")) - 1
            yield int(self._ids[line])
            start = int(self._starts[line + 1])


def _plain(title: str) -> str:
    if not title.isascii():
        title = _ACCENTS.sub("", unicodedata.normalize("NFKD", title))
    return " ".join(title.casefold().replace("_", " ").split())
