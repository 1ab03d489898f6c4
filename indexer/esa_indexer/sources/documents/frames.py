"""The rows of pandas, polars and pyarrow tables. None of these libraries is imported."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

MAX_BATCH_ROWS = 20_000

NamedRows = Iterator[dict[Any, Any]]


def is_frame(value: Any) -> bool:
    return _reader_of(value) is not None


def is_pandas_series(value: Any) -> bool:
    return "pandas.Series" in _class_names(value.__class__)


def frame_rows(frame: Any) -> NamedRows:
    reader = _reader_of(frame)
    assert reader
    return reader(frame)


def _pandas_rows(frame: Any) -> NamedRows:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    for start in range(0, len(frame), MAX_BATCH_ROWS):
        part = frame.iloc[start : start + MAX_BATCH_ROWS].astype(object)
        for row in part.where(part.notna(), None).itertuples(index=False, name=None):
            yield dict(zip(frame.columns, row, strict=True))


def _polars_rows(frame: Any) -> NamedRows:
    return frame.lazy().collect().iter_rows(named=True)


def _arrow_rows(table: Any) -> NamedRows:
    for start in range(0, len(table), MAX_BATCH_ROWS):
        yield from table.slice(start, MAX_BATCH_ROWS).to_pylist()


_READERS: dict[str, Callable[[Any], NamedRows]] = {
    "pandas.DataFrame": _pandas_rows,
    "polars.DataFrame": _polars_rows,
    "polars.LazyFrame": _polars_rows,
    "pyarrow.Table": _arrow_rows,
    "pyarrow.RecordBatch": _arrow_rows,
}


def _reader_of(value: Any) -> Callable[[Any], NamedRows] | None:
    return next((_READERS[name] for name in _class_names(value.__class__) if name in _READERS), None)


@cache
def _class_names(kind: type) -> list[str]:
    """The package and name of a class, and of each base class."""
    return [f"{base.__module__.partition('.')[0]}.{base.__name__}" for base in kind.__mro__]
