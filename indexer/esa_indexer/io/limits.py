"""Limits on the size of an input. Readers check them as they go, so an oversized file never fills memory."""

from esa_indexer.base.errors import SourceError

MAX_TEXT_CHARACTERS = 64_000_000
"""Of one text, line or cell."""
MAX_JSON_BYTES = 500_000_000
MAX_WORKBOOK_BYTES = 1_000_000_000
"""Unpacked."""
MAX_SHEET_CELLS = 30_000_000
MAX_ROW_CELLS = 2_000_000
MAX_ROW_LINES = 1_000_000
MAX_NESTING = 200
"""Of lists within a cell. The JSON parser has the same limit."""
MAX_INFLATION = 250
"""Text packs to between a third and a tenth of its size."""
FREE_INFLATED_BYTES = 32_000_000
"""Up to this size, any ratio is harmless."""


class TooLargeError(SourceError):
    """An input is over a limit of size."""


def inflation_limit(packed_bytes: int) -> int:
    return max(FREE_INFLATED_BYTES, MAX_INFLATION * packed_bytes)


def check_inflation(label: object, packed_bytes: int, unpacked_bytes: int) -> None:
    """Refuse a decompression bomb."""
    if unpacked_bytes > inflation_limit(packed_bytes):
        raise TooLargeError(
            f"{label} unpacks to over {MAX_INFLATION} times its size, which is the limit. "
            "If you trust it, save its data uncompressed."
        )
