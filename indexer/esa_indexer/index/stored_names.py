"""Reads a title, a URL, a key and other values from a document that any application may have stored."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from uuid import UUID

from esa_indexer.base.errors import UntrustedIndexError
from esa_indexer.index.columns import KEY, TITLE, URL
from esa_indexer.index.whoosh_format.pickles import StandIn
from esa_indexer.index.whoosh_format.segment_reader import SegmentReader
from esa_indexer.io.cells import as_text
from esa_indexer.io.limits import MAX_NESTING

_LONGEST_TITLE = 300
_DATES: dict[str, Callable[..., date]] = {"datetime.date": date, "datetime.datetime": datetime}


class NameFields(NamedTuple):
    """The stored fields that give the columns `title`, `url` and `key`."""

    title: str | None = TITLE
    url: str | None = URL
    key: str | None = KEY


OUR_NAMES = NameFields()


def read_names(
    segment: SegmentReader, doc: int, stored: dict[str, Any], fields: NameFields, trust: bool
) -> dict[str, Any]:
    title, url, key = (_without_class(stored.get(name or "")) for name in fields)
    if isinstance(title, StandIn):
        if not trust:
            raise UntrustedIndexError(
                f"has a {title.stands_for} in the title field {fields.title!r}, and loading it would run code. "
                "Choose another with `title_field`, pass the opened index, "
                "or, if you trust the index, use `trust=True`"
            )
        title = str(segment.stored_fields(doc, trust=True)[fields.title or ""])
    return {TITLE: as_title(title), URL: url if isinstance(url, str) else None, KEY: as_text(plain_stored(key))}


def plain_stored(value: Any, depth: int = 0) -> Any:
    """A stored value without stand-ins. An object that only its own class could read becomes None."""
    value = _without_class(value)
    if isinstance(value, StandIn) or depth > MAX_NESTING:
        return None
    if isinstance(value, dict):
        return {name: plain_stored(item, depth + 1) for name, item in value.items()}
    return [plain_stored(item, depth + 1) for item in value] if isinstance(value, list | tuple | set) else value


def as_title(value: Any) -> str:
    parts = map(_without_class, value[:_LONGEST_TITLE]) if isinstance(value, list | tuple) else [value]
    texts = (part.decode("utf-8", "replace") if isinstance(part, bytes) else part for part in parts)
    title = ", ".join(str(text)[:_LONGEST_TITLE] for text in texts if isinstance(text, str | int | float))
    return " ".join(title[:_LONGEST_TITLE].split())


def _without_class(value: Any) -> Any:
    """The text of a common value whose class need not be loaded for it."""
    if not isinstance(value, StandIn):
        return value
    if value.stands_for in _DATES:
        state = value.made_from[0]
        packed = state.encode("utf-8", "surrogateescape") if isinstance(state, str) else state  # by Python 2
        return str(_DATES[value.stands_for](packed))
    if value.stands_for.startswith("pathlib."):
        return str(PurePosixPath(*value.made_from))
    if value.stands_for == "datetime.timedelta":
        return str(timedelta(*value.made_from))
    if value.stands_for == "uuid.UUID":
        return str(UUID(int=vars(value)["int"]))
    # A subclass of str is pickled as its text, which is given to `__new__` alone.
    is_text = [*map(type, value.made_from)] == [str] and not value.was_called
    return value.made_from[0] if is_text or value.stands_for == "decimal.Decimal" else value
