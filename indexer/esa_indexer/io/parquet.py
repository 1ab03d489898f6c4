"""Parquet files, streamed."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from esa_indexer.base.errors import SourceError
from esa_indexer.base.extras import require
from esa_indexer.io.limits import check_inflation
from esa_indexer.io.row_slice import RowSlice

PARQUET_MAGIC = b"PAR1"
MAX_SLICE_ROWS = 20_000


def read_parquet(
    path: Path, slice_bytes: int, choose: Callable[[list[str]], Sequence[Any]] = list
) -> Iterator[RowSlice]:
    """The rows, in slices of about `slice_bytes`, with only the columns that `choose` picks."""
    arrow, parquet = require("pyarrow", "parquet", path), require("pyarrow.parquet", "parquet")
    try:
        with parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            names, metadata = file.schema_arrow.names, file.metadata
            chosen = choose(names)
            size = path.stat().st_size
            unpacked = sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
            check_inflation(path, size, unpacked)
            slice_rows = min(MAX_SLICE_ROWS, 1 + slice_bytes * metadata.num_rows // max(unpacked, 1))
            start = 0
            for part in file.iter_batches(slice_rows, columns=[name for name in names if name in chosen]):
                end = start + len(part)
                share = size * end // metadata.num_rows - size * start // metadata.num_rows
                yield RowSlice(f"{path}, row", range(start + 1, end + 1), part.to_pylist(), share, names)
                start = end
    except (arrow.ArrowException, OSError, UnicodeDecodeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise SourceError(
            f"{path} is cut short or is not Parquet ({cause.rstrip('.')}). Download or save it again."
        ) from error
