"""Says which concept of one index is which of the other."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array
from esa_indexer.io.pairs import read_pairs
from esa_search.knowledge.knowledge_base import KnowledgeBase
from esa_search.scoring.batches import pair_chunks
from esa_search.tasks.cross_lingual.langlinks import is_sql_dump, linked_concepts

Alignment = str | os.PathLike[str] | Mapping[str, str] | Iterable[tuple[str, str]]
Languages = tuple[str | None, str | None]


def align(a: KnowledgeBase, b: KnowledgeBase, alignment: Alignment, languages: Languages) -> Array:
    """Rows of (id in `a`, id in `b`), in which no concept stands twice, in the order of `a`."""
    if not isinstance(alignment, str | os.PathLike):
        label, found = "The alignment", _titled_concepts(a, b, _given_pairs(alignment))
    elif is_sql_dump(path := Path(alignment).expanduser()):
        label, found = str(path), linked_concepts(path, a, b, languages)
    else:
        chunks = read_pairs(path, (languages[0] or "a", languages[1] or "b"))
        label, found = str(path), _titled_concepts(a, b, (pair for chunk in chunks for pair in chunk))
    if not len(found):
        raise InputError(
            f"{label} matches no concept of both indexes. It must pair titles such as "
            f"{a.catalogue.titles[0]!r:.60} in the first with titles such as {b.catalogue.titles[0]!r:.60} "
            "in the second."
        )
    pairs = np.array(_one_to_one(found.tolist()), np.int64)
    return pairs[np.argsort(pairs[:, 0])]


def _given_pairs(alignment: Any) -> Iterator[tuple[str, str]]:
    if hasattr(alignment, "itertuples"):
        alignment = alignment.itertuples(index=False, name=None)
    for firsts, seconds in pair_chunks(alignment.items() if hasattr(alignment, "items") else alignment):
        yield from zip(firsts, seconds, strict=True)


def _titled_concepts(a: KnowledgeBase, b: KnowledgeBase, pairs: Iterable[tuple[str, str]]) -> Array:
    """The columns are taken in the order that matches more. Exact matches come first, and so win."""
    in_a, in_b = a.catalogue, b.catalogue
    as_given: list[tuple[bool, int, int]] = []
    swapped: list[tuple[bool, int, int]] = []
    for left, right in pairs:
        for found, title_a, title_b in ((as_given, left, right), (swapped, right, left)):
            if (id_a := in_a.find(title_a)) is not None and (id_b := in_b.find(title_b)) is not None:
                loose = in_a.find_exactly(title_a) is None or in_b.find_exactly(title_b) is None
                found.append((loose, id_a, id_b))
    matches = sorted(swapped if len(swapped) > len(as_given) else as_given, key=lambda match: match[0])
    return np.array(matches, np.int64).reshape(-1, 3)[:, 1:]


def _one_to_one(pairs: list[list[int]]) -> list[tuple[int, int]]:
    """Where a concept is paired twice, the first pair stands."""
    partners: dict[int, int] = {}
    taken: set[int] = set()
    for id_a, id_b in pairs:
        if id_a not in partners and id_b not in taken:
            partners[id_a] = id_b
            taken.add(id_b)
    return list(partners.items())
