"""One analyzer for all of a knowledge base's text fields."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from types import MethodType
from typing import Any

from whoosh.analysis import Composable


def are_equal(analyzer: Any, other: Any) -> bool:
    return bool(_settings(analyzer) == _settings(other))


class FieldAnalyzers:
    """Fields with equal analyzers share their terms. Otherwise each term gets a one-byte prefix for its analyzer."""

    def __init__(self, analyzers: Mapping[str, Any]) -> None:
        self._distinct: list[Any] = []
        settings: list[Any] = []
        groups = {}
        for field, analyzer in analyzers.items():
            if (own := _settings(analyzer)) not in settings:
                settings.append(own)
                self._distinct.append(analyzer)
            groups[field] = settings.index(own)
        several = len(self._distinct) > 1
        self.prefixes = {field: _prefix(group).encode() if several else b"" for field, group in groups.items()}
        self.analyzer = self._prefixed_tokens if several else self._distinct[0]

    def in_field(self, field: str, terms: Sequence[bytes]) -> Sequence[bytes]:
        """The terms without their prefix. Those of another analyzer become a term that no field has."""
        prefix = self.prefixes.get(field)
        return [term[1:] if term.startswith(prefix) else b"\xff" for term in terms] if prefix else terms

    def _prefixed_tokens(self, text: str, **options: Any) -> Iterator[Any]:
        for group, analyzer in enumerate(self._distinct):
            for token in analyzer(text, **options):
                prefixed = token.copy()
                prefixed.text = _prefix(group) + token.text
                yield prefixed


def _prefix(group: int) -> str:
    return chr(group + 1)


def _settings(part: Any) -> Any:
    """Comparable with ==, which Whoosh's own is not: it overlooks a stemmer's language."""
    if isinstance(part, list | tuple):
        return [*map(_settings, part)]
    if isinstance(part, dict):
        return {key: _settings(value) for key, value in part.items() if key != "_stem"}
    if isinstance(part, partial):
        return part.func, part.args
    if isinstance(part, MethodType):
        return part.__name__, _settings(part.__self__)
    return (type(part), _settings(vars(part))) if isinstance(part, Composable) or _is_stemmer(part) else part


def _is_stemmer(part: Any) -> bool:
    return type(part).__module__.startswith("whoosh.lang.")
