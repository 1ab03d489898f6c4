"""JSON Lines, which is streamed, and JSON, which is read whole. The content says which a file is."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from jiter import from_json

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import plain_name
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


def holds_json(file: TextFile) -> bool:
    return plain_name(file.path).suffix.lower() in JSON_SUFFIXES or bool(JSON_START.match(file.start))


def read_json(file: TextFile, slice_bytes: int) -> Iterator[RowSlice]:
    """The records of a JSON Lines or JSON file, in slices of about `slice_bytes`."""
    place = f"{file.label}, line"
    # The parser takes UTF-8, so most files need no decoding here.
    is_utf8 = file.encoding == "utf-8" and b"\n" in file.sample

    def read_lines(size: int) -> list[bytes]:
        return file.bytes.readlines(size) if is_utf8 else list(map(str.encode, file.readlines(size)))

    lines = read_lines(slice_bytes) + read_lines(1)
    if _is_one_value(lines):
        value = parse_json(b"".join(lines + read_lines(-1)), place, 1)
        records = _records_in(value)
        for start in range(0, len(records), ROWS_PER_SLICE):
            part = records[start : start + ROWS_PER_SLICE]
            yield RowSlice(f"{file.label}, record", range(start + 1, start + 1 + len(part)), part, file.advance())
        return
    number = 1
    while lines:
        yield JsonLines(place, range(number, number + len(lines)), lines, file.advance())
        number += len(lines)
        lines = read_lines(slice_bytes)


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
        return [dict(zip(value["columns"], row, strict=False)) for row in value["data"]]
    lists = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
    if len(lists) == 1 and "text" not in value:
        return lists[0]
    if value and all(isinstance(item, dict) for item in value.values()):
        labels = list(next(iter(value.values())))
        if all(label.isdigit() for label in labels):
            return [{name: column.get(label) for name, column in value.items()} for label in labels]
        return [{"id": key, **record} for key, record in value.items()]
    return [value]


def parse_json(data: bytes, place: str, first_line: int) -> Any:
    """Parse one value. NaN is read, and half an emoji, as ends a text that was cut off, becomes "?"."""
    try:
        return from_json(data, cache_mode="keys")
    except ValueError as error:
        if (mended := LONE_SURROGATE.sub(lambda found: found[1] or b"?", data)) != data:
            return parse_json(mended, place, first_line)
        cause, line, column = PARSER_ERROR.findall(str(error))[0]
        number = first_line + min(int(line) - 1, data.rstrip().count(b"\n"))
        if cause.startswith("recursion"):
            fault = "nests too deeply"
        elif cause.startswith("invalid unicode"):
            fault = "is not UTF-8"
        elif cause.startswith("EOF"):
            fault = "is not valid JSON: it is cut short"
        else:
            fault = f"is not valid JSON: {cause} at column {column}"
        raise SourceError(f"{place} {number} {fault}. Mend or remove it.") from error
