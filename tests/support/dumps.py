"""Writes small MediaWiki dumps."""

import bz2
import gzip
import lzma
import pickle
from xml.sax.saxutils import escape, quoteattr

FOOTER = "</mediawiki>\n"
_PACKERS = {".bz2": bz2.compress, ".gz": gzip.compress, ".xz": lzma.compress}


def header(name="enwiki", language="en", namespaces=None, version="0.11", case="first-letter"):
    namespaces = namespaces or {1: "Talk", 6: "File", 10: "Template", 14: "Category"}
    listed = "".join(f'<namespace key="{key}">{escape(text)}</namespace>' for key, text in namespaces.items())
    dbname = f"<dbname>{name}</dbname>" if name else ""
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{version}/" version="{version}" '
        f'xml:lang="{language}">\n<siteinfo>{dbname}'
        f"<base>https://{language}.wikipedia.org/wiki/Main_Page</base><case>{case}</case>"
        f'<namespaces><namespace key="0" />{listed}</namespaces></siteinfo>\n'
    )


def revision(text, timestamp="2020-01-01T00:00:00Z", number=1):
    return f"<revision><id>{number}</id><timestamp>{timestamp}</timestamp><text>{escape(text)}</text></revision>"


def page(title, text="", namespace=0, redirect=None, revisions=None):
    """With namespace=None the page has no <ns>, as in old schemas."""
    return (
        f"<page><title>{escape(title)}</title>"
        + ("" if namespace is None else f"<ns>{namespace}</ns>")
        + ("" if redirect is None else f"<redirect title={quoteattr(redirect)} />")
        + "".join(revisions or [revision(text)])
        + "</page>\n"
    )


def write_dump(path, pages, encoding="utf-8", **site):
    """`pages` come from `page`; the path's suffix picks the compression."""
    data = (header(**site) + "".join(pages) + FOOTER).encode(encoding)
    path.write_bytes(_PACKERS.get(path.suffix, bytes)(data))
    return path


def write_multistream(path, pages, pages_per_stream=100, footer=FOOTER, **site):
    groups = ["".join(pages[at : at + pages_per_stream]) for at in range(0, len(pages), pages_per_stream)]
    path.write_bytes(b"".join(bz2.compress(part.encode()) for part in [header(**site), *groups, footer] if part))
    return path


def records(source):
    """All of a source's records, with each batch pickled as it is for a worker."""
    return [record for batch in source.batches() for record in pickle.loads(pickle.dumps(batch.parse))()]
