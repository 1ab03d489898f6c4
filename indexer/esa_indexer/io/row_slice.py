"""A slice of a table whose rows may not be parsed yet, and can be sent to a worker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class RowSlice:
    place: str
    """Goes before a row's number in a message, as in "a.csv, line"."""
    numbers: Sequence[int]
    items: Sequence[Any]
    size: int = 0
    """Bytes on disk."""
    columns: Sequence[str] = ()
    """All of the table's columns, where the rows hold only some."""

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        """Each row with its number. A row is a dict by column, unless the input held something else."""
        return zip(self.numbers, self.items, strict=True)
