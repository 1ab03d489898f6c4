"""The words of a text, and of a WordNet sense together with its surroundings."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from esa_indexer.analysis import make_analyzer
from esa_indexer.analysis.bulk import bulk_analyzer
from esa_indexer.analysis.tokenizer import NAME_MARK
from word_usage import names_a_thing
from wordnet_senses import Synset, neighbours

ANALYZER = bulk_analyzer(make_analyzer("en"))
USAGE_WEIGHT = 2
SECOND_STEP_WEIGHT = 1.5
USAGE_PREFERENCE = 3
MIN_IMPORTANCE = 95


def count_words(text: str) -> dict[str, int]:
    """Unstemmed; in lower case, but for stop words that are names. Sorted, so that no sentence is left."""
    assert ANALYZER is not None
    words = (word.removeprefix(NAME_MARK) for word in ANALYZER.analyse([text.replace("_", " ")])[0])
    return dict(sorted(Counter(word.upper() if word in ANALYZER.stop_words else word for word in words).items()))


def own_words(synset: Synset) -> dict[str, float]:
    """The gloss, and each lemma the more, the more often WordNet's tagged texts use it in this sense."""
    texts = [(" ".join([synset.definition(), *synset.examples()]), 1.0)]
    texts += [(lemma.name(), 1 + USAGE_WEIGHT * math.log2(1 + lemma.count())) for lemma in synset.lemmas()]
    weights: dict[str, float] = {}
    for text, weight in texts:
        for word, count in count_words(text).items():
            weights[word] = weights.get(word, 0) + weight * count
    return weights


def matrix(rows: Sequence[Mapping[Any, float]], columns: Sequence[Any]) -> sparse.csr_array:
    places = {key: place for place, key in enumerate(columns)}
    values = [value for row in rows for value in row.values()]
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array(
        (values, [places[key] for row in rows for key in row], starts), shape=(len(rows), len(columns))
    )


def sense_words(synsets: Sequence[Synset]) -> dict[Synset, dict[str, int]]:
    """For the senses that are much used, well described, or everyday things. The rest count in their neighbours."""
    entries = [own_words(synset) for synset in synsets]
    vocabulary = sorted({word for entry in entries for word in entry})
    own = matrix(entries, vocabulary)
    pointers = matrix([dict.fromkeys(neighbours(synset), 1.0) for synset in synsets], synsets)
    near = pointers + sparse.eye_array(len(synsets), format="csr")

    usage = np.array([sum(lemma.count() for lemma in synset.lemmas()) for synset in synsets])
    importance = (near @ own.sum(axis=1)) * (1 + USAGE_PREFERENCE * np.log1p(usage))
    kept = np.flatnonzero((importance >= MIN_IMPORTANCE) | [*map(names_a_thing, synsets)])

    # A neighbour shares one weight out among its own neighbours, so a hub such as "person" passes on little.
    far = pointers[kept] @ sparse.diags_array(1 / np.maximum(pointers.sum(axis=1), 1)) @ pointers
    far -= far * near[kept]
    counts = (near[kept] + SECOND_STEP_WEIGHT * far) @ own
    counts.data = np.floor(counts.data + 0.5 + 1e-9)  # halves round up, whatever the order of the sums
    counts.eliminate_zeros()
    counts.sort_indices()
    rows = counts.tolil()
    return {
        synsets[place]: {vocabulary[word]: int(count) for word, count in zip(words, values, strict=True)}
        for place, words, values in zip(kept.tolist(), rows.rows, rows.data, strict=True)
    }
