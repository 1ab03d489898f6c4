"""Rewrites the look-up tables of docs/accuracy.md: `python -m benchmarks.look_up [TABLE...]`."""

import json
import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks import fit_ranking
from benchmarks.data import CORPORA, REFERENCE, index_of, records, reference_index
from benchmarks.harness import DATA, WORK, write_accuracy_table
from benchmarks.judged import SETS, Judged, article_titles, judged_set, ndcg, openings, within
from benchmarks.peers import Bm25s
from benchmarks.rivals import minilm_embedder
from esa_search import ESA
from esa_search.scoring.ranking.ranker import ConceptRanker, Cut

Ranking = Callable[[list[str]], list[list[str]]]
"""Gives each text's first ten titles."""
Table = tuple[Sequence[str], list[Sequence[object]]]
VECTOR = "default,ranking=vector"
_OPENING_CHARACTERS = 400


def by_esa(esa: ESA) -> Ranking:
    return lambda texts: [[one.title for one in own] for own in esa.concepts_batch(texts)]


def by_unseen(name: str) -> Ranking:
    """By weights that were fitted without one judged set."""
    model, esa = fit_ranking.fit_model(name), ESA(reference_index())

    def rank(texts: list[str]) -> list[list[str]]:
        tops = ConceptRanker(esa.interpreter, esa.jobs, model).top(texts, Cut(10, 0, np.zeros(0, np.int64)))
        return [[one.title for one in own] for own in esa.interpreter.catalogue.concept_lists(tops)]

    return rank


@cache
def corpus_of(index: Path, *sources: Path) -> list[dict[str, str]]:
    """The articles that the index kept. Of two with one title it is the first, unless that is a stub."""
    kept, rows = set(ESA(index).titles), (row for source in reversed(sources) for row in records(source))
    by_title: dict[str, dict[str, str]] = {}
    for row in rows:
        if row["title"] in kept and (row["title"] not in by_title or len(row["text"]) > 1_000):
            by_title[row["title"]] = row
    return [*by_title.values()]


def by_bm25(corpus: list[dict[str, str]]) -> Ranking:
    bm25 = Bm25s(corpus)
    return lambda texts: [[corpus[at]["title"] for at in top] for top in bm25.top(texts).documents]


def by_minilm(corpus: list[dict[str, str]]) -> Ranking:
    embed, saved = minilm_embedder(), WORK / f"minilm-{len(corpus)}.npy"
    if not saved.exists():
        np.save(saved, embed([f"{row['title']}. {row['text'][:_OPENING_CHARACTERS]}" for row in corpus]))
    articles = np.load(saved)
    return lambda texts: [[corpus[at]["title"] for at in np.argsort(-articles @ one)[:10]] for one in embed(texts)]


def cases_met(rank: Ranking, cases: Sequence[Sequence]) -> str:
    tops = rank([text for text, _, _ in cases])
    met = (
        set(top[:3]) & set(right) and not set(top[:5]) & set(wrong)
        for top, (_, right, wrong) in zip(tops, cases, strict=True)
    )
    return f"{sum(map(bool, met))} of {len(cases)}"


def judged_table() -> Table:
    index = reference_index()
    titles, corpus = article_titles(ESA(index)), corpus_of(index, *REFERENCE)
    senses = [
        [*json.loads(line).values()] for line in (DATA.parent / "cases" / "senses.jsonl").read_text().splitlines()
    ]
    lines = Path(__file__).with_name("senses.txt").read_text().splitlines()
    more = [
        (text, right.split("; "), wrong.split("; "))
        for text, right, wrong in (line.split(" | ") for line in lines if line[0] != "#")
    ]
    more = [case for case in more if titles & set(case[1])]

    def row(name: str, ranking_for: Callable[[str], Ranking], for_senses: Ranking | None) -> list[object]:
        sets = {name: within(titles, judged_set(name)) for name in SETS}
        scores = [ndcg(ranking_for(name)([one.text for one in texts]), texts) for name, texts in sets.items()]
        met = [cases_met(for_senses, cases) if for_senses else "" for cases in (senses, more)]
        return [name, *(f"{score:.3f}" for score in (*scores, mean(scores))), *met]

    rankings = {
        "`default`": by_esa(ESA(index)),
        "`default,ranking=vector`": by_esa(ESA(index, VECTOR)),
        "BM25 (bm25s)": by_bm25(corpus),
        "all-MiniLM-L6-v2": by_minilm(corpus),
    }
    rows = [row(name, lambda _, own=own: own, own) for name, own in rankings.items()]
    rows.insert(0, row("`default`, fitted without the set", by_unseen, None))
    return ("Ranking", *SETS, "Mean", "Senses", "More senses"), rows


def first_place_rate(rank: Ranking, texts: Sequence[Judged]) -> str:
    return f"{ndcg(rank([one.text for one in texts]), texts, k=1):.1%}"


def openings_table() -> Table:
    enwiki = index_of("enwiki", CORPORA / "enwiki", select="wikipedia")
    mixed = index_of("enwiki-wordnet", [CORPORA / "enwiki", "wordnet"], select="wikipedia")
    methods = [
        (name, esa, by_esa(esa))
        for name, esa in {
            "`default`": ESA(enwiki),
            "`default,ranking=vector`": ESA(enwiki, VECTOR),
            "`paper`": ESA(enwiki, "paper"),
            "`default`, with `wordnet`": ESA(mixed),
            "`default`, on the starter": ESA(),
        }.items()
    ]
    methods.append(("BM25 (bm25s)", ESA(enwiki), by_bm25(corpus_of(enwiki, CORPORA / "enwiki"))))
    rows: list[Sequence[object]] = []
    for name, esa, rank in methods:
        halves = [within(article_titles(esa), openings(parity)) for parity in (0, 1)]
        rows.append([name, f"{len(halves[1]):,}", *map(partial(first_place_rate, rank), halves)])
    return ("Method", "Held-out queries", "First, tuning half", "First, held-out half"), rows


if __name__ == "__main__":
    tables = {"judged": judged_table, "look-up": openings_table}
    for table in sys.argv[1:] or tables:
        write_accuracy_table(table, *tables[table]())
