"""Classification without examples: a text gets the label whose words evoke the same concepts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from esa_indexer.errors import InputError
from esa_search.batches import text_chunks
from esa_search.classification.labels import described
from esa_search.results import ConceptList
from esa_search.scoring.interpreter import Interpreter
from esa_search.scoring.stacking import stack


@dataclass
class Classification:
    label: str | None
    score: float
    concepts: ConceptList


def classify(
    interpreter: Interpreter, texts: Iterable[str], labels: Sequence[str] | Mapping[str, str], refine: bool, k: int,
    threads: int,
) -> list[Classification]:  # fmt: skip
    descriptions = described(labels)
    names, size = list(descriptions), interpreter.base.size
    classes = stack([interpreter.vectors(interpreter.weigh(list(descriptions.values())))], size)
    if not (sizes := classes.getnnz(axis=1)).all():
        raise InputError(f"The index knows no word of the label {names[sizes.argmin()]!r}. Describe it.")
    results = []
    for chunk in text_chunks(texts):
        vectors = stack([interpreter.vectors(interpreter.weigh(chunk))], size)
        for vector, scores in zip(vectors, (vectors @ classes.T).toarray(), strict=True):
            parts = vector.multiply(classes[scores.argmax()])
            best = np.argsort(-parts.data)[:k]
            concepts = ConceptList(interpreter.base.catalogue.concepts(parts.indices[best], parts.data[best]))
            results.append(
                Classification(names[scores.argmax()] if concepts else None, float(scores.max()), concepts)
            )
    return results
