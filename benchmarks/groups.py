"""Neighbours, clusters and embeddings: `python -m benchmarks.groups accuracy|speed|scale`.

`accuracy` rewrites its table in docs/accuracy.md.
"""

import json
import random
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.stats import spearmanr
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sparse_dot_topn import sp_matmul_topn

from benchmarks.accuracy import judgements
from benchmarks.comparison import Comparison, print_comparisons
from benchmarks.data import news, posts, questions, records, wordnet_index
from benchmarks.harness import DATA, ESA_COMMAND, WORK, print_table, run, seconds, write_accuracy_table
from benchmarks.peers import THREADS
from benchmarks.rivals import minilm_embedder
from esa_indexer.base.rows import Array
from esa_search import ESA

K = 5
_ROWS_AT_ONCE = 1_000
_NEIGHBOURS_PROGRAM = (
    "import json, sys, esa_search; "
    "esa_search.ESA(sys.argv[1]).neighbours([json.loads(line)['text'] for line in open(sys.argv[2])])"
)


def nearest(vectors: Any, k: int) -> Array:
    """Exactly, and in no order."""
    found = []
    for first in range(0, vectors.shape[0], _ROWS_AT_ONCE):
        scores = vectors[first : first + _ROWS_AT_ONCE] @ vectors.T
        scores = scores.toarray() if issparse(scores) else scores
        np.fill_diagonal(scores[:, first:], -1)
        found.append(np.argpartition(scores, -k)[:, -k:].copy())
    return np.concatenate(found)


def accuracy() -> None:
    esa = ESA(wordnet_index())
    makers: dict[str, Callable[[list[str]], Any]] = {
        "`embed`": esa.embed,
        "TF-IDF": TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform,
        "all-MiniLM-L6-v2": minilm_embedder(),
    }
    same_label, clusters, chosen = [], [], []
    for name, rows in {"Stack Overflow": questions(), "AG News": news(), "20 Newsgroups": posts()[::4]}.items():
        texts, labels = [row["text"] for row in rows], np.array([row["label"] for row in rows])
        count, others = len(set(labels)), [make(texts) for make in makers.values()]
        found = [esa.neighbours(texts, 1)[0][:, 0], *(nearest(vectors, 1)[:, 0] for vectors in others)]
        rates = (np.mean((labels[ids] == labels) & (ids >= 0)) for ids in found)
        same_label.append([f"Nearest text has the same label: {name}", *(f"{rate:.3f}" for rate in rates)])
        found = [esa.cluster(texts, count).labels, *map(KMeans(count, n_init=3, random_state=0).fit_predict, others)]
        scores = (normalized_mutual_info_score(labels, own) for own in found)
        clusters.append([f"NMI of {count} clusters: {name}", *(f"{score:.3f}" for score in scores)])
        own = esa.cluster(texts)
        score = normalized_mutual_info_score(labels, own.labels)
        chosen.append([f"NMI, with their number chosen: {name}", f"{score:.3f} ({len(own)})", "", "", ""])
    correlations = []
    for name in "MEN dev", "STS-B dev":
        pairs, scores = judgements(name).pairs, judgements(name).scores
        sides = (makers[maker]([text for pair in pairs for text in pair]) for maker in ("`embed`", "all-MiniLM-L6-v2"))
        measures = esa.relatedness_pairs(pairs), *((one[::2] * one[1::2]).sum(axis=1) for one in sides)
        full, embedded, minilm = (f"{spearmanr(own, scores).statistic:.3f}" for own in measures)
        correlations.append([f"Spearman's ρ: {name}", full, embedded, "", minilm])
    write_accuracy_table("groups", ("Measure", "ESA", *makers), same_label + clusters + chosen + correlations)


def comparisons() -> Iterator[Comparison]:
    """Each of our calls opens the index anew. sparse_dot_topn is given its vectors, and a tenth of the rows."""
    index, minilm = wordnet_index(), minilm_embedder()
    ESA(index).neighbours([post["text"][:300] for post in posts()[:300]])
    ESA(index).embed(["The projection is found once."])
    for kind, rows in ("question titles", questions()), ("news texts", news()):
        texts = [row["text"] for row in rows]
        work, ours = f"`neighbours` of {len(texts):,} {kind}", seconds(lambda: ESA(index).neighbours(texts, K))  # noqa: B023
        vectors = ESA(index).transform(texts)
        product = partial(sp_matmul_topn, vectors[::10], vectors.T.tocsr(), K + 1, n_threads=THREADS)
        yield Comparison(work, "sparse_dot_topn, times ten", ours, 10 * seconds(product))
        embedded: list[Array] = []
        embedding = seconds(lambda: embedded.append(minilm(texts)))  # noqa: B023
        yield Comparison(work, "MiniLM and BLAS", ours, embedding + seconds(partial(nearest, embedded[0], K)))
        ours = seconds(lambda: ESA(index).embed(texts))  # noqa: B023
        yield Comparison(f"`embed` of {len(texts):,} {kind}", "MiniLM", ours, embedding)


def scale() -> None:
    """On titles of books and questions. Past those, a text joins the halves of two."""
    titles = [row["text"] for row in questions() + records(DATA / "subjects" / "yso" / "examples.jsonl.xz")]
    chance, path, index, rows = random.Random(0), WORK / "titles.jsonl", wordnet_index(), []
    halves = [(title[: (middle := title.find(" ", len(title) // 2))], title[middle:]) for title in titles]
    titles += [chance.choice(halves)[0] + chance.choice(halves)[1] for _ in range(200_000 - len(titles))]
    for count in 20_000, 200_000:
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in titles[:count]))
        commands = {
            "`neighbours`": (sys.executable, "-c", _NEIGHBOURS_PROGRAM, index, path),
            "`esa cluster`": (ESA_COMMAND, "cluster", path, "--index", index),
        }
        for name, command in commands.items():
            took, peak = run(*command, watch_memory=True)
            rows.append((name, f"{count:,}", f"{took:.1f} s", f"{peak / 1e9:.1f} GB"))
    print_table(("Whole process", "Texts", "Time", "Memory"), rows)


if __name__ == "__main__":
    {"accuracy": accuracy, "speed": lambda: print_comparisons([*comparisons()]), "scale": scale}[sys.argv[1]]()
