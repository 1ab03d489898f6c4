"""Tells the user when texts are plainly in another language than the index."""

from collections.abc import Iterable, Iterator, Sequence

from esa_indexer.analysis.detection import mismatch_notes, other_language
from esa_search.cli.output import advise

_STREAMED_TEXTS = 200


def name_mismatch(subject: str, found: str | None, expected: str | None) -> None:
    advise(mismatch_notes(subject, found, expected))


def check_text_language(text: str, expected: str | None) -> None:
    name_mismatch("the text", other_language([text], expected), expected)


def check_pair_languages(pairs: Sequence[tuple[str, str]], expected: tuple[str | None, str | None]) -> None:
    """Each side by itself, since only one may be foreign."""
    sides = zip(zip(*pairs, strict=True), expected, strict=True)
    first, second = ((other_language(texts, own, word_list=len(pairs) > 1), own) for texts, own in sides)
    noun = "text" if len(pairs) == 1 else "texts"
    if first == second:
        name_mismatch("the texts", *first)
    else:
        name_mismatch(f"the first {noun}", *first)
        name_mismatch(f"the second {noun}", *second)


def checking_language(texts: Iterable[str], expected: str | None) -> Iterator[str]:
    """Passes a stream on without delay, and judges it by its first texts."""
    rest, first = iter(texts), []
    for text in rest:
        first.append(text)
        yield text
        if len(first) == _STREAMED_TEXTS:
            break
    name_mismatch("the texts", other_language(first, expected), expected)
    yield from rest
