"""JSON Lines, which is streamed, and JSON, which is read whole. The content says which a file is."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import orjson

from esa_indexer.base.errors import SourceError
from esa_indexer.io.compression import plain_name
from esa_indexer.io.row_slice import RowSlice
from esa_indexer.io.text import TextFile

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
JSON_START = re.compile(r'(\[\s*){0,2}\{\s*"[^"\n]*"\s*:|(\[\s*){1,2}"[^"\n]*"\s*,\s*"')
ROWS_PER_SLICE = 2000


class JsonLines(RowSlice):
    """Raw lines, parsed by whoever iterates over them."""

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        for number, line in super().__iter__():
            try:
                row = orjson.loads(line)
            except orjson.JSONDecodeError:
                if not line.strip():
                    continue
                row = _parse(line, self.place, number)
            yield number, row


def holds_json(file: TextFile) -> bool:
    return plain_name(file.path).suffix.lower() in JSON_SUFFIXES or bool(JSON_START.match(file.start))


def read_json(file: TextFile, slice_bytes: int) -> Iterator[RowSlice]:
    """The records of a JSON Lines or JSON file, in slices of about `slice_bytes`."""
    place = f"{file.label}, line"
    # orjson reads UTF-8 itself, so most files need no decoding here.
    stream: Any = file.buffer if file.encoding == "utf-8" and b"\n" in file.sample else file
    lines = stream.readlines(slice_bytes) + stream.readlines(1)
    if _is_one_value(lines):
        value = _parse(lines[0][:0].join([*lines, stream.read()]), place, 1)
        records = _records_in(value)
        for start in range(0, len(records), ROWS_PER_SLICE):
            part = records[start : start + ROWS_PER_SLICE]
            yield RowSlice(f"{file.label}, record", range(start + 1, start + 1 + len(part)), part, file.advance())
        return
    number = 1
    while lines:
        yield JsonLines(place, range(number, number + len(lines)), lines, file.advance())
        number += len(lines)
        lines = stream.readlines(slice_bytes)


def _is_one_value(lines: list[Any]) -> bool:
    """Whether the file is a single line, or its first line leaves a value open."""
    first = list(islice((line for line in lines if line.strip()), 2))
    if len(first) < 2:
        return bool(first)
    try:
        json.loads(first[0], strict=False)
    except json.JSONDecodeError as error:
        return error.pos >= len(error.doc.rstrip())
    except (ValueError, RecursionError):
        pass  # Parsing the lines names the fault.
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


def _parse(text: str | bytes, place: str, first_line: int) -> Any:
    """Also takes the NaN and half emoji that Python's writer allows and orjson does not."""
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(text)
    try:
        value = json.loads(text.rstrip(), parse_constant=lambda _: None, strict=False)
        return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except json.JSONDecodeError as error:
        cut_short = error.pos >= len(error.doc) or error.msg.startswith("Unterminated")
        cause = "it is cut short" if cut_short else f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise SourceError(
            f"{place} {first_line + error.lineno - 1} is not valid JSON: {cause}. Mend or remove it."
        ) from error
    except UnicodeDecodeError as error:
        line = first_line + error.object.count(b"\n", 0, error.start)
        raise SourceError(f"{place} {line} is not UTF-8. Save the file as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise SourceError(
            f"{place} {first_line} nests too deeply or holds too long a number. Mend or remove it."
        ) from error
