"""Chooses the fields that hold a concept's text and its name."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from whoosh import analysis, fields
from whoosh.analysis.analyzers import CompositeAnalyzer  # whoosh3 does not export it from `analysis`

from esa_indexer.base.errors import BadIndexError, InputError
from esa_indexer.index.columns import TITLE
from esa_indexer.index.reader import Index
from esa_indexer.index.schema import ALIASES, TEXT
from esa_indexer.index.stored_names import NameFields

FieldSpec = str | Sequence[str] | Mapping[str, float] | None

_TEXT_NAMES = {"article", "body", "content", "contents", "document", "full_text", "fulltext", "text"}
_TITLE_NAMES = ("title", "name", "headline", "heading", "subject", "label", "caption")
_KEY_NAMES = ("path", "filename", "slug", "url", "key", "id")
_METADATA_NAMES = {"author", "authors", "category", "tags", *_TITLE_NAMES, *_KEY_NAMES}
_URL_NAMES = ("url", "uri", "link")
_NOT_PROSE = (fields.ID, fields.IDLIST, fields.KEYWORD, fields.NGRAM, fields.SpellField)


@dataclass(frozen=True)
class FieldRoles:
    text: dict[str, float]
    """Counts in these fields are added up, with these weights, the least of which is 1."""
    names: NameFields
    has_lead_and_title: bool = False
    """Whether the index also counts the terms of each text's lead and title, as those that we build do."""


def choose_fields(index: Index, field: FieldSpec, title_field: str | None) -> FieldRoles:
    schema, notes = index.schema, index.notes
    if notes.is_ours:
        if not (schema[TITLE].stored and all(_has_words(schema[name]) for name in notes.fields or [TEXT])):
            raise ValueError("its fields have changed")
        field, title_field = field or notes.fields or TEXT, title_field or TITLE
    text = _weights(field, index) if field is not None else {_pick_text(index): 1.0}
    stored = [name for name, kind in index.fields().items() if getattr(kind, "stored", False)]
    if title_field is None:
        title_field = _pick_title(index, stored, text)
    elif title_field not in schema or not getattr(schema[title_field], "stored", False):
        raise InputError(f"{index} stores no field {title_field!r}. It stores: {_listed(stored)}.")
    names = NameFields(title_field, _first_named(stored, _URL_NAMES))
    if notes.is_build and text.keys() == {TEXT}:
        return FieldRoles({TEXT: 1.0, ALIASES: 1.0}, names, has_lead_and_title=True)
    return FieldRoles(text, names)


def _weights(field: Any, index: Index) -> dict[str, float]:
    names = [field] if isinstance(field, str) else field
    if not isinstance(names, Mapping | list | tuple) or not names:
        raise InputError(f"`field` must be a name, a list of names or a dict of name to weight, not {field!r}.")
    weights = dict(names) if isinstance(names, Mapping) else dict.fromkeys(names, 1.0)
    indexed = [name for name, kind in index.fields().items() if _has_words(kind)]
    for name, weight in weights.items():
        if not isinstance(name, str) or name not in index.schema or not _has_words(index.schema[name]):
            raise InputError(f"{index} has no words in a field {name!r}. Choose among: {_listed(indexed)}.")
        if not isinstance(weight, Real) or not 0 < float(weight) < math.inf:
            raise InputError(f"The weight of field {name!r} must be a number above 0, not {weight!r}.")
    return {name: float(weight / min(weights.values())) for name, weight in weights.items()}


def _has_words(kind: Any) -> bool:
    not_words = fields.NUMERIC | fields.BOOLEAN
    return (
        getattr(kind, "format", None) is not None
        and getattr(kind, "indexed", True)
        and getattr(kind, "analyzer", None) is not None
        and not isinstance(kind, not_words)
    )


def _is_prose(kind: Any) -> bool:
    if not _has_words(kind) or isinstance(kind, _NOT_PROSE):
        return False
    return not any(isinstance(step, analysis.NgramFilter | analysis.NgramTokenizer) for step in _steps(kind.analyzer))


def _steps(analyzer: Any) -> list[Any]:
    if isinstance(analyzer, CompositeAnalyzer):
        return [step for item in analyzer.items for step in _steps(item)]
    if isinstance(analyzer, analysis.MultiFilter):
        return [step for item in analyzer.filters.values() for step in _steps(item)]
    return [analyzer]


def _pick_text(index: Index) -> str:
    prose = [name for name, kind in index.fields().items() if _is_prose(kind) and index.has_terms(name)]
    bodies = [name for name in prose if name.lower() not in _METADATA_NAMES]
    for candidates in (prose, bodies, [name for name in bodies if name.lower() in _TEXT_NAMES]):
        if len(candidates) == 1:
            return candidates[0]
    others = [name for name, kind in index.fields().items() if _has_words(kind)]
    problem = f"several text fields: {_listed(prose)}" if prose else f"no text field, only: {_listed(others)}"
    raise BadIndexError(f"{index} has {problem}. Choose with `field`.")


def _pick_title(index: Index, stored: list[str], text: Mapping[str, float]) -> str | None:
    if title := _first_named(stored, _TITLE_NAMES):
        return title
    unique = [name for name in stored if getattr(index.schema[name], "unique", False)]
    others = [name for name in stored if name not in text and not isinstance(index.schema[name], fields.BOOLEAN)]
    for candidates in (unique, others, stored):
        if len(candidates) == 1:
            return candidates[0]
    if not stored or (title := _first_named(stored, _KEY_NAMES)):
        return title
    raise BadIndexError(
        f"{index} has several fields that could name a concept: {_listed(stored)}. Choose with `title_field`."
    )


def _first_named(names: Sequence[str], wanted: Sequence[str]) -> str | None:
    by_lower_case = {name.lower(): name for name in names}
    return next((by_lower_case[name] for name in wanted if name in by_lower_case), None)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names) or "none"
