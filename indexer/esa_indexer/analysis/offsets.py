"""Finds where each term stands in a text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from esa_indexer.analysis.bulk import BulkAnalyzer, bulk_analyzer
from esa_indexer.analysis.tokenizer import NAME_MARK

_PART = re.compile(r"(?:[-\u00ad\u2010\u2011] ?[\r\n]\s*|\S)+")


class TermSpan(NamedTuple):
    start: int
    end: int
    term: bytes


def term_spans(analyzer: Any, text: str) -> Iterator[TermSpan]:
    if bulk := bulk_analyzer(analyzer):
        matches = [*bulk.tokens.finditer(text)]
        within = _spans_by_token(bulk, (match[0] for match in matches))
        for match in matches:
            yield from (
                TermSpan(match.start() + start, match.start() + end, term) for start, end, term in within[match[0]]
            )
        return
    for token in analyzer(text, mode="index", chars=True, positions=True):
        if not token.stopped:
            yield TermSpan(token.startchar, token.endchar, token.text.encode("utf-8", "replace"))


def written_terms(analyzer: Any, text: str) -> Iterator[tuple[str, bytes]]:
    """Each word as it is written, with a term that it gives. Repeats may be left out, which a long text is full of."""
    if bulk := bulk_analyzer(analyzer):
        within = _spans_by_token(bulk, bulk.tokens.findall(text))
        return ((token[start:end], term) for token, spans in within.items() for start, end, term in spans)
    text = " ".join(dict.fromkeys(text.split()))
    return ((text[start:end], term) for start, end, term in term_spans(analyzer, text))


def _spans_by_token(bulk: BulkAnalyzer, tokens: Iterable[str]) -> dict[str, list[TermSpan]]:
    """Words in capitals come as one token, whose parts are then analysed one by one."""
    spans: dict[str, list[TermSpan]] = {token: [] for token in tokens}
    parts = [(token, part) for token in spans for part in _PART.finditer(token)]
    # A space at the start marks a name, and a space at the end keeps an acronym from being one.
    texts = [token if part[0] == token.strip() or token[0] in "<&" else f"{part[0]} " for token, part in parts]
    words, terms, owners = bulk.analyse_tokens(texts)
    owner_list, searched, previous = owners.tolist(), 0, ""
    for position, (word, term, owner) in enumerate(zip(words, terms, owner_list, strict=True)):
        (token, part), word = parts[owner], word.removeprefix(NAME_MARK)
        is_first = position == 0 or owner_list[position - 1] != owner
        is_alone = is_first and owner_list[position + 1 : position + 2] != [owner]
        searched, previous = (0, "") if is_first else (searched, previous)
        # In unspaced scripts a character and the pair that it begins start together; the next character starts later.
        found = (
            -1
            if is_alone
            else _lowered(part[0]).find(word, searched + (len(word) < len(previous) and not word.isascii()))
        )
        start, end = (found, found + len(word)) if found >= 0 else (0, len(part[0]))
        searched, previous = (found, word) if found >= 0 else (searched, previous)
        if term:
            spans[token].append(TermSpan(part.start() + start, part.start() + end, term.encode("utf-8", "replace")))
    return spans


@lru_cache(1)
def _lowered(text: str) -> str:
    """Of the same length."""
    return text.replace("İ", "i").lower()
