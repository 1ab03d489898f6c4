"""What a user may say about a file, where detection would be wrong or in doubt."""

from dataclasses import dataclass

from esa_indexer.base.errors import InputError

DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    """An option that is None is detected."""

    delimiter: str | None = None
    header: bool | None = None
    encoding: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.delimiter is not None:
            object.__setattr__(self, "delimiter", _as_delimiter(self.delimiter))
        if self.header is not None and not isinstance(self.header, bool):
            raise InputError(f"`header` must be True, False or None, not {self.header!r:.40}.")
        if self.encoding is not None:
            _check_encoding(self.encoding)


AUTOMATIC = FileOptions()


def _as_delimiter(given: object) -> str:
    delimiter = DELIMITER_NAMES.get(given.lower(), given) if isinstance(given, str) else ""
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(f"`delimiter` must be one character, or tab or space, not {given!r:.40}.")
    return delimiter


def _check_encoding(name: str) -> None:
    try:
        "a".encode(name)
    except (LookupError, TypeError, ValueError):
        raise InputError(f"`encoding` must name an encoding, such as utf-8 or cp1252, not {name!r:.40}.") from None
