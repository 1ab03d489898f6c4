"""From a wiki's name to its newest dump, verified, on disk."""

from esa_indexer.sources.wiki.download.wikis import BuildCheck, Download, fetch_dump, is_wiki_name

__all__ = ["BuildCheck", "Download", "fetch_dump", "is_wiki_name"]
