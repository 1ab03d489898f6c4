"""Leads from a text's terms back to its words as they were written."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from whoosh.analysis import IntraWordFilter, SubstitutionFilter

from esa_indexer.analysis.word_analysis import terms_of
from esa_search.scoring.vector_cache import Texts


class Word(NamedTuple):
    start: int
    end: int
    term: bytes


def find_words(analyzer: Any, text: str) -> Iterator[Word]:
    """Where each term stands in `text`."""
    if {SubstitutionFilter, IntraWordFilter} <= set(map(type, getattr(analyzer, "items", ()))):
        yield from _find_in_rewritten_tokens(analyzer, text)
        return
    for token in analyzer(text, mode="index", chars=True, positions=True):
        if not token.stopped:
            yield Word(token.startchar, token.endchar, token.text.encode("utf-8", "replace"))


def _find_in_rewritten_tokens(analyzer: Any, text: str) -> Iterator[Word]:
    """Unspaced scripts: Whoosh gives offsets into the rewritten token, so each term is searched for."""
    for token in analyzer.items[0](text, chars=True):
        searched, previous = 0, ""
        for term in terms_of(analyzer, token.text):
            # A character and the pair that it begins start together; the next character starts later.
            found = token.text.find(term, searched + (len(term) < len(previous)))
            if found < 0:
                yield Word(token.startchar, token.endchar, term.encode("utf-8", "replace"))
            else:
                start, searched, previous = token.startchar + found, found, term
                yield Word(start, start + len(term), term.encode("utf-8", "replace"))


class TextWords:
    """The words of one weighed text."""

    def __init__(self, analyzer: Any, text: str, texts: Texts) -> None:
        terms = texts.terms
        spelled = texts.counter.terms(terms.ids)
        known = {term for term, weight in zip(spelled, terms.values.tolist(), strict=True) if weight}
        text = " ".join(dict.fromkeys(text.split()))  # the analyzer is slow, and a long text repeats itself
        first_words: dict[bytes, str] = {}
        has_known_term: dict[str, bool] = {}
        for start, end, term in find_words(analyzer, text):
            word = first_words.setdefault(term, text[start:end])
            has_known_term[word] = has_known_term.get(word, False) or term in known
        self.terms, self.known_terms = spelled, known
        self.of_terms = [first_words.get(term) or term.decode() for term in spelled]
        """For each of the text's terms, the first word that gave it."""
        self.unknown = [word for word, is_known in has_known_term.items() if not is_known]
