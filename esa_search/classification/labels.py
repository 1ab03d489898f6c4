"""Checks the labels that users name."""

from collections.abc import Iterable, Mapping

from esa_indexer.errors import InputError

MOST_LABELS = 100_000


def described(labels: Iterable[str] | Mapping[str, str]) -> dict[str, str]:
    """Each label's name, with the text that stands for it: the name and its description."""
    if isinstance(labels, str | bytes) or hasattr(labels, "columns") or not isinstance(labels, Iterable):
        raise InputError(
            f"Give the labels as a list of names or a dict of name to description, not {labels!r:.40}."
        )
    pairs = labels.items() if isinstance(labels, Mapping) else ((name, "") for name in labels)
    return described_pairs(pairs)


def described_pairs(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    texts: dict[str, str] = {}
    seen = set()
    for name, description in pairs:
        if not isinstance(name, str) or not isinstance(description, str):
            fault = description if isinstance(name, str) else name
            raise InputError(f"A label's name and description must each be a str, not {fault!r:.40}.")
        if not (key := name.strip().casefold()):
            raise InputError(f"Label {len(texts) + 1} is empty. Give it a name.")
        if key in seen:
            raise InputError(f"The label {name!r:.60} is repeated. Give each label once.")
        if len(texts) == MOST_LABELS:
            raise InputError(f"There are more than {MOST_LABELS:,} labels. Classify in stages.")
        seen.add(key)
        texts[str(name)] = f"{name}\n{description}".replace("_", " ")
    if len(texts) < 2:
        given = f"only {next(iter(texts))!r:.60}" if texts else "none"
        raise InputError(
            f"Classifying needs at least two labels, but got {given}. Add what else a text may be."
        )
    return texts
