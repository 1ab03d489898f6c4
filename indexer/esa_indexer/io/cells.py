"""The value in one cell."""

import math
from collections.abc import Iterable, Mapping
from typing import Any


def as_text(value: Any) -> str:
    """Convert a cell to text. Each item of a list becomes a line, and a missing value an empty string."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Iterable):
        return "\n".join(map(as_text, value.values() if isinstance(value, Mapping) else value))
    # pandas turns whole numbers into floats when one is missing.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_number(cell: str) -> float | None:
    """A finite number, with a decimal point or comma; None for anything else."""
    try:
        number = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in cell else None


def shorten(cell: str) -> str:
    """Quote a cell for a message, cut to 40 characters."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")
