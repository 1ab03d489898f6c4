"""Writes the library's results as JSON."""

from typing import Any

import orjson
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
