"""Joins the shards' own vocabularies into one, of the terms that the chosen concepts use."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from esa_indexer.analysis.surface_forms import SurfaceFormChooser
from esa_indexer.analysis.word_table import WordTable, pack_words, pick_words, unpack_words
from esa_indexer.base.array_file import map_arrays, write_arrays
from esa_indexer.base.rows import Array, Rows, RowSums, grown
from esa_indexer.base.threads import map_ahead, map_threads
from esa_indexer.building.inversion import SegmentPart, invert_rows, used_terms
from esa_indexer.building.selection import ChosenConcepts, ShardFile
from esa_indexer.building.shard import COUNTED_FIELDS, Shard
from esa_indexer.index.columns import ALIASES, TITLE
from esa_indexer.index.postings import FieldPostings
from esa_indexer.index.schema import LEAD, TEXT


class _ShardTerms(NamedTuple):
    """The terms of one shard that the chosen concepts use, by the shard's own numbers."""

    shard: Shard
    by_field: dict[str, tuple[Array, Array]]
    """As `used_terms` gives them."""
    used: Array
    """In any field."""
    packed_terms: bytes
    alias_concepts: Array
    aliases: Rows


class MergedVocabulary:
    def __init__(
        self,
        shards: Sequence[ShardFile],
        chosen: ChosenConcepts,
        min_df: int,
        scratch: Path,
        threads: int,
        advance: Callable[[int], object],
    ) -> None:
        self._shards, self._chosen, self._scratch = shards, chosen, scratch
        self.posting_counts = np.zeros(len(shards), np.int64)
        """Per shard, about how many postings it brings."""
        table = WordTable(1 << 16)
        self._forms = SurfaceFormChooser()
        text_dfs = name_dfs = np.zeros(0, np.uint32)
        aliases = RowSums(chosen.concepts.max() + 1)

        # A name is worth keeping however rare it is. Where no term is dropped, none depends on the other concepts.
        kept_whole = (TITLE, ALIASES) if min_df > 1 else (TITLE, ALIASES, LEAD)

        def number_terms(own: _ShardTerms) -> tuple[_ShardTerms, Array]:
            return own, table.scan(own.packed_terms)

        found = map_threads(self._find_terms, range(len(shards)), threads)
        with ThreadPoolExecutor(1) as numbering:  # the table takes one shard at a time, but need not hold up the rest
            for number, (own, used_ids) in enumerate(map_ahead(numbering, number_terms, found, ahead=3)):
                self._forms.add(own.shard.forms, own.used, used_ids)
                ids = np.empty(len(own.shard.forms.uses), np.int32)
                ids[own.used] = used_ids
                text_dfs, name_dfs = (grown(array, used_ids.max(initial=0) + 1) for array in (text_dfs, name_dfs))
                for field in TEXT, *kept_whole:
                    terms, dfs = own.by_field[field]
                    np.add.at(text_dfs if field == TEXT else name_dfs, ids[terms], dfs)
                aliases.add(own.alias_concepts, ids[own.aliases.ids], own.aliases.values)
                parts = {field: own.by_field[field] for field in COUNTED_FIELDS}
                columns = {
                    field: np.array([terms, counts, ids[terms]], np.int32) for field, (terms, counts) in parts.items()
                }
                write_arrays(scratch / str(number), columns)
                self.posting_counts[number] = sum(counts.sum() for _, counts in parts.values())
                advance(1)

        common = text_dfs[: table.size] >= max(min_df, 1)
        self.text_term_count = int(common.sum())
        self.rare_term_count = int(np.count_nonzero(text_dfs)) - self.text_term_count
        self.terms = sorted(unpack_words(table.packed(np.flatnonzero(common | (name_dfs[: table.size] > 0)))))
        ranks = np.full(table.size, -1, np.int32)
        self._ids = table.scan(pack_words(self.terms))
        ranks[self._ids] = np.arange(len(self.terms))
        common_ranks = np.where(common, ranks, -1)
        self._ranks = {TEXT: common_ranks, LEAD: common_ranks} | dict.fromkeys(kept_whole, ranks)
        self._aliases = aliases.merged()

    def surface_forms(self) -> dict[str, Array]:
        return self._forms.arrays(self.terms, self._ids)

    def shard_part(self, number: int, field: str, first_concept: int) -> SegmentPart:
        terms, dfs, ids = map_arrays(self._scratch / str(number))[field]
        docs = self._chosen.concepts[self._chosen.of_shard(number)] - first_concept
        return SegmentPart(Shard(self._shards[number].path).counts(field), docs, terms, dfs, self._ranks[field][ids])

    def alias_postings(self, first_concept: int, stop_concept: int) -> FieldPostings:
        return invert_rows(self._aliases.between(first_concept, stop_concept), self.terms, self._ranks[ALIASES])

    def _find_terms(self, number: int) -> _ShardTerms:
        shard, chosen = Shard(self._shards[number].path), self._chosen
        concepts = dict.fromkeys(COUNTED_FIELDS, chosen.concepts[chosen.of_shard(number)])
        concepts[ALIASES] = np.append(chosen.concepts[chosen.resolver.targets(shard)], concepts[TEXT][shard.aliased])
        is_used = np.zeros(len(shard.forms.uses), bool)
        by_field = {field: used_terms(shard.counts(field), rows, len(is_used)) for field, rows in concepts.items()}
        for terms, _ in by_field.values():
            is_used[terms] = True
        used, named = np.flatnonzero(is_used), np.flatnonzero(concepts[ALIASES] >= 0)
        aliases = shard.counts(ALIASES).take(named)
        alias_concepts = np.repeat(concepts[ALIASES][named], aliases.sizes)
        return _ShardTerms(shard, by_field, used, pick_words(shard.packed_terms, used), alias_concepts, aliases)
