"""A document's metadata, which is stored as JSON."""

import datetime
import math
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import orjson

from esa_indexer.io.limits import MAX_NESTING, TooLargeError


def encode_metadata(metadata: Mapping[Any, Any]) -> str:
    return orjson.dumps(plain_value(metadata)).decode()


def decode_metadata(stored: str | None) -> dict[str, Any]:
    return orjson.loads(stored) if stored else {}


def plain_value(value: Any, depth: int = 0) -> Any:
    """What JSON can hold of a value. Dates become ISO 8601 text, and objects of other classes their `str`."""
    if isinstance(value, str):
        return value if type(value) is str and value.isascii() else value.encode(errors="replace").decode()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) < 1 << 63 else str(value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if depth > MAX_NESTING:
        raise TooLargeError(f"A cell nests too deeply: the limit is {MAX_NESTING} levels. Give it as text.")
    if isinstance(value, Mapping):
        return {plain_value(str(name)): plain_value(item, depth + 1) for name, item in value.items()}
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        return plain_value(value.tolist(), depth + 1)
    if isinstance(value, Iterable):
        return [plain_value(item, depth + 1) for item in value]
    return plain_value(str(value))
