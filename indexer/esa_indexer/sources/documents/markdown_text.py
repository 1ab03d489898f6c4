"""The title of a Markdown file and the words that its reader sees."""

import re

from esa_indexer.sources.documents.html_text import read_html
from esa_indexer.sources.documents.markdown_tags import mask_prose_tags, unmask
from esa_indexer.sources.formats import DocumentFormat
from esa_indexer.sources.skipped import UnreadableError

MAX_MARKS = 2_000_000
"""The limit on line ends and markup characters. The parser makes a node for each, and aborts if memory runs out."""
_MARKS = "\n<>[]*_`~&\\"

_TABLE_RULE = re.compile(r"^(?=.*\|)(?=.*-)[-|:> \t]++$", re.M)
_FOOTNOTE_LABEL = re.compile(r"^\[\^[^\]\n]++\]:", re.M)


def read_markdown(source: str) -> tuple[str, str]:
    """The title from the front matter or the first top heading, or else empty, and the text."""
    import cmarkgfm

    from esa_indexer.sources.documents.front_matter import split_front_matter

    if len(source) > MAX_MARKS and sum(map(source.count, _MARKS)) > MAX_MARKS:
        raise UnreadableError(f"has over {MAX_MARKS:,} line ends and markup characters. Split it, or name it .txt.")
    title, body = split_front_matter(source)
    # CommonMark would take a footnote of one word for a link's target.
    body = _FOOTNOTE_LABEL.sub("", body)
    body = "\n\n".join(map(_without_table_markup, body.split("\n\n")))
    keep_html = cmarkgfm.Options.CMARK_OPT_UNSAFE
    html = cmarkgfm.markdown_to_html_with_extensions(mask_prose_tags(body), keep_html, ["strikethrough"])
    heading, text = map(unmask, read_html(f"<body>{html}"))
    return title or heading, text


def _without_table_markup(block: str) -> str:
    """The parser's own tables drop the cells that a row has beyond the header's."""
    rows, rules = _TABLE_RULE.subn("", block) if "|" in block else (block, 0)
    return rows.replace("|", " ") if rules else block


MARKDOWN = DocumentFormat(name="Markdown", suffixes=(".md", ".markdown", ".mdown", ".mkd"), parse=read_markdown)
