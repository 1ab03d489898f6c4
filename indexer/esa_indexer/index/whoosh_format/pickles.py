"""Reads the pickles in an index without running the code that they name."""

import io
import pickle
from collections.abc import Callable
from functools import lru_cache
from typing import Any, ClassVar

from zlib_ng import zlib_ng

from esa_indexer.base.errors import BadIndexError, UntrustedIndexError

LARGEST_INFLATED = 256 << 20
_DEEPEST_TUPLE = 100
_LONGEST_NAME = 120
_STOCK_BUILD: Callable[[Any], None] = pickle._Unpickler.dispatch[pickle.BUILD[0]]


def _latin_1(text: str, encoding: str) -> bytes:
    return text.encode("latin-1")


PLAIN_DATA: dict[tuple[str, str], Any] = {
    ("_codecs", "encode"): _latin_1,  # how protocol 2 spells bytes
    **{
        (module, name): value
        for module in ("builtins", "__builtin__")
        for name, value in {"set": set, "frozenset": frozenset, "bytes": lambda: b""}.items()
    },
}


class StandIn:
    """Takes the place of an object whose class is not loaded. It keeps the object's data and does nothing."""

    stands_for: ClassVar[str]
    made_from: tuple[Any, ...]
    was_called = False
    """The pickle calls the name, which may be a function's."""

    def __new__(cls, *arguments: Any, **keywords: Any) -> "StandIn":
        self = super().__new__(cls)
        self.made_from = arguments
        return self

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        self.was_called = True

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, dict):
            vars(self).update(
                item for item in state.items() if item[0] not in ("stands_for", "made_from", "was_called")
            )

    def _ignore(self, *arguments: Any) -> None:
        pass

    __setitem__ = add = append = extend = _ignore


@lru_cache(1024)
def stand_in(module: str, name: str) -> type[StandIn]:
    return type("StandIn", (StandIn,), {"stands_for": f"{module}.{name}"[:_LONGEST_NAME]})


def untrusted(name: str, where: str) -> UntrustedIndexError:
    return UntrustedIndexError(
        f"{where} needs {name}, which is not part of stock Whoosh, and loading it would run code. "
        "Pass the index opened by its own application, or its analyzer as analyzer=; "
        "or, if you trust the index, use `trust=True`."
    )


def _measuring(build_tuple: Callable[[Any], None]) -> Callable[[Any], None]:
    def build(unpickler: "CarefulUnpickler") -> None:
        build_tuple(unpickler)
        unpickler.measure(unpickler.stack[-1])

    return build


class CarefulUnpickler(pickle._Unpickler):
    """Python's unpickler rather than C's, which fills gigabytes of memory for one damaged memo number."""

    dispatch: ClassVar[dict[int, Any]] = dict(pickle._Unpickler.dispatch)
    stack: list[Any]

    def __init__(self, source: io.BytesIO, encoding: str) -> None:
        """`encoding` is for Python 2's str."""
        super().__init__(source, encoding=encoding, errors="surrogateescape")
        self._position = source.tell
        self._tuples: dict[int, tuple[int, int, Any]] = {}

    def find_class(self, module: str, name: str) -> Any:
        if module == "collections" and name in ("defaultdict", "OrderedDict"):  # as a segment's field lengths are
            return lambda factory=None: {}
        return PLAIN_DATA.get((module, name)) or stand_in(module, name)

    def may_change(self, target: Any) -> bool:
        return isinstance(target, StandIn)

    def measure(self, new: tuple[Any, ...]) -> None:
        """Hashing a deep tuple would crash, and hashing one that doubles at each level would never end."""
        inner = [self._tuples.get(id(item), (0, 1)) for item in new if type(item) is tuple]
        if inner:
            depth, size = 1 + max(part[0] for part in inner), len(new) + sum(part[1] for part in inner)
            if depth > _DEEPEST_TUPLE or size > _DEEPEST_TUPLE * self._position():
                raise ValueError("a record nests too deeply")
            self._tuples[id(new)] = depth, size, new  # held, so that its id is not used again

    def _build(self) -> None:
        if not self.may_change(self.stack[-2]):
            raise UntrustedIndexError("tries to change a class or function")
        _STOCK_BUILD(self)

    dispatch[pickle.BUILD[0]] = _build
    for _opcode in pickle.TUPLE + pickle.TUPLE1 + pickle.TUPLE2 + pickle.TUPLE3:
        dispatch[_opcode] = _measuring(dispatch[_opcode])
    # The first takes memory before it has the data; the others find classes without `find_class`.
    for _opcode in pickle.BYTEARRAY8 + pickle.EXT1 + pickle.EXT2 + pickle.EXT4:
        del dispatch[_opcode]


class _PlainUnpickler(CarefulUnpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in PLAIN_DATA:
            raise UntrustedIndexError(
                f"names {stand_in(module, name).stands_for} where only plain data belongs, and that would run code"
            )
        return PLAIN_DATA[module, name]


def load_plain(source: io.BytesIO, encoding: str = "bytes") -> Any:
    """The next pickle, which may hold only numbers, strings and containers."""
    return _PlainUnpickler(source, encoding).load()


def load_inert(data: Any) -> Any:
    """A pickle, with a `StandIn` for every object of a class."""
    return CarefulUnpickler(io.BytesIO(data), "utf-8").load()


def load_trusted(data: bytes, where: str) -> Any:
    """Runs whatever the pickle names."""
    try:
        return pickle.loads(data, encoding="latin-1")
    except (ImportError, AttributeError) as error:
        raise BadIndexError(
            f"{where} needs its application's code, which cannot be imported ({error}). "
            "Run where that code is on the Python path, or pass analyzer= in place of trust."
        ) from error


def inflate(data: Any) -> bytes:
    decompressor = zlib_ng.decompressobj()  # inflating is half the cost of stock postings
    inflated = decompressor.decompress(data, LARGEST_INFLATED)
    if not decompressor.eof:
        raise ValueError(f"a compressed record is cut short or inflates to over {LARGEST_INFLATED >> 20} MB")
    return inflated
