"""Queries through the library. No timed text has been seen before.

*Warm* means that the texts' words have been looked up, one by one; *first touch* means a newly opened index.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.comparison import Comparison
from benchmarks.data import CORPORA, DATA, REFERENCE, news, posts, records, reference_index, spanish_index
from benchmarks.harness import WORK, seconds
from benchmarks.peers import THREADS, Bm25s, TantivySearch, build_tantivy
from benchmarks.scipy_baseline import ScipyBaseline
from esa_indexer.analysis.languages import stop_words
from esa_search import ESA
from esa_search.files import read_judgements

_ROUNDS = 3


def as_pairs(texts: Sequence[str]) -> list[tuple[str, str]]:
    return list(zip(texts[::2], texts[1::2], strict=False))


def warmed(index: Path, texts: Sequence[str]) -> ESA:
    esa = ESA(index)
    words = sorted({word for text in texts for word in text.split()})
    esa.relatedness_pairs((word, word) for word in words)
    return esa


def race(
    work: str, ours: Callable[[Any], object], peer: str, theirs: Callable[[Any], object], items: Sequence[Any]
) -> Comparison:
    """Time per item: the best of several rounds on different items, after one that compiles whatever needs it."""
    shares = [items[turn :: _ROUNDS + 1] for turn in range(_ROUNDS + 1)]
    times = [[seconds(partial(side, share)) / len(share) for side in (ours, theirs)] for share in shares]
    return Comparison(work, peer, *map(min, zip(*times[1:], strict=True)))


def one_by_one(function: Callable[[Any], object]) -> Callable[[Any], object]:
    return lambda items: [function(item) for item in items]


def comparisons() -> Iterator[Comparison]:
    index, texts = reference_index(), [row["text"] for row in news()]
    esa, pairs = warmed(index, texts), as_pairs(texts)
    scipy = ScipyBaseline(esa, "en")
    yield race("`relatedness_pairs`, a news pair", esa.relatedness_pairs, "scipy", scipy.pairs, pairs)
    with ThreadPoolExecutor(THREADS) as pool:

        def threaded(share: Any) -> object:
            return list(pool.map(scipy.pairs, (share[turn::THREADS] for turn in range(THREADS))))

        yield race(
            "`relatedness_pairs`, a news pair", esa.relatedness_pairs, "scipy on 2 threads", threaded, pairs[::-1]
        )
    yield race("`concepts_batch`, a news text", esa.concepts_batch, "sparse_dot_topn", scipy.top, texts)
    yield race("`transform`, a news text", esa.transform, "scipy", scipy.transform, texts)
    yield race(
        "One `relatedness` call",
        one_by_one(lambda pair: esa.relatedness(*pair)),
        "scipy",
        one_by_one(lambda pair: scipy.pairs([pair])),
        pairs,
    )
    esa.relatedness_matrix(texts[-99:])
    sides = (
        seconds(partial(side, texts[:2000], texts[2000:4000]), 2) for side in (esa.relatedness_matrix, scipy.matrix)
    )
    yield Comparison("`relatedness_matrix`, 2,000 x 2,000", "scipy and BLAS", *sides)
    yield from _against_search_engines(esa, texts)
    yield from _first_touch(index, scipy, texts)
    yield from _other_lengths(index, scipy)
    yield from _spanish()


def _against_search_engines(esa: ESA, texts: list[str]) -> Iterator[Comparison]:
    """The engines index the same concepts as we do."""
    wanted = set(esa.titles)
    rows = {row["title"]: row for corpus in REFERENCE[::-1] for row in records(corpus) if row["title"] in wanted}
    yield race(
        "`concepts_batch`, a news text", esa.concepts_batch, "bm25s with numba", Bm25s([*rows.values()]).top, texts
    )
    folder = WORK / "indexes" / "tantivy"
    if not folder.exists():
        folder.mkdir()
        build_tantivy(folder, rows.values())
    tantivy = TantivySearch(folder, stop_words("en"))
    yield race("One `concepts` call", one_by_one(esa.concepts), "tantivy", one_by_one(tantivy.top), texts)
    fresh = ESA(reference_index())
    sides = (seconds(partial(one_by_one(side), texts[:200])) / 200 for side in (fresh.concepts, tantivy.top))
    yield Comparison("First touch: the first 200 `concepts` calls, each", "tantivy", *sides)


def _first_touch(index: Path, scipy: ScipyBaseline, texts: list[str]) -> Iterator[Comparison]:
    pairs, loaded = as_pairs(texts), "with its matrix loaded"
    ours = seconds(lambda: ESA(index).relatedness_pairs(pairs), 2)
    yield Comparison(
        "First touch: open, then 3,800 news pairs", f"scipy, {loaded}", ours, seconds(lambda: scipy.pairs(pairs))
    )
    ours = seconds(lambda: ESA(index).concepts_batch(texts), 2)
    yield Comparison(
        "First touch: open, then concepts of 7,600 texts",
        f"sparse_dot_topn, {loaded}",
        ours,
        seconds(lambda: scipy.top(texts)),
    )


def _other_lengths(index: Path, scipy: ScipyBaseline) -> Iterator[Comparison]:
    words, sentences = (
        [text for pair in one.pairs for text in pair]
        for one in read_judgements([DATA / "judgements" / "tune" / f"{name}-dev.tsv" for name in ("men", "stsb")])
    )
    long_posts = [post["text"] for post in posts() if len(post["text"]) > 1000]
    kinds = {"word": random.Random(0).choices(words, k=80_000), "sentence": sentences, "long post": long_posts}
    for kind, texts in kinds.items():
        yield from _pairs_and_concepts(kind, warmed(index, texts), scipy, texts)
    huge = " ".join(post["text"] for post in posts())[:10_000_000]
    esa = ESA(index)
    peer = seconds(lambda: scipy.top([huge]))
    for state in ("first touch", "warm"):
        yield Comparison(
            f"`concepts` of a 10 MB text, {state}", "sparse_dot_topn", seconds(lambda: esa.concepts(huge)), peer
        )


def _spanish() -> Iterator[Comparison]:
    texts = [row["text"][300:600] for row in records(CORPORA / "eswiki")][:8000]
    esa = warmed(spanish_index(), texts)
    yield from _pairs_and_concepts("Spanish passage", esa, ScipyBaseline(esa, "es"), texts)


def _pairs_and_concepts(kind: str, esa: ESA, scipy: ScipyBaseline, texts: list[str]) -> Iterator[Comparison]:
    yield race(f"`relatedness_pairs`, a {kind} pair", esa.relatedness_pairs, "scipy", scipy.pairs, as_pairs(texts))
    yield race(f"`concepts_batch`, a {kind}", esa.concepts_batch, "sparse_dot_topn", scipy.top, texts)
