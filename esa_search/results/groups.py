"""What clustering returns."""

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from esa_indexer.base.rows import Array
from esa_search.results.concepts import ConceptList
from esa_search.results.display import MOST_ROWS, frame, html_table

if TYPE_CHECKING:
    from pandas import DataFrame


class Cluster(NamedTuple):
    name: str
    """Made of its texts' own words."""
    words: tuple[str, ...]
    """Those that set its texts apart from the others, best first."""
    concepts: ConceptList
    """A weight is the concept's mean weight in its texts."""
    members: list[int]
    """Its texts' positions, the most typical first."""


class Clustering(list[Cluster]):
    """Clusters, the largest first."""

    def __init__(self, clusters: Iterable[Cluster], labels: Array) -> None:
        super().__init__(clusters)
        self.labels = labels
        """For each text, its cluster's position; -1 for a text without words."""

    @property
    def names(self) -> list[str]:
        return [cluster.name for cluster in self]

    def to_frame(self) -> "DataFrame":
        """A row per cluster."""
        return frame(map(_summary, self), ("name", "size", "words", "concepts"))

    def _repr_html_(self) -> str:
        rows = [[escape(str(cell)) for cell in _summary(cluster)] for cluster in self[:MOST_ROWS]]
        return html_table(("Name", "Texts", "Words", "Concepts"), rows, ())

    def __repr__(self) -> str:
        return f"<Clustering: {'; '.join(f'{one.name} ({len(one.members):,})' for one in self) or 'no clusters'}>"


def _summary(cluster: Cluster) -> tuple[str, int, str, str]:
    name, words, concepts, members = cluster
    return name, len(members), ", ".join(words), "; ".join(concept.title for concept in concepts)
