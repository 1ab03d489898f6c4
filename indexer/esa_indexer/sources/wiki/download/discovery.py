"""Finds the newest complete dump of a wiki."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from esa_indexer.base.errors import DownloadError
from esa_indexer.sources.wiki.download.server import Server

RUNS_TO_TRY = 6
_CHECKSUM_LINE = re.compile(r"([0-9a-fA-F]{40,64})\s+\*?(?:\./)?(.+)")


@dataclass(frozen=True)
class DumpFile:
    """One file of a dump."""

    name: str
    """It matched a pattern of ours, so it is safe as a file name."""
    path: str
    """On the server."""
    algorithm: str
    checksum: str
    size: int = 0
    """0 if the server does not say."""


def newest_dump(server: Server, wiki: str) -> list[DumpFile]:
    """The parts, in page order."""
    for listed in chain(_content_exports(server, wiki), _legacy_dumps(server, wiki)):
        # A mirror may have the checksums before it has all the files.
        parts = []
        for part in listed:
            size = server.size(part.path)
            if size is None:
                break
            parts.append(replace(part, size=size))
        if listed and len(parts) == len(listed):
            return parts
    raise DownloadError(
        f"{server.name} has no complete dump of {wiki}. Check the wiki's name, or use another `mirror`."
    )


def _content_exports(server: Server, wiki: str) -> Iterator[list[DumpFile]]:
    """Newest first. A run that is still going has no SHA256SUMS, and so no parts."""
    runs = f"other/mediawiki_content_current/{wiki}/"
    for date in _dates(server.text(runs), r"\d{4}-\d\d-\d\d") or _recent_months():
        folder = f"{runs}{date}/xml/bzip2/"
        by_first_page = {}
        for name, checksum in _checksums(server.text(f"{folder}SHA256SUMS")).items():
            if match := re.fullmatch(rf"{wiki}-{date}(?:-p(\d{{1,12}})[pr0-9]{{0,40}})?\.xml\.bz2", name):
                by_first_page[int(match[1] or 0), name] = DumpFile(name, folder + name, "sha256", checksum)
            elif name.endswith(".xml.bz2"):
                # To pass over it would make part of a wiki look like all of it.
                raise DownloadError(
                    f"{server.name}/{folder}SHA256SUMS lists {name[:100]!r}, which is no part of this dump. "
                    "Use another `mirror`."
                )
        yield [by_first_page[key] for key in sorted(by_first_page)]


def _legacy_dumps(server: Server, wiki: str) -> Iterator[list[DumpFile]]:
    """Newest first. Only a file of the whole wiki will do: numbered parts are listed before all are made."""
    for run in [*_dates(server.text(f"{wiki}/"), r"\d{8}"), "latest"]:
        prefix = f"{wiki}/{run}/{wiki}-{run}-"
        checksums = _checksums(server.text(f"{prefix}sha1sums.txt"))
        # Multistream comes first, as it can be decompressed on all cores.
        for kind in ("pages-articles-multistream.xml.bz2", "pages-articles.xml.bz2"):
            for name, checksum in checksums.items():
                # Under `latest` the list has dated names, and the files do not.
                if re.fullmatch(rf"{wiki}-(?:\d{{8}}|latest)-{re.escape(kind)}", name):
                    yield [DumpFile(name, prefix + kind, "sha1", checksum)]


def _dates(listing: str, pattern: str) -> list[str]:
    found = re.findall(rf"""href=["']?(?:[^"'<>\s]{{0,200}}/)?({pattern})/?["'>]""", listing, re.I | re.ASCII)
    return sorted(set(found), reverse=True)[:RUNS_TO_TRY]


def _recent_months() -> list[str]:
    today = datetime.datetime.now(datetime.UTC)
    months = (divmod(today.year * 12 + today.month - 1 - back, 12) for back in range(RUNS_TO_TRY))
    return [f"{year}-{month + 1:02}-01" for year, month in months]


def _checksums(text: str) -> dict[str, str]:
    """By file name, from the output of sha256sum or sha1sum."""
    lines = (_CHECKSUM_LINE.fullmatch(line.strip()) for line in text.splitlines())
    return {line[2]: line[1].lower() for line in lines if line}
