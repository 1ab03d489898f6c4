"""What a build did."""

from dataclasses import dataclass
from pathlib import Path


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
