"""The step that workers run: one batch of documents into one shard of counts."""

import json
import pickle
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import Stemmer
from xxhash import xxh3_64_intdigest

from esa_indexer.analysis import TermCounter
from esa_indexer.analysis.names import encode_names, own_names, tidy_names
from esa_indexer.analysis.stem_check import sample_of
from esa_indexer.analysis.surface_forms import SurfaceForms
from esa_indexer.base.array_file import map_arrays, pack_strings, unpack_strings
from esa_indexer.base.rows import Array, Rows, starts_of
from esa_indexer.building.page_kinds import non_article_kind
from esa_indexer.index.columns import ALIASES, EXAMPLES, NAMES, TITLE, document_columns, pack_columns, unpack_column
from esa_indexer.index.document import Document
from esa_indexer.index.schema import LEAD, LEAD_CHARACTERS, OUTGOING, TEXT
from esa_indexer.sources.skipped import SkippedFile
from esa_indexer.sources.source import Batch, Redirect

COUNTED_FIELDS = (TEXT, TITLE, LEAD)
REDIRECTS = "redirect_titles"
STUB_WORDS = 100
REDIRECT_USES = 2
"""A redirect counts as this many links with its title."""
_COUNTER_BYTES = 400 << 20
_encode_links = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Analysis(NamedTuple):
    language: str
    analyzer: bytes
    """Pickled, so that it can key a worker's counter."""

    @classmethod
    def of(cls, language: str, analyzer: Any) -> "Analysis":
        return cls(language, pickle.dumps(analyzer))


@dataclass(frozen=True)
class ShardTask:
    batch: Batch
    analysis: Analysis
    articles_only: bool


class Shard:
    """A batch's *candidates* (the documents that may become concepts), and the links of all its pages.

    Titles are known by 64-bit keys, so that the link graph of a whole wiki needs no strings.
    """

    def __init__(self, path: Path) -> None:
        self._arrays = arrays = map_arrays(path)
        self.title_keys, self.word_counts = arrays["keys"], arrays["word_counts"]
        self.outgoing = arrays["outgoing"]
        """How many titles each candidate links to; -1 where the source has no links."""
        self.packed_terms = arrays["packed_terms"]
        self.forms = SurfaceForms(arrays["words"], arrays["commonest_words"], arrays["uses"])
        self.redirects = arrays["redirects"]
        """Rows of (from, to)."""
        self.targets = arrays["targets"]
        self.links = Rows(arrays["link_starts"], arrays["link_targets"], arrays["link_targets"])
        """Positions in `targets`: a row for each candidate, and then for each other page."""
        self.packed_anchors = arrays["packed_anchors"]
        self.anchors = Rows(arrays["anchor_starts"], arrays["anchor_uses"], arrays["anchor_uses"])
        """A row for each target: the uses of its anchor texts, which `packed_anchors` has in this order."""
        self.aliased = arrays["aliased"]
        """The candidates that bring other names of their own."""

    @property
    def stats(self) -> dict[str, Any]:
        return json.loads(self._arrays["stats"].tobytes())

    def counts(self, field: str) -> Rows:
        """Positions in `packed_terms`: a row for each candidate or, for aliases, each target and then `aliased`."""
        rows = Rows(self._arrays["starts"], self._arrays["terms"], self._arrays["counts"])
        if field == ALIASES:
            return rows.between(len(COUNTED_FIELDS) * len(self.title_keys), rows.row_count)
        first = COUNTED_FIELDS.index(field) * len(self.title_keys)
        return rows.between(first, first + len(self.title_keys))

    def column(self, name: str, candidates: Array) -> list[Any]:
        return unpack_column(self._arrays, name, candidates).tolist()

    def strings(self, name: str, rows: Array | None = None) -> list[str]:
        """`OUTGOING` by candidate, or `REDIRECTS` as titles and targets in turn. Only under `select="all"`."""
        return unpack_strings(self._arrays, name, rows)


