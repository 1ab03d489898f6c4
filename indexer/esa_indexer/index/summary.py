"""A segment's per-document facts as arrays, so that opening an index need not read all of it.

A summary holds nothing that the segment does not, and is computed again where it is missing.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from esa_indexer.base.array_file import pack_strings, write_arrays
from esa_indexer.base.rows import Array
from esa_indexer.base.threads import together
from esa_indexer.index.schema import INCOMING_LINKS, PAGE_ID, SENSE, SOURCE, TITLE, URL
from esa_indexer.index.whoosh_format.segment_writer import FieldPostings, write_segment

SUMMARY_ENDING = ".summary"


def length_key(field: str) -> str:
    return f"length.{field}"


def summarise_stored(documents: Sequence[Mapping[str, Any]]) -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    for name in (TITLE, URL, SOURCE):
        arrays |= pack_strings(name, [document.get(name) or "" for document in documents])
    for name in (INCOMING_LINKS, PAGE_ID):
        arrays[name] = np.array([document.get(name, -1) for document in documents], np.int64)
    arrays[SENSE] = np.array([document.get(SENSE, False) for document in documents], bool)
    return arrays


def write_summarised_segment(
    folder: Path, fields: Mapping[str, FieldPostings], stored: Sequence[dict[str, Any]], threads: int
) -> Any:
    """Stock Whoosh takes the summary for one of the segment's files, and deletes it with them."""
    tasks = [partial(write_segment, folder, fields, stored, threads), partial(summarise_stored, stored)]
    segment, names = together(tasks, threads)
    lengths = {length_key(name): field.lengths for name, field in fields.items()}
    write_arrays(folder / f"{segment.segment_id()}{SUMMARY_ENDING}", names | lengths)
    return segment
