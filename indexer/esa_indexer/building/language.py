"""Settles the language of a new index."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from esa_indexer.analysis.detection import detect_language, document_notes
from esa_indexer.analysis.languages import language_code
from esa_indexer.base.errors import InputError
from esa_indexer.sources.sampling import sample_sources
from esa_indexer.sources.source import Source

LanguageOrigin = Literal["named", "source", "detected", "default"]
_LEAST_BYTES = 80
"""Twice what a notice needs, since a wrong stemmer stays with the index."""


class LanguageChoice(NamedTuple):
    code: str
    origin: LanguageOrigin
    advice: Sequence[str] = ()


def choose_language(named: str | None, sources: list[Source]) -> tuple[LanguageChoice, list[Source]]:
    """The user's word wins, then a source's own, then the text's. Read the returned sources in place of `sources`."""
    if named:
        check_dictionaries(sources, named)
        return LanguageChoice(named, "named"), sources
    own = {language_code(source.language) for source in sources if source.language and not source.is_dictionary}
    if len(own) > 1:
        raise InputError(f"The sources are in several languages ({', '.join(sorted(own))}). Choose with `language`.")
    code = min(own, default="en")
    check_dictionaries(sources, code)
    sources, texts = sample_sources(sources, lambda source: not source.language)
    if any(source.language for source in sources):
        return LanguageChoice(code, "source", document_notes(texts, code)), sources
    found = detect_language(texts, least_bytes=_LEAST_BYTES)
    return LanguageChoice(found or code, "detected" if found else "default"), sources


def check_dictionaries(sources: Sequence[Source], language: str) -> None:
    if language != "en" and any(source.is_dictionary for source in sources):
        raise InputError(f"wordnet is English, and this index is in {language!r}. Leave it out.")
