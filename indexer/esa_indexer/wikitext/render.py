"""The steps from wikitext to text. Each takes time in proportion to the page's length."""

from esa_indexer.wikitext.blocks import strip_blocks
from esa_indexer.wikitext.inline import (
    bold_names,
    choose_variants,
    escape_apostrophes,
    strip_emphasis,
    strip_switches,
    tidy,
)
from esa_indexer.wikitext.links import Links
from esa_indexer.wikitext.page import Page
from esa_indexer.wikitext.site import ANY_WIKI, Site
from esa_indexer.wikitext.tags import strip_extensions, strip_html
from esa_indexer.wikitext.templates import Templates


def render(wikitext: str, site: Site = ANY_WIKI) -> Page:
    """The words that a reader sees, lead first and captions and boxes last. Any string is accepted."""
    page = Page()
    links = Links(site, page)
    text = strip_extensions(wikitext.replace("\0", ""), page)
    text = Templates(strip_html(escape_apostrophes(text)), page, links).expand()
    text = links.flatten(choose_variants(text))
    page.bold_names = bold_names(text)
    text = "\n\n".join([text, *links.asides])
    text = links.resolve(strip_emphasis(strip_switches(text, page)))
    page.text = tidy(strip_blocks(text, page))
    page.categories = list(dict.fromkeys(page.categories))
    return page
