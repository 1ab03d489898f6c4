"""The fields of a saved collection.

Each passage is a Whoosh document, and a document's passages stand in a row. The first stores the whole text and the
metadata, and in `passages` their number, where the others have 0.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from whoosh import analysis

from esa_indexer.base.rows import Rows, starts_of
from esa_indexer.index.columns import CONCEPT_COLUMNS, DIGEST, PASSAGES
from esa_indexer.index.schema import TEXT, schema_of, text_field

COLLECTION_FORMAT = 2
CONCEPTS = "concepts"
"""A term is a concept's id, and its count in a passage is the concept's weight there. Stored as well."""
FILTERS = "filters"
"""A term is a name and a value of the metadata."""
START, END = "passage_start", "passage_end"
"""In the text, for a document with several passages."""
UNORDERED = "unordered"
"""The text is a bag of words, and so has no passages."""
CONCEPTS_PER_TEXT = 64
WEIGHT_STEPS = 255
_STORED = (*CONCEPT_COLUMNS, PASSAGES, DIGEST, START, END, UNORDERED)
_STORED_CONCEPT = np.dtype([("id", "<u4"), ("steps", "u1")])


def make_collection_schema(analyzer: Any) -> Any:
    return schema_of(
        _STORED,
        {
            TEXT: text_field(analyzer, stored=True),
            CONCEPTS: text_field(analysis.RegexTokenizer(r"\w+"), stored=True),
            FILTERS: text_field(analysis.RegexTokenizer("[^\n]+")),
        },
    )


def searched_text(title: str, aliases: str, passage: str) -> str:
    return f"{title}\n{aliases}\n{passage}"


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
