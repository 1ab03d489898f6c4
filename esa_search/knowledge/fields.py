"""Chooses the fields that hold a concept's text and its name."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from typing import Any

from whoosh import analysis, fields
from whoosh.analysis.analyzers import CompositeAnalyzer  # whoosh3 does not export it from `analysis`

from esa_indexer.base.errors import BadIndexError, InputError
from esa_indexer.index.columns import ALIASES, TITLE
from esa_indexer.index.reader import Index
from esa_indexer.index.schema import TEXT
from esa_indexer.index.stored_names import OUR_NAMES, NameFields

FieldSpec = str | Sequence[str] | Mapping[str, float] | None

_TEXT_NAMES = {"article", "body", "content", "contents", "document", "full_text", "fulltext", "text"}
_TITLE_NAMES = ("title", "name", "headline", "heading", "subject", "label", "caption")
_TITLE_WORDS = ("title", "headline", "subject", "question", "name")
_KEY_NAMES = ("path", "filename", "slug", "url", "key", "id")
_URL_NAMES = ("url", "uri", "link")
_CREDIT_WORDS = {
    "author", "authors", "category", "categories", "creator", "editor", "from", "keywords", "owner", "publisher",
    "sender", "tag", "tags", "to", "user", "username",
}  # fmt: skip
_CODE_WORDS = {
    *_KEY_NAMES, *_URL_NAMES, "created", "date", "datetime", "doi", "file", "filepath", "hash", "href", "image", "isbn",
    "lang", "language", "modified", "price", "pubdate", "published", "sku", "status", "time", "timestamp", "type",
    "updated", "uuid", "year",
}  # fmt: skip
_WORD_OF_A_NAME = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NOT_PROSE = (fields.ID, fields.IDLIST, fields.KEYWORD, fields.NGRAM, fields.SpellField)
_UNSTORED_TITLE_WEIGHT = 3.0
_TERMS_SAMPLED = 2_000
_DIGIT = re.compile(rb"[0-9]")


@dataclass(frozen=True)
class FieldRoles:
    text: dict[str, float]
    """Counts in these fields are added up, with these weights, the least of which is 1."""
    names: NameFields
    has_lead: bool = False
    """Whether the index also counts the terms of each text's lead, as those that we build do."""
    title_words: str | None = None
    """The field whose words earn the recipe's title bonus."""
    was_guessed: bool = False
    """Whether other fields could as well have been the text."""


def choose_fields(index: Index, field: FieldSpec, title_field: str | None) -> FieldRoles:
    schema, notes = index.schema, index.notes
    if notes.is_ours:
        if not (schema[TITLE].stored and all(_has_words(schema[name]) for name in notes.fields or [TEXT])):
            raise ValueError("its fields have changed")
        text = _weights(field or notes.fields or TEXT, index)
        names = OUR_NAMES._replace(title=_checked_title(index, title_field or TITLE))
        if notes.is_build and text.keys() == {TEXT}:
            return FieldRoles({TEXT: 1.0, ALIASES: 1.0}, names, has_lead=True, title_words=TITLE)
        return FieldRoles(text, names, title_words=TITLE if notes.title_words and not field else None)
    prose = [name for name, kind in index.fields().items() if _is_prose(kind) and index.has_terms(name)]
    text, was_guessed = _pick_text(index, prose) if field is None else (_weights(field, index), False)
    stored = stored_fields(index)
    title = _pick_title(index, stored, text) if title_field is None else _checked_title(index, title_field)
    key = unique_field(index)
    names = NameFields(title, _first_named(stored, _URL_NAMES), key if key in stored else None)
    if field is not None:
        return FieldRoles(text, names)
    is_named = title is not None and (title_field is not None or _title_among([title]))
    if not is_named and (unstored := _title_among([name for name in prose if name not in text])):
        text[unstored] = _UNSTORED_TITLE_WEIGHT
    return FieldRoles(text, names, title_words=title if is_named else None, was_guessed=was_guessed)


