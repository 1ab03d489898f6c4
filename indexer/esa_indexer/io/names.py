"""Names of columns and labels, however they are typed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from esa_indexer.io.cells import shorten

LISTED_COLUMNS = 20
MAX_NAME_CHARACTERS = 2000
"""Any cell near the top is tried as a name, and may be a whole book."""


def name_key(name: Any) -> str:
    """Normalize a column's name: fold its case, and drop spaces and punctuation."""
    return re.sub(r"[\W_]+", "", label_key(str(name)[:MAX_NAME_CHARACTERS]))


def label_key(label: str) -> str:
    """Labels with the same key are one: they differ only in letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", label).casefold()).split())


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
