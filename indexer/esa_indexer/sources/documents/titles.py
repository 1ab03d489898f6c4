"""Titles from a file's properties."""

from esa_indexer.io.names import name_key

_OPENING_CHARACTERS = 2000


def confirmed_title(title: str, text: str) -> str:
    """`title` if the text's opening has it too, else empty. Many files keep their template's title, or "Untitled"."""
    key = name_key(title)
    return title if key and key in name_key(text[:_OPENING_CHARACTERS]) else ""
