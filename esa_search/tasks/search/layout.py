"""The fields of a saved collection."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from whoosh import analysis

from esa_indexer.analysis import make_analyzer
from esa_indexer.base.rows import Rows, starts_of
from esa_indexer.index.columns import TITLE
from esa_indexer.index.schema import TEXT, schema_with_columns, text_field

CONCEPTS = "concepts"
"""A term is a concept's id, and its count in a document is the concept's weight there. Stored as well."""
CONCEPTS_PER_TEXT = 64
WEIGHT_STEPS = 255
_STORED_CONCEPT = np.dtype([("id", "<u4"), ("steps", "u1")])


def make_collection_schema(language: str) -> Any:
    analyzers = {TEXT: make_analyzer(language), CONCEPTS: analysis.RegexTokenizer(r"\w+")}
    return schema_with_columns({name: text_field(analyzer, stored=True) for name, analyzer in analyzers.items()})


def searched_text(stored: dict[str, Any]) -> str:
    return f"{stored.get(TITLE, '')}\n{stored.get(TEXT, '')}"


def pack_concepts(concepts: Rows) -> list[str]:
    """Each row of ids and weight steps as a stored value."""
    packed = np.rec.fromarrays(concepts[1:], _STORED_CONCEPT).tobytes().decode("latin-1")
    return [packed[start:end] for start, end in pairwise((concepts.starts * _STORED_CONCEPT.itemsize).tolist())]


def stored_concepts(documents: Sequence[dict[str, Any]]) -> Rows:
    """A row per document of its concepts and their weights."""
    values = [document.get(CONCEPTS, "") for document in documents]
    packed = np.frombuffer("".join(values).encode("latin-1"), _STORED_CONCEPT)
    return Rows(
        starts_of([*map(len, values)]) // _STORED_CONCEPT.itemsize, packed["id"], packed["steps"] / WEIGHT_STEPS
    )


def concept_terms(ids: Iterable[int]) -> list[bytes]:
    """Of one width, so that they sort as the ids do."""
    return [b"%08d" % id for id in ids]
