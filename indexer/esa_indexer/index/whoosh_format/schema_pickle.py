"""Loads a schema that is made of stock Whoosh's parts, and notes every other name in it."""

import io
import re
from functools import partial
from importlib import import_module
from typing import Any

from whoosh import analysis, fields

from esa_indexer.index.whoosh_format.pickles import PLAIN_DATA, CarefulUnpickler, StandIn, stand_in

# Exact names: whole modules would let in `whoosh.util.loading.find_object`, which imports anything.
_STOCK_NAMES = {
    "functools": "partial",
    "html": "unescape",
    "unicodedata": "normalize",
    "whoosh.analysis.analyzers": "CompositeAnalyzer",
    "whoosh.analysis.filters": "CharsetFilter DelimitedAttributeFilter LowercaseFilter MultiFilter "
    "PassFilter ReverseTextFilter StopFilter StripFilter SubstitutionFilter TeeFilter",
    "whoosh.analysis.intraword": "BiWordFilter CompoundWordFilter IntraWordFilter ShingleFilter",
    "whoosh.analysis.morph": "DoubleMetaphoneFilter PyStemmerFilter StemFilter",
    "whoosh.analysis.ngrams": "NgramFilter NgramTokenizer",
    "whoosh.analysis.tokenizers": "CharsetTokenizer IDTokenizer PathTokenizer RegexTokenizer",
    "whoosh.fields": "BOOLEAN COLUMN DATETIME FieldType ID IDLIST KEYWORD NGRAM NGRAMWORDS NUMERIC "
    "ReverseField STORED Schema SpellField TEXT",
    "whoosh.formats": "CharacterBoosts Characters Existence Frequency PositionBoosts Positions",
    "whoosh.lang.isri": "ISRIStemmer",
    "whoosh.lang.lovins": "stem",
    "whoosh.lang.porter": "stem",
    "whoosh.lang.porter2": "stem",
    "whoosh.lang.snowball.portugese": "PortugueseStemmer",
    **{
        f"whoosh.lang.snowball.{language.lower()}": f"{language}Stemmer"
        for language in (
            "Danish", "Dutch", "English", "Finnish", "French", "German", "Hungarian", "Italian", "Norwegian",
            "Romanian", "Russian", "Spanish", "Swedish",
        )
    },
}  # fmt: skip
_WHOOSH3_NAMES = {("whoosh.analysis.filters", "CJKFilter"), ("whoosh.analysis.tokenizers", "NormalizingRegexTokenizer")}
_BUILTINS = ("builtins", "__builtin__")
_UNUSED = {
    *((module, name) for module in _BUILTINS for name in ("float", "int", "long")),
    ("datetime", "datetime"),
    ("decimal", "Decimal"),
}
"""With `whoosh.columns`, these only sort and encode numbers."""


def _compile(pattern: str, flags: int) -> re.Pattern[str]:
    if pattern.endswith("(?ms)"):  # a dynamic field's name, as Python wrote it before 3.6
        pattern = f"(?ms){pattern.removesuffix('(?ms)')}"
    return re.compile(pattern, flags & ~re.DEBUG)


_REPLACED = PLAIN_DATA | {
    ("re", "_compile"): _compile,
    ("logging", "getLogger"): lambda name="": None,
    ("whoosh.analysis.filters", "LoggingFilter"): analysis.PassFilter,  # texts stay out of the owner's log
}


class _SchemaUnpickler(CarefulUnpickler):
    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data), "latin-1")
        self.unknown: list[str] = []

    def find_class(self, module: str, name: str) -> Any:
        if name in _STOCK_NAMES.get(module, "").split():
            return getattr(import_module(module), name)
        if (module, name) in _WHOOSH3_NAMES:
            if hasattr(import_module(module), name):
                return getattr(import_module(module), name)
            self.unknown.append(f"whoosh3's {name}")
            return stand_in(module, name)
        if (module, name) in _REPLACED:
            return _REPLACED[module, name]
        if module in _BUILTINS and name == "getattr":
            return self._stemming_method
        if module != "whoosh.columns" and (module, name) not in _UNUSED:
            self.unknown.append(stand_in(module, name).stands_for)
        return stand_in(module, name)

    def may_change(self, target: Any) -> bool:
        return isinstance(target, StandIn | partial) or type(target).__module__.startswith("whoosh.")

    def _stemming_method(self, owner: Any, name: Any) -> Any:
        """`stemfn=stemmer_for_language("ru")` is pickled as a `getattr`, which could reach anything."""
        if name == "stem" and type(owner).__module__.startswith("whoosh.lang."):
            return owner.stem
        self.unknown.append("builtins.getattr")
        return stand_in("builtins", "getattr")()


def load_schema(data: bytes) -> tuple[Any, list[str]]:
    """A schema, and the names in it that were not loaded."""
    unpickler = _SchemaUnpickler(data)
    schema = unpickler.load()
    if isinstance(schema, StandIn):  # the owner's subclass
        state, schema = vars(schema), fields.Schema()
        vars(schema).update(state)
    return schema, unpickler.unknown
