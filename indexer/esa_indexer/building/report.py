"""What a build did."""

from dataclasses import dataclass
from pathlib import Path

_SMALL_INDEX = 1000


@dataclass(frozen=True)
class BuildReport:
    index: Path
    language: str
    read: int
    """Records of every kind: `kept` plus all of `dropped`."""
    kept: int
    dropped: dict[str, int]
    """By reason, commonest first."""
    malformed: int
    """Pages with broken markup, whose prose was saved."""
    terms: int
    rare_terms: int
    """Terms dropped for standing in too few concepts."""
    size: int
    """Bytes on disk."""
    seconds: float
    resumed_shards: int
    """Shards taken over from an interrupted build."""
    advice: list[str]
    """The options to change, where the selection took most of a small source."""


def advise(kept: int, under_thresholds: int, terms: int, rare_terms: int) -> list[str]:
    """The paper's thresholds suit a large wiki."""
    advice = []
    if kept < min(_SMALL_INDEX, under_thresholds):
        advice.append("Most articles were too short or too little linked. --min-words 0 --min-links 0 keeps them.")
    if kept < _SMALL_INDEX and rare_terms > terms:
        advice.append("In an index this small most words are rare, and were dropped. --min-df 1 keeps them.")
    return advice
