"""Where a text names its concepts, and why each ranks where it does."""

from typing import Any, NamedTuple

from esa_search.results.concepts import Concept


class Mention(NamedTuple):
    """`text[start:end]` is a name of the concept."""

    start: int
    end: int
    concept: Concept

    def to_dict(self) -> dict[str, Any]:
        return {"start": self.start, "end": self.end, "concept": self.concept._asdict()}


class Reason(NamedTuple):
    signal: str
    description: str
    contribution: float
    """To the concept's log odds."""


class ConceptExplanation(NamedTuple):
    """The `reasons` add up to `log_odds`, and the concept's weight is 1 / (1 + exp(-log_odds))."""

    concept: Concept
    log_odds: float
    name: str | None
    """As the text writes it; None if the text only evokes the concept."""
    words: tuple[str, ...]
    """Those that evoke it, strongest first."""
    reasons: list[Reason]
    """From the most in favour to the most against."""

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON."""
        reasons = [reason._asdict() for reason in self.reasons]
        return self.concept._asdict() | {
            "log_odds": self.log_odds,
            "name": self.name,
            "words": self.words,
            "reasons": reasons,
        }
