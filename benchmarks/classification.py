"""The features and the classifiers: `python -m benchmarks.classification accuracy|speed`.

`accuracy` rewrites its tables in docs/accuracy.md.
"""

import json
import random
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.data import news, posts, reference_index
from benchmarks.harness import ESA_COMMAND, WORK, print_table, run, seconds, write_accuracy_table
from benchmarks.labels import NEWS, NEWS_IN_OTHER_WORDS, NEWSGROUPS
from esa_indexer.base.rows import Array
from esa_search import ESA
from esa_search.sklearn import ESAVectorizer
from esa_search.tasks.classification.by_examples import ESAClassifier

DRAWS = 10
SIZES = (1_000, 100_000)
MANY_CLASSES = 5_000
ALL_LEVELS = ("sentence", "paragraph", "document")


def columns(records: list[dict[str, Any]]) -> tuple[Array, Array]:
    return np.array([one["text"] for one in records], object), np.array([one["label"] for one in records])


def draws(truth: Array, per_class: int, count: int) -> Iterator[Array]:
    """Which texts are examples; all the others are the test."""
    for seed in range(count):
        chance, drawn = np.random.default_rng(seed), np.zeros(len(truth), bool)
        for name in np.unique(truth):
            drawn[chance.choice(np.flatnonzero(truth == name), per_class, replace=False)] = True
        yield drawn


def accuracy() -> None:
    esa = ESA(reference_index())
    tasks = [(*columns(news()), NEWS), (*columns(posts()), NEWSGROUPS)]
    header = ("AG News", "20 Newsgroups")

    def by_labels(refine: bool, texts: Array, truth: Array, labels: dict[str, str]) -> str:
        right = np.array([result.label for result in esa.classify(texts, labels, refine=refine)]) == truth
        return f"{right.mean():.3f} ({right[1::2].mean():.3f})"

    calls = {"`classify`": False, "`classify`, refined": True}
    rows = [(call, *(by_labels(refine, *task) for task in tasks)) for call, refine in calls.items()]
    write_accuracy_table("labels", ("From a few words per label", *(f"{name} (odd rows)" for name in header)), rows)
    rows = [
        (labels["World"], *(by_labels(refine, *tasks[0][:2], labels) for refine in calls.values()))
        for labels in NEWS_IN_OTHER_WORDS
    ]
    write_accuracy_table("other-words", ('AG News (odd rows), where "World" is', *calls), rows)

    def by_examples(learner: Any, inputs: Any, truth: Array) -> Iterator[str]:
        for per_class, count in (5, DRAWS), (100, 1):
            scores = [
                learner.fit(inputs[drawn], truth[drawn]).score(inputs[~drawn], truth[~drawn])
                for drawn in draws(truth, per_class, count)
            ]
            yield f"{np.mean(scores):.3f}"

    cells = [cell for texts, truth, _ in tasks for cell in by_examples(ESAClassifier(esa), texts, truth)]
    by_features: dict[str, list[str]] = {}
    for texts, truth, _ in tasks:
        for name, matrix in feature_sets(esa, texts).items():
            by_features.setdefault(name, []).extend(by_examples(LinearSVC(random_state=0), matrix, truth))
    write_accuracy_table(
        "examples",
        ("From 5 or 100 examples a class", *(f"{name}, {count}" for name in header for count in (5, 100))),
        [("`ESAClassifier`", *cells), *((f"{name}, linear SVM", *row) for name, row in by_features.items())],
    )


def feature_sets(esa: ESA, texts: Array) -> dict[str, Any]:
    """TF-IDF takes its vocabulary and IDF from all the texts, not from the few examples."""
    words = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts)
    concepts = ESAVectorizer(esa).transform(texts)
    generated = ESAVectorizer(esa, k=10, levels=ALL_LEVELS).transform(texts)
    return {
        "TF-IDF": words,
        "`ESAVectorizer()`": concepts,
        "TF-IDF and `ESAVectorizer()`": hstack([words, concepts], "csr"),
        "TF-IDF and top 10 at three levels": hstack([words, generated], "csr"),
    }


