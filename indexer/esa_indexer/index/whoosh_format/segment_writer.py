"""Writes one segment, as loose files, from postings that are already inverted."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from whoosh.util.numeric import byte_to_length

from esa_indexer.base.array_file import write_arrays
from esa_indexer.base.rows import Array, Rows, runs
from esa_indexer.base.threads import map_threads, together
from esa_indexer.index.postings import FieldPostings
from esa_indexer.index.whoosh_format.block_writer import encode_blocks
from esa_indexer.index.whoosh_format.checksums import CHECKSUMS_ENDING, page_checksums
from esa_indexer.index.whoosh_format.stored import write_stored
from esa_indexer.index.whoosh_format.term_table import TERM_INFO, write_term_table
from esa_indexer.index.whoosh_format.toc import SegmentEntry, new_segment_name

_LENGTH_STEPS = np.array([byte_to_length(byte) for byte in range(256)])
_POSTINGS_PER_WRITE = 1 << 19


def write_segment(
    folder: Path, fields: Mapping[str, FieldPostings], records: Iterable[bytes], doc_count: int, threads: int
) -> SegmentEntry:
    """`records` are the documents' stored fields, as `encode_record` gives them."""
    fields = {name: field for name, field in sorted(fields.items()) if field.terms}
    field_lengths = {name: int(field.lengths.sum()) for name, field in fields.items()}
    segment = SegmentEntry(new_segment_name(), doc_count, frozenset(), False, field_lengths)
    stem = folder / segment.name
    term_infos = {}
    with open(f"{stem}.pst", "wb") as file:
        for name, field in fields.items():
            length_bytes = np.minimum(np.searchsorted(_LENGTH_STEPS, field.lengths), 255).astype(np.uint8)
            Path(f"{stem}._{name}_len.col").write_bytes(length_bytes.tobytes())
            term_infos[name] = field.terms, _write_postings(file, field.postings, length_bytes, threads)
        file.flush()
        rest: list[Callable[[], Any]] = [
            partial(os.fsync, file.fileno()),  # the commit needs this, and here the wait is shared
            partial(write_term_table, Path(f"{stem}.trm"), term_infos),
            partial(page_checksums, Path(f"{stem}.pst")),
            partial(write_stored, Path(f"{stem}._stored.col"), records),
        ]
        _, _, of_postings, _ = together(rest, threads + 1)
    write_arrays(Path(f"{stem}{CHECKSUMS_ENDING}"), {".pst": of_postings, ".trm": page_checksums(Path(f"{stem}.trm"))})
    return segment


def _write_postings(file: BinaryIO, postings: Rows, length_bytes: Array, threads: int) -> Array:
    infos = np.empty(postings.row_count, TERM_INFO)
    parts = runs(postings.sizes + 8, _POSTINGS_PER_WRITE)
    encoded = map_threads(lambda part: encode_blocks(postings.between(*part), length_bytes), parts, threads)
    for (first, stop), (data, part_infos) in zip(parts, encoded, strict=True):
        part_infos["offset"] += file.tell()
        infos[first:stop] = part_infos
        file.write(data.data)
    return infos
