"""A batch of texts' candidate concepts, with all that speaks for and against each."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from esa_indexer.base.rows import Array, Rows
from esa_indexer.base.threads import Pool
from esa_search.knowledge.knowledge_base import KnowledgeBase
from esa_search.knowledge.name_table import NameTable
from esa_search.knowledge.name_words import NameWords
from esa_search.scoring.ranking.evidence import CANDIDATE, READING, gather_evidence
from esa_search.scoring.ranking.model import Model
from esa_search.scoring.ranking.odds import weigh_odds
from esa_search.scoring.ranking.phrases import find_phrases
from esa_search.scoring.ranking.signals import CONCEPT_RECORD, SENSE_RECORD
from esa_search.scoring.vectors import Vectors

EVOKED, EVOKED_BY_QUERY, _QUERY_TERMS = 20, 64, 14
"""How many of the concept vector's largest entries are candidates. A short text has few names to fill its list."""
_STEPS_PER_CANDIDATE = 60


class Candidates(NamedTuple):
    ranked: Rows
    """A row per text: places in `candidates`, best first, and their log odds."""
    candidates: Array
    signals: Array
    """A `CONCEPT_RECORD` for each candidate."""
    readings: Array
    sense_signals: Array
    """A `SENSE_RECORD` for each reading."""
    phrases: Rows
    words: Rows

    def concepts(self) -> Rows:
        """`ranked`, with the concepts' own numbers."""
        return self.ranked._replace(ids=self.candidates["concept"].take(self.ranked.ids).astype(np.int64))


class CandidateFinder:
    """Safe to share between threads."""

    def __init__(self, knowledge: KnowledgeBase, names: NameTable) -> None:
        self._names = names
        self._has_twins = bool(self._names.concepts["is_spare"].any())
        self._needs_score = knowledge.title_words is None  # the user has chosen to count the text alone
        self._reader = NameWords(knowledge.analyzer, knowledge.may_be_english)
        self._slots = Pool(partial(np.zeros, knowledge.size, np.int32))

    def find(self, texts: Sequence[str], vectors: Vectors, model: Model) -> Candidates:
        """`vectors` are those of `texts`."""
        names, tops = self._names, vectors.top_k(np.where(vectors.terms.sizes > _QUERY_TERMS, EVOKED, EVOKED_BY_QUERY))
        words = self._reader.read(texts)
        phrases = find_phrases(words, names)
        most_readings = int(phrases.values["sense_count"].sum())
        room = len(tops.ids) + most_readings * (1 + self._has_twins)
        starts, candidates = np.zeros(len(texts) + 1, np.int64), np.zeros(room, CANDIDATE)
        readings, signals = np.zeros(most_readings, READING), np.zeros(room, CONCEPT_RECORD)
        with self._slots.borrow() as slots:
            read = gather_evidence(
                (*vectors.terms, vectors.term_statistics), (*vectors.term_vectors, vectors.tf_shares), tops[:2],
                words[::2], phrases[::2], names[3:], slots, (starts, candidates, signals, readings),
                steps=vectors.steps_for(len(vectors.terms.ids)) + _STEPS_PER_CANDIDATE * room,
            )  # fmt: skip
        count = starts[-1]
        candidates, signals, readings = candidates[:count], signals[:count], readings[:read]
        sense_signals, order = np.zeros(read, SENSE_RECORD), np.empty(count, np.int64)
        weigh_odds(
            words[::2], phrases.values, names.senses, tuple(model), (starts, candidates, signals),
            (readings, sense_signals), order, steps=_STEPS_PER_CANDIDATE * (count + read),
        )  # fmt: skip
        ranked = Rows(starts, order, candidates["log_odds"][order])
        ranked = ranked.where(signals["score"][order] > 0) if self._needs_score else ranked
        return Candidates(ranked, candidates, signals, readings, sense_signals, phrases, words)
