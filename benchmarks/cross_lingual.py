"""English against Spanish: `python -m benchmarks.cross_lingual accuracy|speed`.

`accuracy` rewrites its table in docs/accuracy.md.
"""

import sys
from functools import partial
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from benchmarks.data import CORPORA, records, reference_index, spanish_index
from benchmarks.harness import DATA, ESA_COMMAND, WORK, print_table, run, seconds, write_accuracy_table
from esa_search import ESA, CrossLingualESA
from esa_search.files import read_judgements

ALIGNMENT = CORPORA / "en-es.titles.tsv"
TUNED_PARAGRAPHS = 120
SETTINGS: dict[str, dict[str, Any]] = {
    "Default": {},
    "`spread=False`": {"spread": False},
    "`paper`": {"recipe": "paper"},
}


def open_pair(**options: Any) -> CrossLingualESA:
    return CrossLingualESA(ESA(reference_index()), ESA(spanish_index()), ALIGNMENT, **options)


def accuracy() -> None:
    english, spanish = (
        {row["id"]: row["text"] for row in records(DATA / "tasks" / "xquad" / f"{code}.jsonl")} for code in ("en", "es")
    )
    (words,) = read_judgements(DATA / "judgements" / "report" / "en-es-semeval17.tsv")
    rows = []
    for name, options in SETTINGS.items():
        both = open_pair(**options)
        scores = both.relatedness_matrix(english.values(), map(spanish.__getitem__, english))
        first = (scores >= np.diag(scores)[:, None]).sum(axis=1) == 1  # a tie is a miss
        rho = spearmanr(both.relatedness_pairs(words.pairs), words.scores).statistic
        rows.append([name, *(f"{value:.3f}" for value in (first.mean(), first[TUNED_PARAGRAPHS:].mean(), rho))])
    print(f"{len(both):,} aligned concepts")
    header = ["Settings", "XQuAD, translation first", "Its held-out half", "Word pairs, Spearman"]
    write_accuracy_table("cross-lingual", header, rows)


def sentences(corpus: str, count: int) -> list[str]:
    found = (part for record in records(CORPORA / corpus) for part in record["text"].split(". "))
    return [" ".join(part.replace('"', "").split()) for part in found if 60 < len(part) < 400][:count]


def speed() -> None:
    """Sentences of Simple English Wikipedia against sentences of the Spanish one, each time newly opened."""
    all_pairs = list(zip(sentences("simplewiki", 100_000), sentences("eswiki", 100_000), strict=True))
    open_pair().relatedness_pairs(all_pairs[-500:])  # fills the statistics cache and loads the kernels
    file = WORK / "cross-lingual-pairs.tsv"
    where = "--index", reference_index(), "--index-b", spanish_index(), "--alignment", ALIGNMENT
    rows = []
    for count in (1_000, 100_000):
        pairs, both = all_pairs[:count], open_pair()
        first, warm = (seconds(partial(both.relatedness_pairs, pairs)) for _ in range(2))
        matrix = seconds(partial(both.relatedness_matrix, [a for a, _ in pairs[:100]], [b for _, b in pairs]))
        file.write_text("a\tb\n" + "".join(f"{a}\t{b}\n" for a, b in pairs), encoding="utf-8")
        command = run(ESA_COMMAND, "compare", "--pairs", file, *where).seconds
        rows.append([f"{count:,}", *(f"{time:.2f} s" for time in (first, warm, matrix, command))])
    print_table(["Pairs", "Library, first touch", "Warm", "Matrix against 100 texts", "Command"], rows)
    one = run(ESA_COMMAND, "compare", "cat", "gato", *where).seconds
    print_table(["Opening", "One pair, command"], [[f"{seconds(open_pair):.2f} s", f"{one:.2f} s"]])


if __name__ == "__main__":
    {"accuracy": accuracy, "speed": speed}[sys.argv[1]]()
