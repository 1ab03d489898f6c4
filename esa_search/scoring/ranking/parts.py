"""Cuts a long text into parts, so that each of its subjects is found, and joins the parts' concepts again."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from esa_indexer.base.rows import Array, Rows

PART_CHARACTERS = 5_000
_LAST_ENDS = [re.compile(f"(?s).*(?:{end})") for end in (r"\n\r?\n", r"[a-z]{4}[.!?]\s|。", r"\n", ", ", r"\s")]
"""Best first. A short word's full stop may stand within a name, as in St. Louis."""


class PartWeights(NamedTuple):
    spread: float = 0.5
    """A concept's odds are those in its best part, times this power of the share of the parts that have it."""
    opening: float = 0.0
    """Added to the log odds in the first part, where a paper has its title and abstract."""


def part_bounds(text: str) -> Iterator[tuple[int, int]]:
    """Parts of about one size, which end where a paragraph, a sentence or a word does."""
    start = 0
    while (rest := len(text) - start) > PART_CHARACTERS:
        size = rest // -(-rest // PART_CHARACTERS)
        window = start + size // 2, start + min(size + size // 4, PART_CHARACTERS)
        end = next(filter(None, (pattern.match(text, *window) for pattern in _LAST_ENDS)), None)
        yield start, (start := end.end() if end else start + size)
    yield start, len(text)


def weights_of(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds))


def joined(parts: Rows, weights: PartWeights) -> tuple[Array, Array]:
    """From a row of concepts and log odds for each part: those of the whole text, best first."""
    shifts = np.append(weights.opening, np.zeros(parts.row_count - 1))
    shifts -= np.log(np.exp(shifts).mean())  # so that the weights as a whole do not rise
    parts = parts._replace(values=parts.values + shifts.repeat(parts.sizes))
    order = np.lexsort((-parts.values, parts.ids))
    firsts = np.flatnonzero(np.diff(parts.ids[order], prepend=-1))
    by_concept, best = Rows(np.append(firsts, len(order)), order, weights_of(parts.values[order])), order[firsts]
    spread = by_concept.sums(by_concept.values) / by_concept.values[firsts] / parts.row_count
    log_odds = parts.values[best] + weights.spread * np.log(spread)
    ranked = np.argsort(-log_odds, kind="stable")
    return parts.ids[best[ranked]], log_odds[ranked]
