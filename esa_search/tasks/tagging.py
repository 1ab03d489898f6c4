"""Compares a text's concepts with the subjects that people gave it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from esa_indexer.base.checks import check_count
from esa_indexer.base.errors import InputError
from esa_indexer.io.file_options import FileOptions
from esa_indexer.sources.vocabularies.examples import read_examples
from esa_search.esa import ESA
from esa_search.knowledge.subjects import subject_finder

NDCG_DEPTH = 10


@dataclass(frozen=True)
class TaggingEvaluation:
    """Means over the `texts` that have a subject that the index knows."""

    texts: int
    k: int
    precision: float
    """Of the concepts given, which are `k` or fewer."""
    recall: float
    f1: float
    r_precision: float
    """The right ones among the first `k`, over the most that there could be."""
    ndcg: float
    """Of the first ten."""
    unknown_subjects: dict[str, int]
    """Those that the index lacks, with how often each was given. They count for nothing."""
    advice: list[str] = field(default_factory=list)


def evaluate_tagging(
    esa: ESA,
    examples: Any,
    k: int = 5,
    *,
    min_weight: float = 0.0,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> TaggingEvaluation:
    """`examples` is a table's path, or rows of a text and its subjects, as keys or labels."""
    k, finder = check_count(k), subject_finder(esa.knowledge)
    rows = read_examples(examples, FileOptions(delimiter=delimiter, header=header, encoding=encoding, sheet=sheet))
    judged = [(text, right) for text, subjects in rows if (right := finder.find(subjects))]
    if not judged:
        raise InputError(f"No example has a subject that the index knows. {' '.join(finder.notes())}".strip())
    found = esa.concepts_batch([text for text, _ in judged], max(k, NDCG_DEPTH), min_weight=min_weight)
    discounts, scores = 1 / np.log2(np.arange(NDCG_DEPTH) + 2), []
    for (_, right), concepts in zip(judged, found, strict=True):
        hits = [concept.id in right for concept in concepts]
        count, given = sum(hits[:k]), len(hits[:k])
        gain = sum(discount for discount, hit in zip(discounts, hits, strict=False) if hit)
        f1 = 2 * count / (given + len(right))
        ndcg = gain / discounts[: len(right)].sum()
        scores.append((count / max(given, 1), count / len(right), f1, count / min(k, len(right)), ndcg))
    precision, recall, f1, r_precision, ndcg = np.mean(scores, axis=0).tolist()
    left_out = [f"Texts with no known subject, and so not counted: {len(rows) - len(judged):,}."] * (
        len(rows) > len(judged)
    )
    return TaggingEvaluation(
        len(judged), k, precision, recall, f1, r_precision, ndcg, dict(finder.unknown), finder.notes() + left_out
    )
