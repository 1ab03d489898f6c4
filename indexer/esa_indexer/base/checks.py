"""Checks on the arguments that users pass."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

from esa_indexer.base.errors import InputError

LONGEST_TEXT = 200_000_000
"""In characters."""


def check_text(text: Any, name: str = "A text") -> str:
    if not isinstance(text, str):
        raise InputError(f"{name} must be a str, not {type(text).__name__} ({text!r:.40}).")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"{name} has {len(text):,} characters, which is over the limit of {LONGEST_TEXT:,}. Split it.")
    return text


def check_count(value: Any, name: str = "k") -> int:
    if not (type(value) is int or isinstance(value, Integral)) or value < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}.")
    return int(value)


def is_no_list(value: Any) -> bool:
    """Going through a string would give its characters, and through a table its column names."""
    return isinstance(value, str | bytes) or hasattr(value, "columns") or not isinstance(value, Iterable)
