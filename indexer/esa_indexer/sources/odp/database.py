"""A directory in a temporary SQLite file. Sites, categories and pages come in any order and need not fit in memory."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from esa_indexer.sources.odp.addresses import address_of
from esa_indexer.sources.odp.entries import Category, Entry, ListedSite
from esa_indexer.sources.source import Skipped

PAGES_PER_SITE = 10
_NOT_ENGLISH = re.compile(r"(?:World|Adult/World|Kids_and_Teens/International|Netscape/International)(?:/|$)")
_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f]")
# It sorts before every character of a name, so a category is followed directly by all that lie under it.
_SEPARATOR = "\x01"
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -65536;
    CREATE TABLE categories (key TEXT PRIMARY KEY, path TEXT, description TEXT, kept INTEGER);
    CREATE TABLE sites (key TEXT, address TEXT, text TEXT);
    CREATE TABLE pages (site TEXT, address TEXT, text TEXT, PRIMARY KEY (site, address));
"""


class CategoryContents(NamedTuple):
    """A category with its sites, before any merging."""

    path: tuple[str, ...]
    description: str
    site_count: int
    texts: list[str]
    """One for each site, and one for each crawled page."""


class DirectoryDatabase:
    """Call `add` for all entries, then `finish`; then pages may be added and the categories read."""

    def __init__(self, all_languages: bool) -> None:
        self._all_languages = all_languages
        # With no name, SQLite makes a temporary file that is gone even if the process is killed.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(_SCHEMA)
        self._has_pages = False
        self.skipped: Counter[str] = Counter()
        self.site_count = self.unplaced_sites = self.foreign_sites = 0

    def close(self) -> None:
        self._database.close()

    def add(self, entries: Iterable[Entry]) -> None:
        categories, sites = [], []
        for entry in entries:
            if isinstance(entry, ListedSite):
                sites.append((entry.category_key, address_of(entry.url), entry.text))
            elif isinstance(entry, Skipped):
                self.skipped[entry.reason] += 1
            else:
                categories.append(self._category_row(entry))
        self._database.executemany("INSERT INTO sites VALUES (?, ?, ?)", sites)
        self._database.executemany(
            "INSERT INTO categories VALUES (?, ?, ?, ?) "
            "ON CONFLICT (key) DO UPDATE SET description = max(description, excluded.description)",
            categories,
        )

    def finish(self) -> None:
        """Drop the sites that have no kept category."""
        self.unplaced_sites = self._delete("sites", "key NOT IN (SELECT key FROM categories WHERE path != '')")
        self.foreign_sites = self._delete("sites", "key IN (SELECT key FROM categories WHERE NOT kept)")
        self.skipped["site in a category that is not listed"] = self.unplaced_sites
        self.skipped["non-English category"] = self._delete("categories", "NOT kept")
        self._database.execute("CREATE INDEX sites_by_category ON sites (key)")
        (self.site_count,) = self._database.execute("SELECT count(*) FROM sites").fetchone()

    def expect_pages(self) -> None:
        self._database.execute("CREATE INDEX sites_by_address ON sites (address)")
        self._has_pages = True

    def lists(self, address: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM sites WHERE address = ?", [address]).fetchone())

    def wants_page(self, site: str, address: str) -> bool:
        """A site has room for its listed page and for the first few others."""
        held = {row[0] for row in self._database.execute("SELECT address FROM pages WHERE site = ?", [site])}
        return address not in held and (address == site or len(held - {site}) < PAGES_PER_SITE - 1)

    def add_page(self, site: str, address: str, text: str) -> None:
        self._database.execute("INSERT INTO pages VALUES (?, ?, ?)", [site, address, text])

    def categories(self) -> Iterator[CategoryContents]:
        """Parents before their children, and the same whatever the order of the files."""
        rows = self._database.execute(
            "SELECT path, key, description FROM categories WHERE path != '' ORDER BY path, key"
        )
        for path, group in groupby(rows, itemgetter(0)):
            _, keys, descriptions = zip(*group, strict=True)
            # A site that is listed twice in a category counts once.
            sites = dict(sorted(site for key in keys for site in self._sites(key)))
            texts = [*sites.values(), *(text for address in sites for text in self._pages(address))]
            yield CategoryContents(tuple(path.split(_SEPARATOR)), max(descriptions), len(sites), texts)

    def _delete(self, table: str, condition: str) -> int:
        return self._database.execute(f"DELETE FROM {table} WHERE {condition}").rowcount

    def _sites(self, key: str) -> Iterable[tuple[str, str]]:
        return self._database.execute("SELECT address, text FROM sites WHERE key = ?", [key])

    def _pages(self, site: str) -> list[str]:
        if not self._has_pages:
            return []
        rows = self._database.execute("SELECT text FROM pages WHERE site = ? ORDER BY address", [site])
        return [text for (text,) in rows]

    def _category_row(self, category: Category) -> tuple[str, str, str, bool]:
        path = f"{_CONTROL_CHARACTERS.sub('', category.path)}/".removeprefix("Top/").strip("/")
        kept = self._all_languages or not _NOT_ENGLISH.match(path)
        return category.key, path.replace("/", _SEPARATOR), category.description, kept