def stored_fields(index: Index) -> list[str]:
    return [name for name, kind in index.fields().items() if getattr(kind, "stored", False)]


def unique_field(index: Index) -> str | None:
    """The field by which an application tells its documents apart; a stored one if there is a choice."""
    stored = stored_fields(index)
    unique = [name for name, kind in index.fields().items() if getattr(kind, "unique", False)]
    unique = [name for name in unique if name in stored] or unique
    return _first_named(unique or stored, ("id", "key")) or next(iter(unique), None)


def _checked_title(index: Index, name: str) -> str:
    if name not in index.schema or not getattr(index.schema[name], "stored", False):
        raise InputError(f"{index} stores no field {name!r}. It stores: {_listed(stored_fields(index))}.")
    return name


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


def _pick_text(index: Index, prose: list[str]) -> tuple[dict[str, float], bool]:
    """The fields with their weights, and whether they were guessed."""
    if not prose:
        others = [name for name, kind in index.fields().items() if _has_words(kind)]
        raise BadIndexError(f"{index} has no text field, only: {_listed(others)}. Choose with `field`.")
    worded = [name for name in prose if _last_word(name) not in _CODE_WORDS] or prose
    title = _title_among([name for name in prose if _last_word(name) != "question"])
    bodies = [name for name in worded if name != title and name.lower() not in _TITLE_NAMES and not _is_credit(name)]
    sizes = {name: sum(segment.field_lengths.get(name, 0) for segment in index.segments) for name in bodies}
    usual = [name for name in bodies if name.lower() in _TEXT_NAMES]
    if len(usual) == 1 and sizes[usual[0]] >= max(sizes.values()):  # and not when most documents lack it
        return {usual[0]: 1.0}, False
    chosen = bodies or worded
    if len(chosen) > 1:
        chosen = [name for name in chosen if not _holds_numbers(index, name)] or chosen
    return dict.fromkeys(chosen, 1.0), len(bodies or prose) > 1


def _is_credit(name: str) -> bool:
    return _last_word(name.removesuffix("name").removesuffix("Name") or name) in _CREDIT_WORDS


def _holds_numbers(index: Index, field: str) -> bool:
    """Such as dates or codes, whatever the field is called."""
    terms = index.terms(field)
    terms = terms[:: len(terms) // _TERMS_SAMPLED + 1]
    dfs = index.dfs(field, terms)
    return bool(dfs[[bool(_DIGIT.search(term)) for term in terms]].sum() > dfs.sum() / 2)


def _pick_title(index: Index, stored: list[str], text: Mapping[str, float]) -> str | None:
    if title := _title_among(stored):
        return title
    unique = [name for name in stored if getattr(index.schema[name], "unique", False)]
    others = [name for name in stored if name not in text and not isinstance(index.schema[name], fields.BOOLEAN)]
    for candidates in (unique, others, stored):
        if len(candidates) == 1:
            return candidates[0]
    texts = (name for name in stored if name in text)
    return _first_named(stored, _KEY_NAMES) or next(chain(unique, texts, others), None)


def _title_among(names: Sequence[str]) -> str | None:
    """`title`, say, or else `page_title` or `productName`; but not `author_name` or `file_name`."""
    others = _CREDIT_WORDS | _CODE_WORDS
    worded = {_last_word(name): name for name in reversed(names) if others.isdisjoint(_words(name))}
    return _first_named(names, _TITLE_NAMES) or next((worded[word] for word in _TITLE_WORDS if word in worded), None)


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD_OF_A_NAME.findall(name)]


def _last_word(name: str) -> str:
    """It says what a field holds, as in `pubDate`, `created_at` or `image_url`."""
    return next((word for word in reversed(_words(name)) if word not in ("at", "on", "by")), "")


def _first_named(names: Sequence[str], wanted: Sequence[str]) -> str | None:
    by_lower_case = {name.lower(): name for name in names}
    return next((by_lower_case[name] for name in wanted if name in by_lower_case), None)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names) or "none"
