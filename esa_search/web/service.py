"""All that the server keeps for one index."""

from contextlib import suppress
from pathlib import Path

from esa_indexer.base.errors import InputError
from esa_indexer.base.jit import INTERPRETED_STEPS, LEAST_STEPS_PER_CALL
from esa_search.esa import ESA
from esa_search.explore.standing import UnrelatedPairs
from esa_search.explore.titles import TitleCompleter
from esa_search.web import limits
from esa_search.web.examples import examples
from esa_search.web.lanes import Lanes

_CALLS_TO_COMPILE = INTERPRETED_STEPS // LEAST_STEPS_PER_CALL + 1


class Service:
    def __init__(self, esa: ESA) -> None:
        self.lanes = Lanes(esa)
        self.titles = TitleCompleter(esa)
        self.unrelated = UnrelatedPairs(esa)
        facts = esa.info()
        self.info = {
            # The folder's name alone: its path is no business of a visitor's.
            "name": "starter" if facts["starter"] else Path(facts["index"] or "index").resolve().name,
            **{name: facts[name] for name in ("concepts", "language", "recipe")},
            "examples": examples(esa, self.titles, self.unrelated.samples),
            "limits": {name.lower(): value for name, value in vars(limits).items() if name.isupper()},
        }

    def warm_up(self) -> None:
        """Compile the kernels and read the common words, which the first requests would wait for."""
        esa, texts = self.lanes.main, self.info["examples"]["texts"]
        esa.concept_words(0)
        esa.concepts_batch(map(" ".join, self.unrelated.samples))
        for _ in range(_CALLS_TO_COMPILE):
            esa.concepts_batch(texts)
            esa.relatedness_pairs(zip(texts, texts, strict=True))
            esa.relatedness_matrix(texts)
            esa.transform(texts)
        self.lanes.bulk.relatedness_matrix(texts)
        with suppress(InputError):  # a tiny index may not give two usable labels
            for _ in range(_CALLS_TO_COMPILE):
                esa.classify(texts, texts[:2])
