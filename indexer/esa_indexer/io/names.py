"""Column names, however they are typed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from esa_indexer.io.cells import shorten

LISTED_COLUMNS = 20


def name_key(name: Any) -> str:
    """Normalize a column's name: fold its case, and drop spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", str(name)).casefold())


def find_column(columns: Sequence[Any], names: Iterable[Any]) -> Any | None:
    """The column for the first of `names` that has one; an exact match beats a loose one."""
    loose = {name_key(column): column for column in reversed(columns)}
    for name in names:
        if name in columns:
            return name
        if (key := name_key(name)) and key in loose:
            return loose[key]
    return None


def list_columns(columns: Sequence[Any]) -> str:
    listed = ", ".join(shorten(str(column)) for column in columns[:LISTED_COLUMNS])
    return listed + (", ..." if len(columns) > LISTED_COLUMNS else "")
