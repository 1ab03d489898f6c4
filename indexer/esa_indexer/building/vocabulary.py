"""Joins the shards' own vocabularies into one, of the terms that the chosen concepts use."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from esa_indexer.analysis.word_table import WordTable, pick_words, spell, split_spelling
from esa_indexer.analysis.written_forms import FormChooser
from esa_indexer.array_file import map_file, parse_arrays, write_arrays
from esa_indexer.building.inversion import Part, count_docs
from esa_indexer.building.selection import Choice, ShardFile
from esa_indexer.building.shard import COUNTED_FIELDS, Shard
from esa_indexer.parallel import map_threads
from esa_indexer.rows import Array, Rows, from_entries, grown
from esa_indexer.schema import ALIASES, LEAD, TEXT, TITLE

_LEAST_ALIASES_TO_MERGE = 1 << 22


class Vocabulary:
    def __init__(
        self,
        shards: Sequence[ShardFile],
        choice: Choice,
        min_df: int,
        scratch: Path,
        threads: int,
        advance: Callable[[int], object],
    ) -> None:
        self._shards, self._choice, self._scratch = shards, choice, scratch
        self.posting_counts = np.zeros(len(shards), np.int64)
        """Per shard, about how many postings it brings."""
        table = WordTable(1 << 16)
        self._forms = FormChooser()
        in_texts = in_names = np.zeros(0, np.int64)
        aliases = _AliasCounts(choice.concepts.max() + 1)
        for number, (shard, used, doc_counts, alias_entries) in enumerate(
            map_threads(self._used_terms, range(len(shards)), threads)
        ):
            ids = table.scan(pick_words(shard.spelling, used))
            self._forms.add(shard.forms, used, ids)
            in_texts, in_names = grown(in_texts, table.size), grown(in_names, table.size)
            in_texts[ids] += doc_counts[TEXT][used]
            in_names[ids] += (doc_counts[TITLE] + doc_counts[ALIASES])[used]
            all_ids = np.full(len(doc_counts[TEXT]), -1, np.int32)
            all_ids[used] = ids
            concepts, terms, counts = alias_entries
            aliases.add(concepts, all_ids[terms], counts)
            write_arrays(scratch / str(number), {"ids": all_ids, **{f: doc_counts[f] for f in COUNTED_FIELDS}})
            self.posting_counts[number] = sum(doc_counts[field].sum() for field in COUNTED_FIELDS)
            advance(1)

        common = np.append(in_texts[: table.size] >= max(min_df, 1), False)
        self.text_term_count = int(common.sum())
        self.rare_term_count = int(np.count_nonzero(in_texts)) - self.text_term_count
        # A name is worth keeping however rare it is.
        self.terms = sorted(
            split_spelling(table.spelling_of(np.flatnonzero(common[:-1] | (in_names[: table.size] > 0))))
        )
        ranks = np.full(table.size + 1, -1, np.int32)  # the last place maps -1 to itself
        self._ids = table.scan(spell(self.terms))
        ranks[self._ids] = np.arange(len(self.terms))
        common_ranks = np.where(common, ranks, -1)
        self._ranks = {TEXT: common_ranks, LEAD: common_ranks, TITLE: ranks, ALIASES: ranks}
        self._aliases = aliases.merged()

    def write_forms(self, path: Path) -> None:
        self._forms.write(path, self.terms, self._ids)

    def shard_part(self, number: int, field: str, first_concept: int) -> Part:
        own = parse_arrays(map_file(self._scratch / str(number)))
        docs = self._choice.concepts[self._choice.of_shard(number)] - first_concept
        return Part(Shard(self._shards[number].path).counts(field), docs, self._ranks[field][own["ids"]], own[field])

    def alias_part(self, first_concept: int, stop_concept: int) -> Part:
        return whole_part(self._aliases.between(first_concept, stop_concept), self._ranks[ALIASES])

    def _used_terms(self, number: int) -> tuple[Shard, Array, dict[str, Array], tuple[Array, Array, Array]]:
        shard, choice = Shard(self._shards[number].path), self._choice
        concepts = dict.fromkeys(COUNTED_FIELDS, choice.concepts[choice.of_shard(number)])
        concepts[ALIASES] = choice.concepts[choice.resolver.targets(shard)]
        doc_counts = {
            field: count_docs(shard.counts(field), rows, len(shard.forms.uses)) for field, rows in concepts.items()
        }
        used = np.flatnonzero(np.any([*doc_counts.values()], axis=0))
        named = np.flatnonzero(concepts[ALIASES] >= 0)
        aliases = shard.counts(ALIASES).take(named)
        return (
            shard,
            used,
            doc_counts,
            (np.repeat(concepts[ALIASES][named], aliases.sizes), aliases.ids, aliases.values),
        )


def whole_part(counts: Rows, ranks: Array) -> Part:
    """The part for counts that have a row for every document of a segment."""
    docs = np.arange(counts.row_count)
    return Part(counts, docs, ranks, count_docs(counts, docs, len(ranks)))


class _AliasCounts:
    """Per concept, the terms of its redirects and incoming links, which may lie in any shard."""

    def __init__(self, concept_count: int) -> None:
        self._concept_count = concept_count
        self._entries: list[tuple[Array, Array, Array]] = []
        self._room = _LEAST_ALIASES_TO_MERGE

    def add(self, concepts: Array, terms: Array, counts: Array) -> None:
        self._entries.append((concepts.astype(np.int32), terms, counts))
        self._room -= len(terms)
        if self._room < 0:
            merged = self.merged()
            self._entries = [(merged.row_numbers().astype(np.int32), merged.ids.astype(np.int32), merged.values)]
            self._room = max(_LEAST_ALIASES_TO_MERGE, len(merged.ids) // 2)

    def merged(self) -> Rows:
        concepts, terms, counts = map(np.concatenate, zip(*self._entries, strict=True))
        return from_entries(concepts, terms, counts, self._concept_count)