def count_shard(task: ShardTask) -> dict[str, Array]:
    """The arrays of a `Shard`."""
    language = task.analysis.language
    candidates: list[Document] = []
    other_pages: list[Document] = []
    redirects: list[Redirect] = []
    dropped: Counter[str] = Counter()
    skipped_files: list[tuple[str, str, str]] = []
    for record in task.batch.parse():
        if isinstance(record, Redirect):
            redirects.append(record)
        elif not isinstance(record, Document):
            dropped[record.reason] += 1
            if isinstance(record, SkippedFile):
                skipped_files.append(astuple(record))
        elif task.articles_only and (kind := non_article_kind(record, language)):
            dropped[kind] += 1
            other_pages.append(record)
        else:
            candidates.append(record)
    if redirects:
        dropped["redirect"] += len(redirects)

    pages = candidates + other_pages
    names_by_target, link_rows = _gather_links(pages, redirects)
    titles = [document.title for document in candidates]
    texts = [document.text for document in candidates]
    aliased = [number for number, document in enumerate(candidates) if document.aliases]
    aliases = ["\n".join(candidates[number].aliases) for number in aliased]
    leads = [*map(_lead, candidates)]
    for number, names in zip(aliased, aliases, strict=True):
        leads[number] += f"\n{names}"  # where an article gives its other names
    anchor_texts = map("\n".join, names_by_target.values())
    counter = _counter(task.analysis.analyzer)
    rows, packed_terms, forms = counter.count_shard([*texts, *titles, *leads, *anchor_texts, *aliases])
    if counter.bytes_used > _COUNTER_BYTES:
        forget_words()

    text_rows = rows.between(0, len(candidates))
    word_counts = text_rows.sums(text_rows.values)
    are_stubs = (word_counts < STUB_WORDS * task.articles_only).tolist()
    name_column = [_names(one, language, is_stub) for one, is_stub in zip(candidates, are_stubs, strict=True)]
    stats = {
        "dropped": dropped,
        "skipped_files": skipped_files,
        "malformed": sum(page.malformed for page in pages),
        "stemmer_release": Stemmer.version(),
        "sample": sample_of(texts),
    }
    return {
        "stats": np.frombuffer(json.dumps(stats).encode(), np.uint8),
        "keys": title_keys(titles),
        "word_counts": word_counts,
        "outgoing": np.array(
            [-1 if page.links is None else len(row) for page, row in zip(candidates, link_rows, strict=False)], np.int32
        ),
        "starts": rows.starts,
        "terms": rows.ids,
        "counts": rows.values,
        "packed_terms": np.frombuffer(packed_terms, np.uint8),
        "words": forms.words,
        "commonest_words": forms.commonest,
        "uses": forms.uses,
        "redirects": title_keys(title for one in redirects for title in (one.title, one.target)).reshape(-1, 2),
        "targets": title_keys(names_by_target),
        "link_starts": starts_of([*map(len, link_rows)]),
        "link_targets": np.array([target for row in link_rows for target in row], np.uint32),
        "aliased": np.array(aliased, np.int64),
        **_anchor_arrays(names_by_target, redirects),
        **pack_columns(
            document_columns(candidates) | {NAMES: name_column, EXAMPLES: [one.examples for one in candidates]}
        ),
        **({} if task.articles_only else _links_as_given(candidates, redirects)),
    }


def _names(document: Document, language: str, is_stub: bool) -> str:
    """Most of a wiki's pages are stubs that will be dropped, so their text is not searched for names."""
    is_prose = document.lead is None and not is_stub
    found = own_names(document.title, document.text, language) if is_prose else {}
    return encode_names({**document.names, **found} if document.names else found)


def _anchor_arrays(names_by_target: dict[str, list[str]], redirects: Sequence[Redirect]) -> dict[str, Array]:
    uses = {target: Counter(tidy_names(names)) for target, names in names_by_target.items()}
    for redirect in redirects:
        uses[redirect.target].update([*tidy_names([redirect.title])] * (REDIRECT_USES - 1))
    packed = "\0".join([*chain.from_iterable(uses.values()), ""]).encode("utf-8", "replace")
    return {
        "packed_anchors": np.frombuffer(packed, np.uint8),
        "anchor_starts": starts_of([*map(len, uses.values())]),
        "anchor_uses": np.array([count for own in uses.values() for count in own.values()], np.uint32),
    }


def _links_as_given(candidates: Sequence[Document], redirects: Sequence[Redirect]) -> dict[str, Array]:
    """What an update needs to resolve the links again."""
    outgoing = ["" if page.links is None else _encode_links(list(page.links)) for page in candidates]
    titles = [title for one in redirects for title in (one.title, one.target)]
    return pack_strings(OUTGOING, outgoing) | pack_strings(REDIRECTS, titles)


def title_keys(titles: Iterable[str]) -> Array:
    """As on a wiki, the first letter's case and underscores make no difference."""
    names = ((title[:1].upper() + title[1:]).replace("_", " ").encode("utf-8", "replace") for title in titles)
    return np.fromiter(map(xxh3_64_intdigest, names), np.uint64)


def forget_words() -> None:
    _counter.cache_clear()


@lru_cache(maxsize=1)
def _counter(analyzer: bytes) -> TermCounter:
    """Shared by a process's shards, so that a word is stemmed once."""
    return TermCounter(pickle.loads(analyzer))


def _lead(document: Document) -> str:
    if document.lead is not None:
        return document.lead
    if len(document.text) <= LEAD_CHARACTERS:
        return document.text
    return document.text[: LEAD_CHARACTERS + 1].rsplit(" ", 1)[0]


def _gather_links(
    pages: Sequence[Document], redirects: Sequence[Redirect]
) -> tuple[dict[str, list[str]], list[Collection[int]]]:
    """Each link target's anchor texts and redirect titles; and per page, the positions of its targets."""
    names: dict[str, list[str]] = {}
    for page in pages:
        for target, anchor in page.links or ():
            names.setdefault(target, []).append(anchor)
    for redirect in redirects:
        names.setdefault(redirect.target, []).append(redirect.title)
    position = {target: number for number, target in enumerate(names)}
    link_rows: list[Collection[int]] = [
        {position[target] for target, _ in page.links} if page.links else () for page in pages
    ]
    return names, link_rows
