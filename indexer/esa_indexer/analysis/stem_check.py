"""Notices when the installed stemmer no longer gives the stems that an index holds."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any

import Stemmer

from esa_indexer.analysis.languages import stemmer_name
from esa_indexer.base.errors import BadIndexError

_SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 50, 20_000
# English words whose stems have changed between Snowball's releases.
_KNOWN_TO_CHANGE = (
    "added", "biologist", "emergency", "evening", "international", "lateral", "organization", "pasted", "skis",
    "university",
)  # fmt: skip


def sample_of(texts: Sequence[str]) -> str:
    """Enough running text for `record_stems`."""
    return " ".join(text[:_SAMPLE_CHARACTERS] for text in texts[:_SAMPLE_TEXTS])[:_SAMPLE_CHARACTERS]


def record_stems(language: str, text: str) -> dict[str, str] | None:
    """What to store with an index, given a sample of its text. None for a language with no stemmer."""
    if not (stemmer := stemmer_name(language)):
        return None
    sample = " ".join(sorted({*filter(str.isalpha, text.lower().split()), *_KNOWN_TO_CHANGE}))
    return {"stemmer": stemmer, "release": Stemmer.version(), "words": sample, "digest": _digest(stemmer, sample)}


def narrowed_stems(record: dict[str, str], are_wanted: Callable[[list[str]], list[bool]]) -> dict[str, str]:
    """The record, for only those of its words whose stems `are_wanted`."""
    words = record["words"].split()
    wanted = compress(words, are_wanted(Stemmer.Stemmer(record["stemmer"], 0).stemWords(words)))
    sample = " ".join(sorted({*wanted, *_KNOWN_TO_CHANGE}))
    return record | {"words": sample, "digest": _digest(record["stemmer"], sample)}


def check_stems(record: dict[str, Any], where: str) -> None:
    if _digest(record["stemmer"], record["words"]) != record["digest"]:
        raise BadIndexError(
            f"{where} was built with PyStemmer {record['release']}, and the installed PyStemmer gives other stems, "
            "so words would go unmatched. Install that release, or build the index again."
        )


def _digest(stemmer: str, sample: str) -> str:
    stems = Stemmer.Stemmer(stemmer, 0).stemWords(sample.split())
    return hashlib.sha256(" ".join(stems).encode()).hexdigest()
