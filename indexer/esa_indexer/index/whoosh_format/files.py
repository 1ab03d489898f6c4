"""The files of an index, as bytes in memory."""

import io
import mmap
import os
import struct
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import xxhash

from esa_indexer.base.array_file import map_file
from esa_indexer.base.errors import BadIndexError, ESAError, UntrustedIndexError
from esa_indexer.index.whoosh_format.pickles import load_plain

_LONGEST_CAUSE = 100


class IndexFiles:
    """A folder, or the contents of a Whoosh `RamStorage`."""

    def __init__(self, place: Path | Mapping[str, bytes]) -> None:
        self.place = place
        self.folder = place if isinstance(place, Path) else None

    def __str__(self) -> str:
        return str(self.folder or "The index in memory")

    def names(self) -> list[str]:
        return os.listdir(self.place) if isinstance(self.place, Path) else list(self.place)

    def read(self, name: str) -> Any:
        if isinstance(self.place, Path):
            return map_file(self.place / name)
        if (data := self.place.get(name)) is None:
            raise FileNotFoundError(2, "No such file", name)
        return data

    def read_optional(self, name: str) -> Any:
        try:
            return self.read(name)
        except FileNotFoundError:
            return None

    def stamp(self, name: str) -> tuple[int, ...]:
        """Differs once the file has been written again, even if its time of modification was put back."""
        if not isinstance(self.place, Path):
            return (xxhash.xxh3_64_intdigest(self.read(name)),)
        state = (self.place / name).stat()
        return state.st_mtime_ns, state.st_ctime_ns

    def check_not_resized(self, mapped: Iterable[Any]) -> None:
        """Call this before reading mapped bytes: those past the end of a file that has shrunk kill the process."""
        for data in mapped:
            if isinstance(data, mmap.mmap) and data.size() != len(data):
                raise BadIndexError(
                    f"{self} was overwritten or cut short while it was open. Call refresh(), or open it again."
                )


def compound_members(data: Any) -> dict[str, memoryview]:
    """The files inside a `.seg` file, by name."""
    view = memoryview(data)
    (directory_start,) = struct.unpack_from("!q", view)
    directory = load_plain(io.BytesIO(view[directory_start:]), "latin-1")
    return {name: view[entry["offset"] : entry["offset"] + entry["length"]] for name, entry in directory.items()}


@contextmanager
def reporting_damage(files: IndexFiles, part: str) -> Iterator[None]:
    """Damaged bytes fail in too many ways to list, so any failure to decode `part` is reported as damage."""
    try:
        yield
    except UntrustedIndexError as error:
        raise UntrustedIndexError(f"{files} is refused: {part} {error}.") from None
    except (ESAError, OSError):
        raise
    except Exception as error:
        cause = f"{error}"[:_LONGEST_CAUSE] or type(error).__name__
        raise BadIndexError(
            f"{files} is damaged: {part} cannot be read ({cause}). Restore the index or build it again."
        ) from error
