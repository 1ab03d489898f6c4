"""Reads a title and a URL from a document that any application may have stored."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Any, NamedTuple

from esa_indexer.base.errors import UntrustedIndexError
from esa_indexer.index.columns import TITLE, URL
from esa_indexer.index.whoosh_format.pickles import StandIn
from esa_indexer.index.whoosh_format.segment_reader import SegmentReader

_LONGEST_TITLE = 300
_DATES: dict[str, Callable[..., date]] = {"datetime.date": date, "datetime.datetime": datetime}
_MADE_FROM_TEXT = {
    "decimal.Decimal",
    "django.utils.safestring.SafeString",
    "django.utils.safestring.SafeText",
    "markupsafe.Markup",
}


class NameFields(NamedTuple):
    """The stored fields that give the columns `title` and `url`."""

    title: str | None = TITLE
    url: str | None = URL


def read_names(
    segment: SegmentReader, doc: int, stored: dict[str, Any], fields: NameFields, trust: bool
) -> dict[str, Any]:
    title, url = (_without_class(stored.get(name or "")) for name in fields)
    if isinstance(title, StandIn):
        if not trust:
            raise UntrustedIndexError(
                f"has a {title.stands_for} in the title field {fields.title!r}, and loading it would run code. "
                "Choose another with `title_field`, pass the opened index, "
                "or, if you trust the index, use `trust=True`"
            )
        title = str(segment.stored_fields(doc, trust=True)[fields.title or ""])
    return {TITLE: _as_title(title), URL: url if isinstance(url, str) else None}


def _without_class(value: Any) -> Any:
    """The text of a common value whose class need not be loaded for it."""
    if not isinstance(value, StandIn):
        return value
    if value.stands_for in _DATES:
        state = value.made_from[0]
        packed = state.encode("utf-8", "surrogateescape") if isinstance(state, str) else state  # by Python 2
        return str(_DATES[value.stands_for](packed))
    return value.made_from[0] if value.stands_for in _MADE_FROM_TEXT else value


def _as_title(value: Any) -> str:
    parts = value[:_LONGEST_TITLE] if isinstance(value, list | tuple) else [value]
    texts = (part.decode("utf-8", "replace") if isinstance(part, bytes) else part for part in parts)
    title = ", ".join(str(text)[:_LONGEST_TITLE] for text in texts if isinstance(text, str | int | float))
    return " ".join(title[:_LONGEST_TITLE].split())
