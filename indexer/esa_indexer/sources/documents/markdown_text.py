"""The title of a Markdown file and the words that its reader sees."""

import re

from markdown_it import MarkdownIt

from esa_indexer.sources.documents.html_text import read_html

FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=[\w\"'-]+[ \t]*[:=])(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
TITLE_FIELD = re.compile(r"^title[ \t]*[:=][ \t]*([^\s|>].*)", re.M | re.I)
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read_markdown(source: str) -> tuple[str, str]:
    """The title from the front matter or the first top heading, or else empty, and the text."""
    title = ""
    if matter := FRONT_MATTER.match(source):
        source = source[matter.end() :]
        if field := TITLE_FIELD.search(matter[2]):
            title = field[1].strip().strip("\"'")
    heading, text = read_html(f"<body>{MARKDOWN.render(source)}")
    return title or heading, text
