"""The manual's pages, parsed as Markdown."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


class ManualPage:
    def __init__(self, markdown):
        self.blocks = MarkdownIt("commonmark").enable("table").parse(markdown)
        self.inline = [child for block in self.blocks for child in block.children or ()]

    @property
    def code(self):
        """What stands in backticks or in a code block, without comments and without the output that is shown."""
        spans = [token.content for token in self.inline if token.type == "code_inline"]
        fences = [block.content for block in self.blocks if block.type == "fence" and block.info != "text"]
        return "\n".join([*spans, *(re.sub(r"(?m)(^| )# .*", "", fence) for fence in fences)])

    def names(self, name):
        """Whether the code has it as a whole word: `--index-b` does not name `--index`, nor `index`."""
        return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", self.code) is not None

    @property
    def examples(self):
        """Language and code. Commands that need the network, large files or a server are fenced as `console`."""
        return [(block.info, block.content) for block in self.blocks if block.info in ("bash", "python")]

    @property
    def links(self):
        """Of links and images, leaving out those to other sites."""
        addresses = (token.attrGet("href") or token.attrGet("src") for token in self.inline)
        return [address for address in addresses if address and not re.match("https?:", address)]

    @property
    def anchors(self):
        """As GitHub makes them from the headings."""
        headings = (self.blocks[at + 1] for at, block in enumerate(self.blocks) if block.type == "heading_open")
        return {re.sub(r"[^\w -]", "", heading.content.lower()).replace(" ", "-") for heading in headings}


def read_page(path):
    return ManualPage(path.read_text(encoding="utf-8"))


PAGES = {path: read_page(path) for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
