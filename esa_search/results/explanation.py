"""A relatedness score, taken apart."""

from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from esa_search.results.display import MOST_ROWS, frame, html_bar, html_key, html_link, html_table

if TYPE_CHECKING:
    from pandas import DataFrame


class SharedConcept(NamedTuple):
    id: int
    title: str
    contribution: float
    """Its part of the score."""
    words_a: tuple[str, ...]
    """The words of the first text that evoke it, strongest first."""
    words_b: tuple[str, ...]
    url: str | None
    source: str | None
    key: str | None = None


class SharedWord(NamedTuple):
    """A word of both texts that the index lacks, and that acts as a concept of its own."""

    word_a: str
    """As the first text has it."""
    word_b: str
    contribution: float


@dataclass(frozen=True)
class Explanation:
    """`score` is the sum of the contributions of `concepts` and `shared_unknown`, `rest` and `background`."""

    score: float
    concepts: list[SharedConcept]
    rest: float
    """What the shared concepts that are not listed contribute."""
    rest_count: int
    background: float
    """What any two texts would share, taken off; never positive."""
    unknown_a: list[str]
    unknown_b: list[str]
    shared_unknown: list[SharedWord] = field(default_factory=list)
    """All of them, strongest first."""

    def remainder(self) -> list[tuple[str, float]]:
        """The named parts of the score other than the listed concepts."""
        words = [(f"(unknown word: {word.word_a})", word.contribution) for word in self.shared_unknown]
        rest = [(f"({self.rest_count:,} more shared concepts)", self.rest)] if self.rest_count else []
        return words + rest + ([("(background: what any two texts share)", self.background)] if self.background else [])

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON."""
        return vars(self) | {
            "concepts": [concept._asdict() for concept in self.concepts],
            "shared_unknown": [word._asdict() for word in self.shared_unknown],
        }

    def to_frame(self) -> "DataFrame":
        """A row per concept, then rows without an id for the remainder: `contribution` sums to the score."""
        others = [(None, name, part, (), (), None, None, None) for name, part in self.remainder()]
        table = frame([*self.concepts, *others], SharedConcept._fields)
        return table if any(concept.key for concept in self.concepts) else table.drop(columns="key")

    def _repr_html_(self) -> str:
        shown, hidden = self.concepts[:MOST_ROWS], self.concepts[MOST_ROWS:]
        longest = max((concept.contribution for concept in shown), default=0)
        rows = []
        for one in shown:
            words = (escape(", ".join(words)) for words in (one.words_a, one.words_b))
            rows.append(
                (html_link(one.title, one.url) + html_key(one.key), html_bar(one.contribution, longest, 4), *words)
            )
        others = self.remainder()
        if hidden:
            others.insert(0, (f"({len(hidden):,} concepts not shown)", sum(one.contribution for one in hidden)))
        rows += [(f"<i>{escape(name)}</i>", f"{part:.4f}", "", "") for name, part in others]
        rows.append(("<b>Relatedness</b>", f"<b>{self.score:.4f}</b>", "", ""))
        return html_table(("Concept", "Adds", "From A", "From B"), rows, [*self.unknown_a, *self.unknown_b])
