"""What the API returns. The models describe it for OpenAPI; answers are written without them, for speed."""

from typing import Any

import orjson
from pydantic import BaseModel, Field
from starlette.responses import Response

from esa_search.results.display import web_address


def json_response(answer: Any, status: int = 200) -> Response:
    """Named tuples become objects."""
    content = orjson.dumps(answer, _as_object, orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
    return Response(content, status, media_type="application/json")


def refusal(status: int, message: str) -> Response:
    # The message may quote a request's lone surrogate, which UTF-8 cannot hold.
    return json_response({"detail": message.encode("utf-8", "replace").decode()}, status)


def _as_object(record: Any) -> dict[str, Any]:
    fields = record._asdict()
    if "url" in fields:
        fields["url"] = web_address(record.url)
    return fields


class Refusal(BaseModel):
    detail: str


class Named(BaseModel):
    id: int
    title: str
    url: str | None = Field(description="Only http and https addresses are passed on.")
    source: str | None


class ConceptModel(Named):
    weight: float


class SharedConceptModel(Named):
    contribution: float = Field(description="Its part of the score.")
    words_a: list[str]
    words_b: list[str]


class PieceModel(BaseModel):
    text: str
    unknown: bool
    evokes: dict[str, float] = Field(description="Per concept id, the share of its weight that this word gives.")


class Concepts(BaseModel):
    concepts: list[ConceptModel]
    unknown: list[str]
    pieces: list[PieceModel] | None = None


class Relatedness(BaseModel):
    score: float
    unknown_a: list[str]
    unknown_b: list[str]


class ExplanationModel(Relatedness):
    """The score is the sum of the contributions, `rest` and `background`."""

    concepts: list[SharedConceptModel]
    rest: float
    rest_count: int
    background: float
    pieces_a: list[PieceModel] | None = None
    pieces_b: list[PieceModel] | None = None


class StandingModel(BaseModel):
    score: float
    above: float = Field(description="The share of unrelated pairs that score less.")
    pairs: int = Field(description="How many unrelated pairs there are; perhaps none.")
    words: tuple[int, int] = Field(description="The distinct words in the two texts of each.")
    median: float
    top_5_percent: float
    counts: list[int] = Field(description="How many pairs fall between each two edges.")
    edges: list[float]


class ClassificationModel(BaseModel):
    label: str | None
    score: float
    concepts: list[ConceptModel]


class Classifications(BaseModel):
    results: list[ClassificationModel]


class ConceptLists(BaseModel):
    concepts: list[list[ConceptModel]]


class Scores(BaseModel):
    scores: list[float]


class ScoreRows(BaseModel):
    scores: list[list[float]]


class Titles(BaseModel):
    concepts: list[ConceptModel]


class Word(BaseModel):
    word: str
    score: float
    concepts: list[str]


class Neighbourhood(BaseModel):
    concept: ConceptModel
    words: list[Word]
    nearest: list[ConceptModel]


class Examples(BaseModel):
    texts: list[str]
    pairs: list[tuple[str, str]]
    titles: list[str]
    lists: dict[str, list[str]]


class Info(BaseModel):
    name: str
    concepts: int
    language: str | None
    recipe: str
    examples: Examples
    limits: dict[str, int]
