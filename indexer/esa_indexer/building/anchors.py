"""Counts the names that links and redirects give each concept, which may lie in any shard."""

from collections.abc import Sequence

import numpy as np

from esa_indexer.analysis.names import encode_names
from esa_indexer.analysis.word_table import WordTable, pick_words
from esa_indexer.base.rows import RowSums
from esa_indexer.building.selection import ChosenConcepts, ShardFile
from esa_indexer.building.shard import Shard

MOST_ANCHORS = 40
"""For one concept. The rest are misspellings and turns of phrase."""
_LEAST_SHARE = 0.1
"""A text that one link has must reach this share of the commonest one's uses."""


def anchor_column(shards: Sequence[ShardFile], chosen: ChosenConcepts, first: int, stop: int) -> list[str]:
    """For the concepts from `first` up to `stop`: their commonest anchor texts, as `encode_names` gives them."""
    names, sums = WordTable(), RowSums(stop - first)
    for shard in (Shard(file.path) for file in shards):
        if len(shard.targets):
            concepts = (chosen.concepts[chosen.resolver.targets(shard)] - first).repeat(shard.anchors.sizes)
            own = np.flatnonzero((concepts >= 0) & (concepts < stop - first))
            sums.add(concepts[own], names.scan(pick_words(shard.packed_anchors, own)), shard.anchors.values[own])
    column, counts = [""] * (stop - first), sums.merged()
    for concept in np.flatnonzero(counts.sizes).tolist():
        _, numbers, uses = counts.between(concept, concept + 1)
        by_name = sorted(zip(names.packed(numbers).decode().split("\0"), uses.tolist(), strict=False))
        commonest = sorted(by_name, key=lambda anchor: -anchor[1])[:MOST_ANCHORS]
        least = commonest[0][1] * _LEAST_SHARE
        column[concept] = encode_names({name: count for name, count in commonest if count > 1 or count >= least})
    return column
