"""A knowledge base's commoner terms, and the words to show for them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.analysis.surface_forms import read_forms, surface_forms
from esa_indexer.analysis.word_analysis import terms_of
from esa_indexer.analysis.word_table import pack_words, unpack_words
from esa_indexer.base.rows import Array
from esa_indexer.base.top_k import top_k
from esa_indexer.index.disk_cache import cached
from esa_indexer.index.reader import FORMS
from esa_search.knowledge.knowledge_base import KnowledgeBase, OpenOptions
from esa_search.knowledge.location import Location
from esa_search.knowledge.starter import starter_folder

_WORD = re.compile(r"\w+")
_STORED_CHARACTERS = 40_000_000
"""How much stored text is read for its words."""
_PROBE = (
    "The universities' generously organized relational skies, dying happily, hopping and agreed on "
    "electricity, adjustments, formalities, analogies, news, cafés and Wi-Fi in 2020"
)
"""Analyzers that give the same terms for this are taken to stem alike."""


class Vocabulary:
    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge, self._index = knowledge, knowledge.index

    def commonest(self, min_df: float = 0, most: int | None = None) -> tuple[list[bytes], Array]:
        """The terms with df >= `min_df`, commonest first, and their dfs."""
        terms = self._knowledge.terms(min_df)
        dfs = self._knowledge.dfs(terms)
        order = top_k(dfs * (dfs >= min_df), most or len(terms) + 1)
        return [terms[number] for number in order.tolist()], dfs[order]

    def surface_forms(self, terms: list[bytes]) -> Sequence[str | None]:
        """Per term, its commonest surface form; None for a stem that no known word gives."""
        knowledge = self._knowledge
        if self._index.notes.is_build:
            return surface_forms(self._recorded_forms, terms, knowledge.analyzer)
        if not any(has_stemmer(knowledge.analyzer_of(name)) for name in knowledge.fields.text):
            prefix_length = max(map(len, knowledge.analyzers.prefixes.values()))
            return [term[prefix_length:].decode("utf-8", "replace") for term in terms]
        return [*map(first_words(knowledge.analyzer, self._candidate_words()).get, terms)]

    @cached_property
    def _recorded_forms(self) -> dict[bytes, bytes]:
        arrays = self._index.attachment(FORMS)
        return read_forms(arrays) if arrays else {}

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
            yield from _english_words()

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


def has_stemmer(analyzer: Any) -> bool:
    """An analyzer that is not Whoosh's own may stem too."""
    return bool(getattr(analyzer, "has_morph", lambda: True)())


def english_forms(analyzer: Any) -> dict[bytes, str]:
    """For the terms that an analyzer makes of the starter's words, the commonest word that gives each."""

    def compute() -> dict[str, Array]:
        forms = first_words(analyzer, _english_words())
        packed = pack_words([*forms]), pack_words([word.encode() for word in forms.values()])
        return {name: np.frombuffer(data, np.uint8) for name, data in zip(("terms", "words"), packed, strict=True)}

    folder = starter_folder()
    arrays = cached(folder, (folder.name, terms_of(analyzer, _PROBE)), compute)
    return dict(
        zip(unpack_words(arrays["terms"].tobytes()), arrays["words"].tobytes().decode().split("\0"), strict=False)
    )


def _english_words() -> Iterator[str]:
    english = Vocabulary(KnowledgeBase(OpenOptions(Location(None))))
    return filter(None, english.surface_forms(english.commonest()[0]))


def first_words(analyzer: Any, candidates: Iterable[str]) -> dict[bytes, str]:
    """Per term, the first of these words that gives it."""
    words, counter = list(dict.fromkeys(candidates)), TermCounter(analyzer)
    found = counter.count(words)
    first: dict[bytes, str] = {}
    for term, row in zip(counter.terms(found.ids), found.row_numbers().tolist(), strict=True):
        first.setdefault(term, words[row])
    return first
