"""JSON Lines, which is streamed, and JSON, which is read whole. The content says which a file is."""

import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from jiter import from_json

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import STEP_BYTES, suffix_of
from esa_indexer.io.file_options import FileOptions
from esa_indexer.io.limits import MAX_JSON_BYTES, TooLargeError
from esa_indexer.io.row_slice import RowSlice
from esa_indexer.io.text import TextFile

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
JSON_START = re.compile(r'(\[\s*){0,2}\{\s*"[^"\n]*"\s*:|(\[\s*){1,2}"[^"\n]*"\s*,\s*"')
ROWS_PER_SLICE = 2000
# The group matches what must stay: an escaped backslash, or a whole pair.
LONE_SURROGATE = re.compile(rb"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.I)
PARSER_ERROR = re.compile(r"(.*) at line (\d+) column (\d+)", re.S)


class JsonLines(RowSlice):
    """Raw lines, parsed by whoever iterates over them."""

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        for number, line in super().__iter__():
            if not line.isspace():
                yield number, parse_json(line, self.place, number)


def holds_json(file: TextFile, options: FileOptions) -> bool:
    if suffix_of(file.path) in JSON_SUFFIXES:
        return True
    return options.delimiter is None and bool(JSON_START.match(file.start))


def read_json(file: TextFile, slice_bytes: int) -> Iterator[RowSlice]:
    """The records of a JSON Lines or JSON file, in slices of about `slice_bytes`."""
    place = f"{file.label}, line"
    lines = _read_lines(file, slice_bytes)
    lines += _read_lines(file, 1)
    if _is_one_value(lines):
        value = parse_json(read_whole(file, b"".join(lines)), place, 1)
        records = _records_in(value)
        for start in range(0, len(records), ROWS_PER_SLICE):
            part = records[start : start + ROWS_PER_SLICE]
            yield RowSlice(f"{file.label}, record", range(start + 1, start + 1 + len(part)), part, file.advance())
        return
    number = 1
    while lines:
        yield JsonLines(place, range(number, number + len(lines)), lines, file.advance())
        number += len(lines)
        lines = _read_lines(file, slice_bytes)


def read_whole(file: TextFile, start: bytes = b"") -> bytes:
    """Return `start` and the rest of a JSON file, in UTF-8."""
    parts, size = [start], len(start)
    while size <= MAX_JSON_BYTES and (part := _as_utf8(_stream(file).read(STEP_BYTES))):
        parts.append(part)
        size += len(part)
    _check_size(file, size)
    return b"".join(parts)


def _read_lines(file: TextFile, size: int) -> list[bytes]:
    """Read about `size` bytes of whole lines, in UTF-8."""
    stream = _stream(file)
    lines = io.BytesIO(_as_utf8(stream.read(size))).readlines()
    if lines:
        parts, length = [lines[-1]], len(lines[-1])
        while not parts[-1].endswith(b"\n") and (part := _as_utf8(stream.readline(STEP_BYTES))):
            parts.append(part)
            length += len(part)
            _check_size(file, length)
        lines[-1] = b"".join(parts)
    return lines


def _stream(file: TextFile) -> Any:
    """The parser takes UTF-8, so most files need no decoding. Those with old Mac line ends do."""
    return file.bytes if file.encoding == "utf-8" and (b"\n" in file.sample or b"\r" not in file.sample) else file


def _as_utf8(data: str | bytes) -> bytes:
    return data.encode() if isinstance(data, str) else data


def _check_size(file: TextFile, size: int) -> None:
    if size > MAX_JSON_BYTES:
        raise TooLargeError(
            f"{file.label} holds a JSON value of over {MAX_JSON_BYTES:,} bytes. "
            "Save it as JSON Lines, with a record on each line."
        )


def _is_one_value(lines: list[bytes]) -> bool:
    """Whether the file is a single line, or its first line leaves a value open."""
    first = list(islice((line for line in lines if line.strip()), 2))
    if len(first) < 2:
        return bool(first)
    try:
        from_json(first[0])
    except ValueError as error:
        return str(error).startswith("EOF")
    return False


def _records_in(value: Any) -> list[Any]:
    """The records of a list, of an object around one list, or of a table that pandas saved by column."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict):
        return [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        return [dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in value["data"]]
    lists = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
    if len(lists) == 1 and "text" not in value:
        return lists[0]
    if value and all(isinstance(item, dict) for item in value.values()):
        labels = list(next(iter(value.values())))
        if all(label.isdigit() for label in labels):
            return [{name: column.get(label) for name, column in value.items()} for label in labels]
        return [{"id": key, **record} for key, record in value.items()]
    return [value]


def parse_json(data: bytes, place: str, first_line: int, unique_keys: bool = False) -> Any:
    """Parse one value. NaN is read, and half an emoji, as ends a text that was cut off, becomes "?"."""
    try:
        return from_json(data, cache_mode="keys", catch_duplicate_keys=unique_keys)
    except ValueError as error:
        if (mended := LONE_SURROGATE.sub(lambda found: found[1] or b"?", data)) != data:
            return parse_json(mended, place, first_line, unique_keys)
        cause, line, column = PARSER_ERROR.findall(str(error))[0]
        number = first_line + min(int(line) - 1, data.rstrip().count(b"\n"))
        raise SourceError(f"{place} {number} {_describe(cause, column)}") from error


def _describe(cause: str, column: str) -> str:
    if cause.startswith("recursion"):
        return "nests too deeply: the limit is 200 levels. Mend or remove it."
    if cause.startswith("invalid unicode"):
        return "is not UTF-8. Save the file as UTF-8, or name its encoding with `encoding`."
    if cause.startswith("Detected duplicate"):
        return f"has a name that is repeated: {cause.removeprefix('Detected duplicate key '):.60}. Give each once."
    fault = "it is cut short" if cause.startswith("EOF") else f"{cause} at column {column}"
    return f"is not valid JSON: {fault}. Mend or remove it."
