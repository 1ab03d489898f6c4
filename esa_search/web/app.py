"""Puts the page and the API together."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from esa_indexer.base.errors import InputError
from esa_indexer.base.version import __version__
from esa_search.web import limits
from esa_search.web.answers import refusal
from esa_search.web.api import routes
from esa_search.web.guard import Guard
from esa_search.web.service import Service

_STATIC = Path(__file__).with_name("static")
_FAULTS_NAMED = 3


def create_app(service: Service, hosts: Collection[str] = ()) -> ASGIApp:
    """`hosts` are the names to answer to, besides loopback's."""
    app = FastAPI(
        title="esa-search",
        summary="Texts into named concepts, and how related two texts are.",
        version=__version__,
        max_body_size=limits.BODY_BYTES,
        docs_url=None,  # FastAPI's own pages load scripts from other hosts
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={RequestValidationError: _invalid, InputError: _unusable},
    )
    app.include_router(routes(service))
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_route("/", lambda _: FileResponse(_STATIC / "index.html"))
    app.add_route("/docs", lambda _: RedirectResponse("./#api"))
    return Guard(app, hosts)


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    """FastAPI's own answer would quote the whole input back."""
    return refusal(422, " ".join(map(_describe, error.errors()[:_FAULTS_NAMED])))


def _describe(fault: dict[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"The body is not JSON: {fault['ctx']['error']}, at character {fault['loc'][-1]}."
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    place = ".".join(f"{part!s:.40}" for part in fault["loc"][1:] or fault["loc"])
    return f"{place}: {fault['msg']}."


async def _unusable(request: Request, error: InputError) -> Response:
    return refusal(422, str(error))
