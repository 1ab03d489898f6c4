"""Checks the labels and classes that users give."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from esa_indexer.base.checks import is_no_list
from esa_indexer.base.errors import InputError
from esa_indexer.base.rows import Array

MOST_CLASSES = 100_000


def pairs_of(labels: Iterable[str] | Mapping[str, str]) -> Iterable[tuple[str, str]]:
    """Each label's name, with its description or an empty one."""
    if is_no_list(labels):
        raise InputError(f"Give the labels as a list of names or a dict of name to description, not {labels!r:.40}.")
    # A pandas Series is a mapping if its index holds names, and a list otherwise.
    named = list(labels.items()) if hasattr(labels, "items") else []
    if isinstance(labels, Mapping) or any(isinstance(name, str) for name, _ in named):
        return named
    return ((name, "") for name in labels)


def checked(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Names with their descriptions, unless one is empty or repeated, or they are too few or too many."""
    labels: dict[str, str] = {}
    seen = set()
    for name, description in pairs:
        if not isinstance(name, str) or not isinstance(description, str):
            fault = description if isinstance(name, str) else name
            raise InputError(f"A label's name and description must each be a str, not {fault!r:.40}.")
        if not (key := name.strip().casefold()):
            raise InputError(f"Label {len(labels) + 1} is empty. Give it a name.")
        if key in seen:
            raise InputError(f"The label {name!r:.60} is repeated. Give each label once.")
        seen.add(key)
        labels[str(name)] = description
    _check_count(list(labels), "labels")
    return labels


def numbered_classes(classes: Iterable[Any], text_count: int) -> tuple[Array, Array]:
    """The distinct classes of some examples, sorted, and each example's place among them."""
    if is_no_list(classes) or isinstance(classes, Mapping):
        raise InputError(f"Give the classes as a list with one for each text, not {classes!r:.40}.")
    given = list(classes)
    if len(given) != text_count:
        raise InputError(f"There are {text_count:,} texts but {len(given):,} classes. Give one for each text.")
    named = any(isinstance(one, str) for one in given)
    for number, one in enumerate(given, 1):
        whole = isinstance(one, Real | np.bool_) and float(one).is_integer()
        if not ((isinstance(one, str) and one.strip()) if named else whole):
            raise InputError(
                f"Example {number:,} has the class {one!r:.40}. "
                "Give each one class: all names that are not empty, or all whole numbers."
            )
    names, places = np.unique(np.array(given, object if named else None), return_inverse=True)
    _check_count(names.tolist(), "classes")
    return names, places


def _check_count(names: list[Any], kind: str) -> None:
    if len(names) < 2:
        given = f"only {names[0]!r:.60}" if names else "none"
        raise InputError(f"Classifying needs at least two {kind}, but got {given}. Add what else a text may be.")
    if len(names) > MOST_CLASSES:
        raise InputError(f"{len(names):,} {kind} are over the limit of {MOST_CLASSES:,}. Classify in stages.")
