"""One analyzer for all of a knowledge base's text fields."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from types import MethodType
from typing import Any

from whoosh.analysis import Composable


class FieldAnalyzers:
    """Fields that analyse alike share their terms. Otherwise a term starts with its analyzer's mark."""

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
        self.marks = {field: _mark(group).encode() if several else b"" for field, group in groups.items()}
        self.analyzer = self._marked_tokens if several else self._distinct[0]

    def in_field(self, field: str, terms: Sequence[bytes]) -> Sequence[bytes]:
        """The terms as the field spells them. Those of other analyzers become bytes that no field has."""
        mark = self.marks.get(field)
        return [term[1:] if term.startswith(mark) else b"\xff" for term in terms] if mark else terms

    def _marked_tokens(self, text: str, **options: Any) -> Iterator[Any]:
        for group, analyzer in enumerate(self._distinct):
            for token in analyzer(text, **options):
                marked = token.copy()
                marked.text = _mark(group) + token.text
                yield marked


def _mark(group: int) -> str:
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
