"""Plain text, which is titled by its file's name."""

from esa_indexer.sources.formats import DocumentFormat


def read_plain_text(text: str) -> tuple[str, str]:
    return "", text


PLAIN_TEXT = DocumentFormat(name="text", suffixes=(".txt", ".text", ".rst"), parse=read_plain_text, is_slow=False)
