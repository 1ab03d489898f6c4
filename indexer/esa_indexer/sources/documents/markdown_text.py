"""The title of a Markdown file and the words that its reader sees."""

from functools import cache
from typing import TYPE_CHECKING

from esa_indexer.sources.documents.html_text import read_html
from esa_indexer.sources.formats import DocumentFormat

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


def read_markdown(source: str) -> tuple[str, str]:
    """The title from the front matter or the first top heading, or else empty, and the text."""
    from esa_indexer.sources.documents.front_matter import split_front_matter

    title, body = split_front_matter(source)
    heading, text = read_html(f"<body>{_parser().render(body)}")
    return title or heading, text


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


MARKDOWN = DocumentFormat(name="Markdown", suffixes=(".md", ".markdown", ".mdown", ".mkd"), parse=read_markdown)
