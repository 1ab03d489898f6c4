"""Wikitext to the words that a reader sees, with the page's links and categories."""

from esa_indexer.wikitext.page import Page
from esa_indexer.wikitext.render import render
from esa_indexer.wikitext.site import Site

__all__ = ["Page", "Site", "render"]
