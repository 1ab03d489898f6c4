"""A knowledge base's commoner terms, and the words to show for them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.analysis.surface_forms import read_forms
from esa_indexer.base.rows import Array
from esa_indexer.base.top_k import top_k
from esa_search.knowledge.knowledge_base import KnowledgeBase, OpenOptions
from esa_search.knowledge.location import Location

_WORD = re.compile(r"\w+")
_STORED_CHARACTERS = 40_000_000
"""How much stored text is read for its words."""


class Vocabulary:
    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge, self._index = knowledge, knowledge.index

    def commonest(self, min_df: float = 0, most: int | None = None) -> tuple[list[bytes], Array]:
        """The terms with df >= `min_df`, commonest first, and their dfs."""
        terms = self._knowledge.terms(min_df)
        dfs = self._knowledge.dfs(terms)
        order = top_k(dfs * (dfs >= min_df), most or len(terms) + 1)
        return [terms[number] for number in order.tolist()], dfs[order]

    def surface_forms(self, terms: list[bytes]) -> list[str | None]:
        """Per term, its commonest surface form; None for a stem that no known word gives."""
        knowledge = self._knowledge
        if self._index.notes.is_build:
            return [self._recorded_forms.get(term) or term.decode() for term in terms]
        # An analyzer that is not Whoosh's own may stem too.
        if not any(getattr(knowledge.analyzer_of(name), "has_morph", lambda: True)() for name in knowledge.fields.text):
            prefix_length = max(map(len, knowledge.analyzers.prefixes.values()))
            return [term[prefix_length:].decode("utf-8", "replace") for term in terms]
        words, counter = list(dict.fromkeys(self._candidate_words())), TermCounter(knowledge.analyzer)
        found = counter.count(words)
        first_words: dict[bytes, str] = {}
        for term, row in zip(counter.terms(found.ids), found.row_numbers().tolist(), strict=True):
            first_words.setdefault(term, words[row])
        return [*map(first_words.get, terms)]

    @cached_property
    def _recorded_forms(self) -> dict[bytes, str]:
        arrays = self._index.surface_forms()
        return read_forms(arrays, self._knowledge.analyzer) if arrays else {}

    def _candidate_words(self) -> Iterator[str]:
        """Lower-cased; the best sources first, and within each the commonest."""
        index = self._index
        spelling_fields = [name for field in self._knowledge.fields.text if index.has_terms(name := f"spell_{field}")]
        for field in spelling_fields:
            terms = index.terms(field)
            yield from (
                terms[n].decode("utf-8", "replace") for n in np.argsort(-index.dfs(field, terms), kind="stable")
            )
        counts = Counter(word for text in self._stored_texts() for word in _WORD.findall(text.lower()))
        has_no_words = not counts and not spelling_fields
        counts.update(word for title in self._knowledge.catalogue.titles for word in _WORD.findall(title.lower()))
        yield from (word for word, _ in counts.most_common())
        if has_no_words:
            english = Vocabulary(KnowledgeBase(OpenOptions(Location(None))))
            yield from filter(None, english.surface_forms(english.commonest()[0]))

    def _stored_texts(self) -> Iterator[str]:
        index, room = self._index, _STORED_CHARACTERS
        fields = [name for name in self._knowledge.fields.text if index.schema[name].stored]
        for doc in range(index.doc_count) if fields else ():
            for text in map(index.stored(doc).get, fields):
                if isinstance(text, str):
                    yield text
                    room -= len(text)
            if room < 0:
                return
