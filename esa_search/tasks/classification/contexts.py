"""The parts of a text that are each given concepts of their own."""

from collections.abc import Callable

from esa_indexer.analysis.sentences import paragraphs, sentences

LEVELS: dict[str, Callable[[str], list[str]]] = {
    "sentence": sentences,
    "paragraph": paragraphs,
    "document": lambda text: [text],
}
