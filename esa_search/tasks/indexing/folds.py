"""An index as it would be without some of its examples, with no need to build that."""

from collections.abc import Sequence

import numpy as np

from esa_indexer.analysis import TermCounter
from esa_indexer.base.rows import Array, Rows, from_csr
from esa_search.knowledge.knowledge_base import KnowledgeBase, Occurrences


class WithoutExamples(KnowledgeBase):
    """`texts` are what the build added for these examples, and `subjects` has a row of ones for each."""

    def __init__(self, whole: KnowledgeBase, texts: Sequence[str], subjects: Rows) -> None:
        super().__init__(whole.options, whole.index)
        counter = TermCounter(self.analyzer)
        tfs = counter.count(texts).to_csr(counter.term_count + 1, np.int64)  # the last is for all other terms
        added = (tfs.T @ subjects.to_csr(self.size)).tocsr().sorted_indices()
        self._added, self._added_lengths = from_csr(added), added.sum(axis=0).A1
        self._rows = {term: row for row, term in enumerate(counter.terms(np.arange(counter.term_count)))}

    def lengths(self) -> Array:
        return np.maximum(super().lengths() - self._added_lengths, 0)

    def occurrences(self, terms: Sequence[bytes], with_lead_and_title: bool = False) -> Occurrences:
        text, *others = super().occurrences(terms, with_lead_and_title)
        added = self._added.take(np.array([self._rows.get(term, len(self._rows)) for term in terms], np.int64))
        text = text._replace(values=np.maximum(text.values - added.values_at(text), 0))
        kept = np.any([text.values, *(tfs for tfs in others if tfs is not None)], axis=0)
        return Occurrences(text.where(kept), *(None if tfs is None else tfs[kept] for tfs in others))
