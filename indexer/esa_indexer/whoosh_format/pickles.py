"""Reads the pickles in an index without running the code that they name."""

import io
import pickle
import zlib
from typing import Any, ClassVar

from esa_indexer.errors import UntrustedIndexError

LARGEST_INFLATED = 256 << 20

# Exact names: whole modules would let in `whoosh.util.loading.find_object`, which imports anything.
_SCHEMA_NAMES = {
    "functools": "partial",
    "re": "_compile",
    "unicodedata": "normalize",
    "whoosh.analysis.analyzers": "CompositeAnalyzer",
    "whoosh.analysis.filters": "CharsetFilter DelimitedAttributeFilter LowercaseFilter MultiFilter PassFilter "
    "ReverseTextFilter StopFilter StripFilter SubstitutionFilter TeeFilter",
    "whoosh.analysis.intraword": "BiWordFilter CompoundWordFilter IntraWordFilter ShingleFilter",
    "whoosh.analysis.morph": "DoubleMetaphoneFilter PyStemmerFilter StemFilter",
    "whoosh.analysis.ngrams": "NgramFilter NgramTokenizer",
    "whoosh.analysis.tokenizers": "CharsetTokenizer IDTokenizer PathTokenizer RegexTokenizer",
    "whoosh.fields": "BOOLEAN COLUMN DATETIME FieldType ID IDLIST KEYWORD NGRAM NGRAMWORDS NUMERIC ReverseField "
    "STORED Schema SpellField TEXT",
    "whoosh.formats": "CharacterBoosts Characters Existence Frequency PositionBoosts Positions",
    "whoosh.lang.lovins": "stem",
    "whoosh.lang.porter": "stem",
    "whoosh.lang.porter2": "stem",
}
_PLAIN_DATA: dict[tuple[str, str], Any] = {
    ("_codecs", "encode"): str.encode,  # how protocol 2 spells bytes
    **{
        (module, name): value
        for module in ("builtins", "__builtin__")
        for name, value in {"set": set, "frozenset": frozenset, "bytes": lambda: b""}.items()
    },
}
_UNUSED_IN_SCHEMA = ("whoosh.columns.", "builtins.int", "builtins.float", "__builtin__.long", "__builtin__.int",
                     "__builtin__.float", "decimal.Decimal", "datetime.datetime")  # fmt: skip


class StandIn:
    """Takes the place of an object whose class is not loaded. It keeps the object's attributes and does nothing."""

    stands_for: ClassVar[str]

    def __new__(cls, *arguments: Any, **keywords: Any) -> "StandIn":
        return super().__new__(cls)

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, dict):
            vars(self).update((name, value) for name, value in state.items() if name != "stands_for")

    def _ignore(self, *arguments: Any) -> None:
        pass

    __setitem__ = add = append = extend = _ignore


_stand_ins: dict[str, type[StandIn]] = {}


def _stand_in(module: str, name: str) -> type[StandIn]:
    full_name = f"{module}.{name}"
    if full_name not in _stand_ins:
        _stand_ins[full_name] = type("StandIn", (StandIn,), {"stands_for": full_name})
    return _stand_ins[full_name]


def untrusted(name: str, where: str) -> UntrustedIndexError:
    return UntrustedIndexError(
        f"{where} needs {name}, which is not part of stock Whoosh, and loading it would run code. "
        "Pass the index opened by its own application, or its analyzer as analyzer=; "
        "or, if you trust the index, use --trust (trust=True)."
    )


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _PLAIN_DATA:
            raise UntrustedIndexError(
                f"names {module}.{name} where only plain data belongs, and that would run code"
            )
        return _PLAIN_DATA[module, name]


class _InertUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return _PLAIN_DATA.get((module, name)) or _stand_in(module, name)


class _SchemaUnpickler(pickle._Unpickler):
    """The Python unpickler, because only it lets us stop a pickle from changing the classes that it names."""

    dispatch = dict(pickle._Unpickler.dispatch)  # noqa: RUF012
    stack: list[Any]

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data), encoding="latin-1")
        self.unknown: list[str] = []

    def find_class(self, module: str, name: str) -> Any:
        if name in _SCHEMA_NAMES.get(module, "").split():
            return super().find_class(module, name)
        if (module, name) in _PLAIN_DATA:
            return _PLAIN_DATA[module, name]
        if not f"{module}.{name}".startswith(_UNUSED_IN_SCHEMA):
            self.unknown.append(f"{module}.{name}")
        return _stand_in(module, name)

    def _build_instances_only(self) -> None:
        if isinstance(self.stack[-2], type) or hasattr(self.stack[-2], "__code__"):
            raise UntrustedIndexError("has a schema that tries to change a class or function")
        pickle._Unpickler.dispatch[pickle.BUILD[0]](self)

    dispatch[pickle.BUILD[0]] = _build_instances_only  # type: ignore[assignment]


def stream(data: Any) -> io.BufferedReader:
    """Buffered, or the unpickler would read an opcode at a time."""
    return io.BufferedReader(io.BytesIO(data))


def load_plain(source: io.BufferedReader, encoding: str = "bytes") -> Any:
    """The next pickle, which may hold only numbers, strings and containers. `encoding` is for Python 2's str."""
    return _PlainUnpickler(source, encoding=encoding).load()


def load_inert(data: Any) -> Any:
    """A pickle, with a `StandIn` for every object of a class."""
    return _InertUnpickler(stream(data), encoding="utf-8", errors="replace").load()


def load_schema(data: bytes) -> tuple[Any, list[str]]:
    """A schema, and the names in it that were not loaded."""
    unpickler = _SchemaUnpickler(data)
    return unpickler.load(), unpickler.unknown


def inflate(data: Any) -> bytes:
    decompressor = zlib.decompressobj()
    inflated = decompressor.decompress(data, LARGEST_INFLATED)
    if not decompressor.eof:
        raise ValueError(f"a compressed record is cut short or inflates to over {LARGEST_INFLATED >> 20} MB")
    return inflated
