"""The signals' weights. `python -m benchmarks.fit_ranking` fits those that ship, and an index may have its own."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from esa_indexer.base.rows import Array
from esa_search.scoring.ranking.parts import PartWeights
from esa_search.scoring.ranking.signals import CONCEPT_SIGNALS, SENSE_SIGNALS

FILE = Path(__file__).with_name("weights.json")
VOCABULARY_FILE = FILE.with_name("vocabulary-weights.json")
Weights = dict[str, dict[str, float]]
_KINDS = {"senses": SENSE_SIGNALS, "evoked": CONCEPT_SIGNALS, "named": CONCEPT_SIGNALS}


class Model(NamedTuple):
    senses: Array
    """Shape (1, `SENSE_SIGNALS`)."""
    concepts: Array
    """Shape (2, `CONCEPT_SIGNALS`): for a concept that is only evoked, and for one that is named."""
    parts: PartWeights = PartWeights()

    @classmethod
    def of(cls, weights: Weights) -> "Model":
        """By name, so that stored weights outlive a change of the signals."""
        senses, *concepts = ([weights[kind].get(name, 0.0) for name in names] for kind, names in _KINDS.items())
        return cls(np.array([senses]), np.array(concepts), PartWeights(**weights.get("parts", {})))

    def by_name(self) -> Weights:
        rows = (row.round(3).tolist() for row in (*self.senses, *self.concepts))
        return {
            kind: {name: weight for name, weight in zip(names, row, strict=True) if weight}
            for (kind, names), row in zip(_KINDS.items(), rows, strict=True)
        } | {"parts": self.parts._asdict()}


@cache
def fitted_model(file: Path) -> Model:
    return Model.of(json.loads(file.read_bytes()))
