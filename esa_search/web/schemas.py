"""Describes the answers for OpenAPI. They are written without these models, for speed."""

from types import GenericAlias
from typing import Annotated, Any, get_type_hints

from pydantic import Field, create_model

from esa_search.explore import Piece, Standing
from esa_search.results.concepts import Concept
from esa_search.results.explanation import Explanation, SharedConcept, SharedWord
from esa_search.results.matches import RelatedWord


def _model(title: str, record: type | None = None, /, **fields: Any) -> Any:
    """An object with the fields of one of the library's results, and `fields`: each a type or (type, default)."""
    hints = get_type_hints(record) if record else {}
    kinds = {name: hints[name] for name in getattr(record, "_fields", hints)} | fields
    return create_model(title, **kinds)


def _list(model: Any) -> Any:
    return GenericAlias(list, model)


def _about(kind: Any, description: str) -> Any:
    return Annotated[kind, Field(description=description)]


_URL = _about(str | None, "Only http and https addresses are passed on.")
_CONCEPT = _model("Concept", Concept, url=_URL, key=_about(str | None, "The user's own id."), metadata=dict[str, Any])
_CONCEPTS = _list(_CONCEPT)
_SHARED = _model("SharedConcept", SharedConcept, url=_URL, contribution=_about(float, "Its part of the score."))
_EVOKES = _about(dict[str, float], "Per concept id, the share of its weight that this word gives.")
_PIECES = _list(_model("Piece", Piece, evokes=_EVOKES)) | None, None
_CLASSIFICATION = _model("Classification", label=str | None, score=float, concepts=_CONCEPTS)
_EXAMPLES = _model(
    "Examples", texts=list[str], pairs=list[tuple[str, str]], titles=list[str], lists=dict[str, list[str]]
)

REFUSAL = _model("Refusal", detail=str)
CONCEPTS = _model("Concepts", concepts=_CONCEPTS, unknown=list[str], pieces=_PIECES)
RELATEDNESS = _model("Relatedness", score=float, unknown_a=list[str], unknown_b=list[str])
EXPLANATION = _model(
    "Explanation",
    Explanation,
    concepts=_list(_SHARED),
    shared_unknown=_list(_model("SharedWord", SharedWord)),
    pieces_a=_PIECES,
    pieces_b=_PIECES,
)
STANDING = _model(
    "Standing",
    Standing,
    above=_about(float, "The share of unrelated pairs that score less."),
    pairs=_about(int, "How many unrelated pairs there are; perhaps none."),
    words=_about(tuple[int, int], "The distinct words in the two texts of each."),
    counts=_about(list[int], "How many pairs fall between each two edges."),
    edges=list[float],
)
CLASSIFICATIONS = _model("Classifications", results=_list(_CLASSIFICATION))
CONCEPT_LISTS = _model("ConceptLists", concepts=_list(_CONCEPTS))
SCORES = _model("Scores", scores=list[float])
SCORE_ROWS = _model("ScoreRows", scores=list[list[float]])
TITLES = _model("Titles", concepts=_CONCEPTS)
NEIGHBOURHOOD = _model("Neighbourhood", concept=_CONCEPT, words=_list(_model("Word", RelatedWord)), nearest=_CONCEPTS)
INFO = _model(
    "Info", name=str, concepts=int, language=str | None, recipe=str, examples=_EXAMPLES, limits=dict[str, int]
)
