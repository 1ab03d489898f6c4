"""Finds where each term stands in a text."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from whoosh.analysis import IntraWordFilter, SubstitutionFilter

from esa_indexer.analysis.word_analysis import terms_of


class TermSpan(NamedTuple):
    start: int
    end: int
    term: bytes


def term_spans(analyzer: Any, text: str) -> Iterator[TermSpan]:
    if {SubstitutionFilter, IntraWordFilter} <= set(map(type, getattr(analyzer, "items", ()))):
        yield from _find_in_rewritten_tokens(analyzer, text)
        return
    for token in analyzer(text, mode="index", chars=True, positions=True):
        if not token.stopped:
            yield TermSpan(token.startchar, token.endchar, token.text.encode("utf-8", "replace"))


def _find_in_rewritten_tokens(analyzer: Any, text: str) -> Iterator[TermSpan]:
    """Unspaced scripts: Whoosh gives offsets into the rewritten token, so each term is searched for."""
    for token in analyzer.items[0](text, chars=True):
        searched, previous = 0, ""
        for term in terms_of(analyzer, token.text):
            # A character and the pair that it begins start together; the next character starts later.
            found = token.text.find(term, searched + (len(term) < len(previous)))
            if found < 0:
                yield TermSpan(token.startchar, token.endchar, term.encode("utf-8", "replace"))
            else:
                start, searched, previous = token.startchar + found, found, term
                yield TermSpan(start, start + len(term), term.encode("utf-8", "replace"))
