"""The concepts of texts, best first."""

from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np

from esa_indexer.base.checks import check_count, is_no_list
from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array, Rows, runs, side_by_side, stack, starts_of
from esa_indexer.base.threads import checkpoint, map_threads
from esa_indexer.index.notes import Notes
from esa_search.knowledge.hierarchy import Hierarchy
from esa_search.knowledge.name_table import NameTable, name_table
from esa_search.results.concepts import Concept
from esa_search.scoring.batches import CHUNK_CHARACTERS
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.ranking.candidates import EVOKED, CandidateFinder, Candidates
from esa_search.scoring.ranking.model import FILE, VOCABULARY_FILE, Model, fitted_model
from esa_search.scoring.ranking.parts import PART_CHARACTERS, joined, part_bounds, weights_of

KEPT_OF_PART = 100
ROLLED_UP = 100
"""How many of a text's concepts count for their ancestors."""


class Cut(NamedTuple):
    """Which of a text's concepts are wanted."""

    k: int
    min_weight: float
    excluded: Array
    level: int | None = None

    def apply(self, ranked: Rows) -> Rows:
        if len(self.excluded):
            ranked = ranked.where(~np.isin(ranked.ids, self.excluded))
        return ranked.where(ranked.values >= self.min_weight) if self.min_weight else ranked


class ConceptRanker:
    """Safe to share between threads."""

    def __init__(
        self, interpreter: Interpreter, threads: int, model: Model | None = None, names: NameTable | None = None
    ) -> None:
        self.interpreter, self._threads = interpreter, threads
        self.model = model or model_for(interpreter.knowledge.index.notes)
        self._finder = CandidateFinder(interpreter.knowledge, names) if names else None
        self._hierarchy: Hierarchy | None = None

    def load_names(self) -> None:
        """On first need, so that comparing texts never waits for them. A lock here could outlive a fork."""
        if self._finder is None:
            self._finder = CandidateFinder(self.interpreter.knowledge, name_table(self.interpreter.knowledge))

    def cut(self, k: int, min_weight: float, exclude: Iterable[Concept | str | int], level: int | None = None) -> Cut:
        """From the user's arguments. Excluding what the index lacks does nothing."""
        if isinstance(min_weight, bool) or not (isinstance(min_weight, Real) and 0 <= min_weight <= 1):
            raise InputError(f"min_weight must be a number from 0 to 1, not {min_weight!r}.")
        if isinstance(exclude, Concept) or is_no_list(exclude):
            raise InputError(f"exclude must be a list of titles, keys or concepts, not {exclude!r:.60}.")
        excluded: list[int] = []
        for one in exclude:
            if not isinstance(one, str | Concept | Integral):
                raise InputError(f"exclude takes titles, keys, ids and concepts, not {one!r:.60}.")
            own = self.interpreter.catalogue.find_all(one) if isinstance(one, str) else [getattr(one, "id", one)]
            excluded += (id for id in own if 0 <= id < self.interpreter.size)
        if level is not None and self._hierarchy is None:
            self._hierarchy = Hierarchy(self.interpreter.knowledge)
        level = None if level is None else check_count(level, "level")
        return Cut(check_count(k), float(min_weight), np.array(excluded, np.int64), level)

    def top(self, texts: Sequence[str], cut: Cut) -> Rows:
        """A row per text of concepts and their weights."""
        if cut.level and self._hierarchy:
            ranked = self.top(texts, cut._replace(k=ROLLED_UP, level=None))
            return cut.apply(self._hierarchy.rolled_up(ranked, cut.level)).heads(cut.k)
        depth = cut.k + len(cut.excluded)
        if self.interpreter.recipe.ranking == "vector":
            ranked = self.interpreter.vectors(texts).top_k(depth)
        else:
            ranked = self._log_odds(texts)
            ranked = ranked.heads(depth) if depth <= EVOKED else ranked
            ranked = ranked._replace(values=weights_of(ranked.values))
            if depth > EVOKED and ranked.sizes.min() < depth:
                ranked = _with_rest(ranked, self.interpreter.vectors(texts).top_k(depth))
        return cut.apply(ranked).heads(cut.k)

    def candidates(self, texts: Sequence[str]) -> Candidates:
        """Of texts that are no longer than a part."""
        return self._of_blanked(self.interpreter.blanked(texts))

    def by_part(self, text: str) -> Iterator[tuple[list[tuple[int, int]], Candidates]]:
        """Runs of a text's parts: where each starts and ends, and their candidates."""
        self.load_names()
        (text,) = self.interpreter.blanked([text])  # or a cut could fall within a phrase
        bounds = [*part_bounds(text)]

        def find(run: tuple[int, int]) -> tuple[list[tuple[int, int]], Candidates]:
            own = bounds[slice(*run)]
            return own, self._of_blanked([text[start:end] for start, end in own])

        for found in map_threads(find, runs(np.diff(bounds).ravel() + 1, CHUNK_CHARACTERS), self._threads):
            checkpoint.get()()
            yield found

    def _of_blanked(self, texts: Sequence[str]) -> Candidates:
        self.load_names()
        assert self._finder
        return self._finder.find(texts, self.interpreter.vectors_of_blanked(texts), self.model)

    def _log_odds(self, texts: Sequence[str]) -> Rows:
        long = {at: text for at, text in enumerate(texts) if len(text) > PART_CHARACTERS}
        rows = self.candidates(
            ["" if at in long else text for at, text in enumerate(texts)] if long else texts
        ).concepts()
        if not long:
            return rows
        ids, log_odds = zip(*(joined(self._parts(text), self.model.parts) for text in long.values()), strict=True)
        sizes = np.zeros(len(texts), np.int64)
        sizes[[*long]] = [*map(len, ids)]
        return side_by_side([rows, Rows(starts_of(sizes), np.concatenate(ids), np.concatenate(log_odds))])

    def _parts(self, text: str) -> Rows:
        parts = stack((found.concepts().heads(KEPT_OF_PART) for _, found in self.by_part(text)), dtype=np.float64)
        return parts._replace(ids=parts.ids.astype(np.int64))


def model_for(notes: Notes) -> Model:
    return Model.of(notes.ranking) if notes.ranking else fitted_model(VOCABULARY_FILE if notes.is_vocabulary else FILE)


def _with_rest(ranked: Rows, tops: Rows) -> Rows:
    """The vector's other concepts follow the candidates, in its order and with weights below theirs."""
    are_new = ~np.isin(tops.keys(), ranked.keys())
    lowest = np.append(ranked.values, 0)[ranked.starts[1:] - 1]
    rest = tops.over(np.append(tops.values, 0)[tops.starts[:-1]]).times(lowest)
    return side_by_side([ranked, rest.where(are_new)])