def fresh_news(count: int, seed: int) -> list[str]:
    """Distinct texts of news length, each made of the halves of two."""
    chance, halves = random.Random(seed), [one["text"].split() for one in news()]
    pairs = (chance.sample(halves, 2) for _ in range(count))
    return [" ".join(a[: len(a) // 2] + b[len(b) // 2 :]) for a, b in pairs]


def speed() -> None:
    index, (texts, truth) = reference_index(), columns(news())
    drawn = next(draws(truth, 5, 1))
    calls: dict[str, Callable[[ESA], Callable[[list[str]], object]]] = {
        "`concepts_batch`": lambda esa: esa.concepts_batch,
        "`classify`": lambda esa: partial(esa.classify, labels=NEWS),
        "`classify`, 20 labels": lambda esa: partial(esa.classify, labels=NEWSGROUPS),
        "`classify`, concepts read": lambda esa: lambda batch: [r.concepts for r in esa.classify(batch, NEWS)],
        "`classify`, refined": lambda esa: partial(esa.classify, labels=NEWS, refine=True),
        "`ESAClassifier.predict`": lambda esa: ESAClassifier(esa).fit(texts[drawn], truth[drawn]).predict,
        "`ESAVectorizer()`": lambda esa: ESAVectorizer(esa).transform,
        "`ESAVectorizer`, three levels": lambda esa: ESAVectorizer(esa, k=10, levels=ALL_LEVELS).transform,
    }
    batches = [fresh_news(size, seed) for seed, size in enumerate((SIZES[0], *reversed(SIZES)))]
    rows = []
    for name, prepare in calls.items():
        prepare(ESA(index))(batches[0])  # loads the compiled kernels, which is no part of any one call
        call = prepare(ESA(index))
        rows.append((name, *(f"{len(batch) / seconds(partial(call, batch)):,.0f}" for batch in batches)))
    print_table(("Texts a second", "1,000, first touch", "100,000", "1,000, warm"), rows)
    command_speed(texts[drawn], truth[drawn])
    many_classes_speed(ESA(index), batches[0])


def command_speed(texts: Array, truth: Array) -> None:
    folder = WORK / "classification"
    folder.mkdir(parents=True, exist_ok=True)
    labels, examples = folder / "labels.json", folder / "examples.json"
    labels.write_text(json.dumps(NEWS))
    examples.write_text(json.dumps([{"text": a, "label": b} for a, b in zip(texts, truth, strict=True)]))
    files = [folder / f"{size}.txt" for size in SIZES]
    for size, file in zip(SIZES, files, strict=True):
        file.write_text("\n".join(fresh_news(size, size)), encoding="utf-8")
    variants = {
        "`esa classify`": ("--labels-file", labels),
        "`-k 0`": ("--labels-file", labels, "-k", 0),
        "`--refine`": ("--labels-file", labels, "--refine"),
        "`--examples`": ("--examples", examples),
    }
    command = ESA_COMMAND, "classify", "--index", reference_index()
    rows = [
        (name, *(f"{run(*command, *options, '--file', file).seconds:.2f}" for file in files))
        for name, options in variants.items()
    ]
    print_table(("Seconds for the whole command", *(f"{size:,} texts" for size in SIZES)), rows)


def many_classes_speed(esa: ESA, batch: list[str]) -> None:
    examples, classifier = fresh_news(2 * MANY_CLASSES, 0), ESAClassifier(esa)
    fitting = seconds(lambda: classifier.fit(examples, np.arange(len(examples)) // 2))
    rate = len(batch) / seconds(lambda: classifier.predict(batch))
    print_table(("Classes", "Seconds to fit", "Texts a second"), [(MANY_CLASSES, f"{fitting:.1f}", f"{rate:,.0f}")])


if __name__ == "__main__":
    if sys.argv[1:] not in (["accuracy"], ["speed"]):
        sys.exit(__doc__)
    {"accuracy": accuracy, "speed": speed}[sys.argv[1]]()
