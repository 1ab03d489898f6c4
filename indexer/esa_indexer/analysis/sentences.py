"""Cuts a text into paragraphs, sentences and passages."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r\r|\u2029")
_UNSPACED_SENTENCE_END = re.compile("(?<=[。！？])")
_LINE_END, _SPACE = re.compile(r"\n\s*"), re.compile(r"\s+")
# Punkt is not trained here, as that would make one text's sentences depend on the others.
_ABBREVIATIONS = (
    "mr mrs ms dr prof st jr sr gen gov sen rep lt col sgt inc corp co ltd vs fig approx e.g i.e cf al "
    "u.s u.k u.n a.m p.m jan feb aug sept oct nov dec"
)
_CONTEXT_CHARACTERS = 30


def paragraphs(text: str) -> list[str]:
    """Blank lines part them, since a single line break may be no more than wrapping."""
    return [part for part in _BLANK_LINE.split(text) if part.strip()]


def sentences(text: str) -> list[str]:
    found = (sentence for paragraph in paragraphs(text) for sentence in _punkt().tokenize(paragraph))
    return [part for sentence in found for part in _UNSPACED_SENTENCE_END.split(sentence) if part.strip()]


def passage_starts(text: str, characters: int) -> list[int]:
    """Where to cut a text into passages of about so many characters: between paragraphs, or else between sentences."""
    starts, leeway = [0], characters // 3
    while (count := round((rest := len(text) - starts[-1]) / characters)) > 1:
        ideal = starts[-1] + rest // count
        places = next(filter(None, _breaks(text, ideal - leeway, ideal + leeway)), [ideal])
        starts.append(min(places, key=lambda place: abs(place - ideal)))
    return starts


def _breaks(text: str, start: int, stop: int) -> Iterator[list[int]]:
    """The places of each kind of break, best first. Punkt is slow, so it first reads only the middle."""
    yield [match.end() for match in _BLANK_LINE.finditer(text, start, stop)]
    for margin in (3 * (stop - start) // 8, 0):
        first = max(start + margin - _CONTEXT_CHARACTERS, 0)
        spans = _punkt().span_tokenize(text[first : stop - margin])
        yield [first + at for at, _ in spans if first + at >= start + margin]
    for pattern in (_UNSPACED_SENTENCE_END, _LINE_END, _SPACE):
        yield [match.end() for match in pattern.finditer(text, start, stop)]


@cache
def _punkt() -> Any:
    from nltk.tokenize import punkt

    parameters = punkt.PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    return punkt.PunktSentenceTokenizer(parameters)
