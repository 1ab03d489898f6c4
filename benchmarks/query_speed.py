"""Queries through the library. No timed text has been seen before.

*Warm* means that the texts' words have been looked up, one by one. All else includes reading new words' postings.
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
_UNRANKED = "sparse_dot_topn, unranked"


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
    warm = [
        race("Warm: a news pair", esa.relatedness_pairs, "scipy", scipy.pairs, pairs),
        race("Warm: a news text's ranked concepts", esa.concepts_batch, _UNRANKED, scipy.top, texts),
        race("Warm: `transform`, a news text", esa.transform, "scipy", scipy.transform, texts),
        race(
            "Warm: one `relatedness` call",
            one_by_one(lambda pair: esa.relatedness(*pair)),
            "scipy",
            one_by_one(lambda pair: scipy.pairs([pair])),
            pairs,
        ),
    ]
    yield from _first_touch(index, scipy, texts)
    yield from _against_search_engines(esa, texts)
    yield from warm
    esa.relatedness_matrix(texts[-999:])
    sides = (
        seconds(partial(side, texts[:2000], texts[2000:4000]), 2) for side in (esa.relatedness_matrix, scipy.matrix)
    )
    yield Comparison("Warm: `relatedness_matrix`, 2,000 x 2,000", "scipy and BLAS", *sides)
    yield from _other_lengths(index, scipy)
    yield from _spanish()
    _print_small_caches(index)


def _against_search_engines(esa: ESA, texts: list[str]) -> Iterator[Comparison]:
    """The engines index the same concepts as we do."""
    wanted = set(esa.titles)
    rows = {row["title"]: row for corpus in REFERENCE[::-1] for row in records(corpus) if row["title"] in wanted}
    folder = WORK / "indexes" / "tantivy"
    if not folder.exists():
        folder.mkdir()
        build_tantivy(folder, rows.values())
    tantivy = TantivySearch(folder, stop_words("en"))
    warm = race("Warm: one `concepts` call", one_by_one(esa.concepts), "tantivy", one_by_one(tantivy.top), texts)
    rounds = []
    for first in range(0, 200 * _ROUNDS, 200):
        sides = ESA(reference_index()).concepts, TantivySearch(folder, stop_words("en")).top
        rounds.append([seconds(partial(one_by_one(side), texts[first : first + 200])) / 200 for side in sides])
    yield Comparison("The first 200 `concepts` calls, each", "tantivy", *map(min, zip(*rounds, strict=True)))
    yield warm
    bm25s = Bm25s([*rows.values()]).top
    yield race("Warm: a news text's ranked concepts", esa.concepts_batch, "bm25s with numba", bm25s, texts)


def _first_touch(index: Path, scipy: ScipyBaseline, texts: list[str]) -> Iterator[Comparison]:
    """The peers have their matrix loaded."""

    def after(earlier: list[Any], new: list[Any], method: str, recipe: str, peer: Callable[[Any], object]) -> Any:
        rounds = []
        for _ in range(_ROUNDS):
            opened: list[Any] = []
            opening = seconds(lambda: opened.append(getattr(ESA(index, recipe), method)))  # noqa: B023
            opened[0](earlier)
            rounds.append((seconds(partial(opened[0], new)) + opening * (not earlier), seconds(partial(peer, new))))
        return map(min, zip(*rounds, strict=True))

    pairs, words = as_pairs(texts), sorted({word for text in texts for word in text.lower().split() if word.isalpha()})
    random.Random(0).shuffle(words)
    with ThreadPoolExecutor(THREADS) as pool:

        def threaded(share: Any) -> object:
            return list(pool.map(scipy.pairs, (share[turn::THREADS] for turn in range(THREADS))))

        for name, peer in {"scipy": scipy.pairs, "scipy on 2 threads": threaded}.items():
            times = after(pairs[:1800], pairs[1800:], "relatedness_pairs", "default", peer)
            yield Comparison("2,000 news pairs, after 3,600 other texts", name, *times)
    times = after([], pairs, "relatedness_pairs", "default", scipy.pairs)
    yield Comparison("Open, then 3,800 news pairs", "scipy", *times)
    for kind, recipe in {"ranked": "default", "unranked": "default,ranking=vector"}.items():
        for work, earlier, new in (
            (f"{kind.title()} concepts of 4,000 news texts, after 3,600 others", texts[:3600], texts[3600:]),
            (f"Open, then {kind} concepts of 7,600 news texts", [], texts),
            (f"{kind.title()} concepts of 10,000 distinct words, after those texts", texts, words[:10_000]),
        ):
            yield Comparison(work, _UNRANKED, *after(earlier, new, "concepts_batch", recipe, scipy.top))


def _print_small_caches(index: Path) -> None:
    pairs = as_pairs([post["text"][:2000] for post in posts()])
    for size in 512, 64, 32:
        took = seconds(lambda: ESA(index, cache_mb=size).relatedness_pairs(pairs), 2)  # noqa: B023
        print(f"Open with cache_mb={size}, then {len(pairs):,} pairs of posts: {took:.2f} s")


def _other_lengths(index: Path, scipy: ScipyBaseline) -> Iterator[Comparison]:
    words, sentences = (
        [text for pair in one.pairs for text in pair]
        for one in read_judgements([DATA / "judgements" / "tune" / f"{name}-dev.tsv" for name in ("men", "stsb")])
    )
    long_posts = [post["text"] for post in posts() if len(post["text"]) > 1000]
    kinds = {
        "word that recurs": random.Random(0).choices(words, k=80_000),
        "sentence": sentences,
        "long post": long_posts,
    }
    for kind, texts in kinds.items():
        yield from _pairs_and_concepts(kind, warmed(index, texts), scipy, texts)
    huge = " ".join(post["text"] for post in posts())[:10_000_000]
    sides = (seconds(partial(side, [huge])) for side in (ESA(index).concepts_batch, scipy.top))
    yield Comparison("Ranked concepts of a 10 MB text", _UNRANKED, *sides)


def _spanish() -> Iterator[Comparison]:
    texts = [row["text"][300:600] for row in records(CORPORA / "eswiki")][:8000]
    esa = warmed(spanish_index(), texts)
    yield from _pairs_and_concepts("Spanish passage", esa, ScipyBaseline(esa, "es"), texts)


def _pairs_and_concepts(kind: str, esa: ESA, scipy: ScipyBaseline, texts: list[str]) -> Iterator[Comparison]:
    yield race(f"Warm: a pair, each a {kind}", esa.relatedness_pairs, "scipy", scipy.pairs, as_pairs(texts))
    yield race(f"Warm: ranked concepts of a {kind}", esa.concepts_batch, _UNRANKED, scipy.top, texts)
