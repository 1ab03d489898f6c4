"""Cuts a text into the sentences and paragraphs that are each given concepts of their own."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from esa_indexer.base.extras import require

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r\r|\u2029")
_CJK_SENTENCE_END = re.compile("(?<=[。！？])")
# Punkt is not trained here, as that would make one text's features depend on the others.
_ABBREVIATIONS = (
    "mr mrs ms dr prof st jr sr gen gov sen rep lt col sgt inc corp co ltd vs fig approx e.g i.e cf al "
    "u.s u.k u.n a.m p.m jan feb aug sept oct nov dec"
)


def paragraphs(text: str) -> list[str]:
    """Blank lines part them, since a single line break may be no more than wrapping."""
    return [part for part in _BLANK_LINE.split(text) if part.strip()]


def sentences(text: str) -> list[str]:
    found = (sentence for paragraph in paragraphs(text) for sentence in _punkt().tokenize(paragraph))
    return [part for sentence in found for part in _CJK_SENTENCE_END.split(sentence) if part.strip()]


@cache
def _punkt() -> Any:
    punkt = require("nltk.tokenize.punkt", "sklearn")
    parameters = punkt.PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    return punkt.PunktSentenceTokenizer(parameters)


LEVELS: dict[str, Callable[[str], list[str]]] = {
    "sentence": sentences,
    "paragraph": paragraphs,
    "document": lambda text: [text],
}
