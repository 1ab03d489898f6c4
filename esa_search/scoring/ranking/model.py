"""The signals' weights. `python -m benchmarks.fit_ranking` fits them."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from esa_indexer.base.rows import Array
from esa_search.scoring.ranking.signals import CONCEPT_SIGNALS, SENSE_SIGNALS

FILE = Path(__file__).with_name("weights.json")


class Model(NamedTuple):
    senses: Array
    """Shape (1, `SENSE_SIGNALS`)."""
    concepts: Array
    """Shape (2, `CONCEPT_SIGNALS`): for a concept that is only evoked, and for one that is named."""

    def to_json(self) -> str:
        kinds = zip(("senses", "evoked", "named"), (*self.senses, *self.concepts), strict=True)
        weights = {
            kind: {
                name: round(weight, 3)
                for name, weight in zip(
                    SENSE_SIGNALS if kind == "senses" else CONCEPT_SIGNALS, row.tolist(), strict=True
                )
                if round(weight, 3)
            }
            for kind, row in kinds
        }
        return json.dumps(weights, indent=2) + "\n"


@cache
def fitted_model() -> Model:
    weights = json.loads(FILE.read_bytes())
    return Model(
        np.array([[weights["senses"].get(name, 0.0) for name in SENSE_SIGNALS]]),
        np.array([[weights[kind].get(name, 0.0) for name in CONCEPT_SIGNALS] for kind in ("evoked", "named")]),
    )
