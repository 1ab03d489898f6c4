"""Rewrites the relatedness tables of docs/accuracy.md: `python -m benchmarks.accuracy [TABLE...]`."""

import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.data import CORPORA, index_of, news, records, reference_index, spanish_index, wordnet_index
from benchmarks.harness import DATA, write_accuracy_table
from benchmarks.judged import openings, within
from benchmarks.look_up import by_esa, first_place_rate
from benchmarks.rivals import Measure, bag_of_words_and_lsa, minilm
from benchmarks.stories import RELATED, SAME_DAY
from esa_search import ESA
from esa_search.files import Judgements, read_judgements

FILES = {
    "WS-353": "report/ws353", "Lee50": "report/lee50", "MC-30": "report/mc30", "RG-65": "report/rg65",
    "Spanish WS-353": "report/es-ws353", "MEN dev": "tune/men-dev", "MTurk-771": "tune/mturk771",
    "STS-B dev": "tune/stsb-dev", "SemRel dev": "tune/semrel-dev",
    "Paragraph-sentence": "tune/paragraph-sentence-train",
}  # fmt: skip
TWIN = "News twin"
BY_PEARSON = {"Lee50", TWIN}
MAIN_SETS = ("WS-353", "Lee50", "MEN dev", "MTurk-771", "STS-B dev")
TUNE_SETS = ("MEN dev", "MTurk-771", "STS-B dev", "SemRel dev", "Paragraph-sentence", TWIN)
ABLATIONS = (
    "lead_weight=0", "title_bonus=0", "title_length_power=0", "length_slope=0", "saturation=1000", "pruning=none",
    "cut_share=0", "idf_power=0", "norm_power=0", "everyday_power=0", "stock_word_weight=1",
    "unknown_weight=0", "background=0", "everyday_background=0",
)  # fmt: skip
UNKNOWN_OR_NOT = "default", "default,unknown_weight=0"
Table = tuple[Sequence[str], list[Sequence[object]]]


@cache
def judgements(name: str) -> Judgements:
    if name != TWIN:
        return read_judgements(DATA / "judgements" / f"{FILES[name]}.tsv")[0]
    # Lee50 has no set to tune on, so this stands in: pairs of news texts score 1 if they share a topic.
    chance, texts = random.Random(0), news()
    pairs = [chance.sample(texts, 2) for _ in range(6000)]
    return Judgements(
        name, [(a["text"], b["text"]) for a, b in pairs], [float(a["label"] == b["label"]) for a, b in pairs]
    )


def correlations(measure: Measure, names: Sequence[str]) -> Iterator[float]:
    for name in names:
        correlation = stats.pearsonr if name in BY_PEARSON else stats.spearmanr
        scores = measure(judgements(name).pairs)
        yield correlation(scores, judgements(name).scores).statistic if scores.any() else 0.0


def figures(measure: Measure, names: Sequence[str]) -> list[str]:
    return [f"{value:.3f}" for value in correlations(measure, names)]


def knowledge_bases() -> dict[str, Path | None]:
    return {
        "Reference": reference_index(),
        "Reference + `wordnet`": wordnet_index(),
        "Starter": None,
        "Simple English": index_of("simple", CORPORA / "simplewiki", select="wikipedia"),
        "Linked": index_of("linked", CORPORA / "linked", select="wikipedia"),
    }


def main_table(bases: Mapping[str, Path | None]) -> Table:
    rows: list[Sequence[object]] = []
    for name, index in bases.items():
        esa = ESA(index)
        rows.append([name, f"{len(esa):,}", "`default`", *figures(esa.relatedness_pairs, MAIN_SETS)])
        rows.append(["", "", "`paper`", *figures(ESA(index, "paper").relatedness_pairs, MAIN_SETS)])
    rows.append(["Published: Wikipedia of 2006", "241,393", "`paper`", "0.75", "0.72", "", "", ""])
    return ("Knowledge base", "Concepts", "Recipe", *MAIN_SETS), rows


def rivals_table(bases: Mapping[str, Path | None]) -> Table:
    reference, names = ESA(bases["Reference"]), (*MAIN_SETS, "MC-30", "RG-65", "SemRel dev")
    measures = {
        "ESA, reference": reference.relatedness_pairs,
        "ESA, reference + `wordnet`": ESA(bases["Reference + `wordnet`"]).relatedness_pairs,
        **bag_of_words_and_lsa(reference),
        "all-MiniLM-L6-v2": minilm(),
    }
    return ("Method", *names), [[name, *figures(measure, names)] for name, measure in measures.items()]


