"""The JSON API. Each route parses, calls the library and writes the answer."""

from collections.abc import Iterable
from itertools import chain
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Query
from starlette.responses import Response

from esa_search.esa import ESA
from esa_search.explore.highlights import highlight
from esa_search.explore.standing import BIN_EDGES
from esa_search.web import answers, limits, requests, schemas
from esa_search.web.gathering import Gatherer
from esa_search.web.service import Service

_BRIEF = 2_000
"""In characters and results. Up to here, handing a look-up to a thread would cost more than it does."""
_QueryK = Annotated[int, Query(ge=1, le=limits.K)]
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": schemas.REFUSAL, "description": f"The body is over {limits.BODY_BYTES:,} bytes."},
    422: {"model": schemas.REFUSAL, "description": "A value cannot be used, or is over a limit."},
    503: {"model": schemas.REFUSAL, "description": "Too many large requests are waiting."},
}


def routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/api", responses=_REFUSALS, generate_unique_id_function=lambda route: route.name)
    for add in (_add_single_texts, _add_batches, _add_browsing):
        add(router, service)
    return router


def _add_single_texts(router: APIRouter, service: Service) -> None:
    answer, gatherer = service.lanes.answer, Gatherer(service.lanes.main)

    async def look_up(text: str, k: int, highlighted: bool) -> Response:
        def work(esa: ESA) -> dict[str, Any]:
            concepts = esa.concepts(text, k)
            pieces = {"pieces": highlight(esa, text, (one.id for one in concepts))} if highlighted else {}
            return {"concepts": concepts, "unknown": esa.unknown_words(text)} | pieces

        if highlighted or len(text) + k > _BRIEF:
            return await answer(work, len(text) + k)
        found = await gatherer.concepts(text, k)
        return answers.json_response({"concepts": found, "unknown": service.lanes.main.unknown_words(text)})

    @router.get("/concepts", response_model=schemas.CONCEPTS)
    async def get_concepts(
        text: Annotated[str, Query(max_length=limits.TEXT_CHARACTERS, examples=["Jaguar car models"])], k: _QueryK = 10
    ) -> Response:
        """The concepts that a text evokes, best first, and the words that the index does not know."""
        return await look_up(text, k, False)

    @router.post("/concepts", response_model=schemas.CONCEPTS)
    async def concepts(body: requests.LookUp) -> Response:
        """The same, for a text that is too long or too private for a URL."""
        return await look_up(body.text, body.k, body.highlight)

    @router.post("/relatedness", response_model=schemas.RELATEDNESS)
    async def relatedness(body: requests.Pair) -> Response:
        """How related two texts are, from 0 to 1."""

        def work(esa: ESA) -> dict[str, Any]:
            unknown = {"unknown_a": esa.unknown_words(body.a), "unknown_b": esa.unknown_words(body.b)}
            return {"score": esa.relatedness(body.a, body.b)} | unknown

        return await answer(work, len(body.a) + len(body.b))

    @router.post("/explain", response_model=schemas.EXPLANATION)
    async def explain(body: requests.PairToExplain) -> Response:
        """The shared concepts that make up a score, and the words behind them."""

        def work(esa: ESA) -> dict[str, Any]:
            explanation = esa.explain(body.a, body.b, body.k)
            ids = [concept.id for concept in explanation.concepts]
            texts = {"pieces_a": body.a, "pieces_b": body.b} if body.highlight else {}
            return vars(explanation) | {name: highlight(esa, text, ids) for name, text in texts.items()}

        return await answer(work, len(body.a) + len(body.b) + body.k)

    @router.post("/standing", response_model=schemas.STANDING)
    async def standing(body: requests.Pair) -> Response:
        """Where a score stands among unrelated pairs of about the same lengths."""
        return await answer(
            lambda esa: service.unrelated.standing(body.a, body.b, esa)._asdict() | {"edges": BIN_EDGES},
            len(body.a) + len(body.b),
        )


def _add_batches(router: APIRouter, service: Service) -> None:
    answer = service.lanes.answer

    @router.post("/classify", response_model=schemas.CLASSIFICATIONS)
    async def classify(body: requests.TextsToClassify) -> Response:
        """The closest label for each text, and the concepts that decided it."""

        def work(esa: ESA) -> dict[str, Any]:
            results = esa.classify(body.texts, body.labels, refine=body.refine, k=body.k)
            return {"results": [{"label": r.label, "score": r.score, "concepts": r.concepts} for r in results]}

        descriptions = body.labels.values() if isinstance(body.labels, dict) else ()
        return await answer(work, _size(body.texts, body.labels, descriptions) + len(body.texts) * body.k)

    @router.post("/batch/concepts", response_model=schemas.CONCEPT_LISTS)
    async def batch_concepts(body: requests.LookUps) -> Response:
        """The concepts of each text."""
        size = _size(body.texts) + len(body.texts) * body.k
        return await answer(lambda esa: {"concepts": esa.concepts_batch(body.texts, body.k)}, size)

    @router.post("/batch/relatedness", response_model=schemas.SCORES)
    async def batch_relatedness(body: requests.Pairs) -> Response:
        """The relatedness of each pair."""
        return await answer(lambda esa: {"scores": esa.relatedness_pairs(body.pairs)}, _size(*body.pairs))

    @router.post("/batch/matrix", response_model=schemas.SCORE_ROWS)
    async def batch_matrix(body: requests.Grid) -> Response:
        """The relatedness of each text, a row each, to each of the others."""
        return await answer(
            lambda esa: {"scores": np.ascontiguousarray(esa.relatedness_matrix(body.texts, body.others))},
            _size(body.texts, body.columns) + len(body.texts) * len(body.columns),
        )


def _add_browsing(router: APIRouter, service: Service) -> None:
    answer = service.lanes.answer

    @router.get("/titles", response_model=schemas.TITLES)
    async def titles(
        text: Annotated[str, Query(max_length=limits.TITLE_CHARACTERS, examples=["jag"])], k: _QueryK = 10
    ) -> Response:
        """The concepts whose titles complete a text, the likeliest first."""
        return await answer(lambda _: {"concepts": service.titles.complete(text, k)})

    @router.get("/neighbours", response_model=schemas.NEIGHBOURHOOD)
    async def neighbours(id: Annotated[int, Query(ge=0, examples=[0])], k: _QueryK = 10) -> Response:
        """A concept's strongest words and nearest concepts."""

        def work(esa: ESA) -> dict[str, Any]:
            found = {"words": esa.concept_words(id, k), "nearest": esa.related_concepts(id, k)}
            return {"concept": esa.knowledge.catalogue.concepts(np.array([id]), np.ones(1))[0]} | found

        return await answer(work)

    @router.get("/info", response_model=schemas.INFO)
    async def info() -> Response:
        """The index that is served, examples that suit it, and the limits on requests."""
        return answers.json_response(service.info)


def _size(*batches: Iterable[str]) -> int:
    return sum(map(len, chain(*batches)))