def ablation_table(reference: Path, enwiki: Path) -> Table:
    queries = within(set(ESA(enwiki).titles), openings(0))
    recipes = ["default", *(f"default,{change}" for change in ABLATIONS)]
    rows: list[Sequence[object]] = [
        [
            f"`{recipe.rpartition(',')[2]}`",
            *figures(ESA(reference, recipe).relatedness_pairs, TUNE_SETS),
            first_place_rate(by_esa(ESA(enwiki, f"{recipe},ranking=vector")), queries),
        ]
        for recipe in recipes
    ]
    return ("Recipe", *TUNE_SETS, "Look-up"), rows


def senses_table(bases: Mapping[str, Path | None]) -> Table:
    rows: list[Sequence[object]] = []
    for name in "Reference + `wordnet`", "Starter":
        for change in "senses=apart", "sense_smoothing=0", "senses=together":
            esa = ESA(bases[name], f"default,{change}")
            rows.append([name, f"`{change}`", *figures(esa.relatedness_pairs, (*MAIN_SETS, TWIN))])
    return ("Knowledge base", "Setting", *MAIN_SETS, TWIN), rows


def products_table(bases: Mapping[str, Path | None]) -> Table:
    products = records(DATA / "tasks" / "abt-buy.jsonl.xz")
    abt, buy = ([one for one in products if one["source"] == shop] for shop in ("abt", "buy"))
    titles, other_titles = ([one["title"] for one in shop] for shop in (abt, buy))
    is_same = np.equal.outer(*([int(one["cluster"]) for one in shop] for shop in (abt, buy)))

    def rate(scores: np.ndarray) -> str:
        return f"{is_same[np.arange(len(abt)), scores.argmax(axis=1)].mean():.3f}"

    rows: list[Sequence[object]] = [
        [name, *(rate(ESA(bases[name], recipe).relatedness_matrix(titles, other_titles)) for recipe in UNKNOWN_OR_NOT)]
        for name in ("Reference", "Starter")
    ]
    words = TfidfVectorizer().fit(titles + other_titles)
    scores = (words.transform(titles) @ words.transform(other_titles).T).toarray()
    rows.append(["TF-IDF, fitted on the titles", rate(scores), ""])
    return ("Abt-Buy", "`default`", "`unknown_weight=0`"), rows


def stories_table(bases: Mapping[str, Path | None]) -> Table:
    rows: list[Sequence[object]] = []
    for name in "Starter", "Reference":
        for change in "default", "default,everyday_power=0,stock_word_weight=1,everyday_background=0":
            esa = ESA(bases[name], change)
            means = (f"{esa.relatedness_pairs(pairs).mean():.3f}" for pairs in (SAME_DAY, RELATED))
            rows.append([name, "Yes" if change == "default" else "No", *means])
    return ("Knowledge base", "Everyday English", "Unrelated, same phrases", "Related, other words"), rows


def links_table(linked: Path | None) -> Table:
    recipes = {
        "First order": "default",
        "Along links to more general concepts": "default,link_weight=0.5",
        "The same, with `link_weight=0.1`": "default,link_weight=0.1",
        "Along all links": "default,link_weight=0.5,link_generality=0",
    }
    names = (*MAIN_SETS, TWIN)
    return ("Interpretation", *names), [
        [name, *figures(ESA(linked, recipe).relatedness_pairs, names)] for name, recipe in recipes.items()
    ]


def spanish_table() -> Table:
    names = ["Spanish WS-353"]
    return ("Recipe", *names), [
        [f"`{recipe}`", *figures(ESA(spanish_index(), recipe).relatedness_pairs, names)]
        for recipe in ("default", "paper")
    ]


def main() -> None:
    bases, enwiki = knowledge_bases(), index_of("enwiki", CORPORA / "enwiki", select="wikipedia")
    tables = {
        "main": lambda: main_table(bases),
        "spanish": spanish_table,
        "rivals": lambda: rivals_table(bases),
        "products": lambda: products_table(bases),
        "stories": lambda: stories_table(bases),
        "senses": lambda: senses_table(bases),
        "links": lambda: links_table(bases["Linked"]),
        "ablation": lambda: ablation_table(reference_index(), enwiki),
    }
    for name in sys.argv[1:] or tables:
        write_accuracy_table(name, *tables[name]())


if __name__ == "__main__":
    main()
