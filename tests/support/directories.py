"""Writes one small web directory in each of its formats.

A directory is {path: [(url, title, description), ...]}, and descriptions are {path: HTML}.
"""

import io
import tarfile
from collections import Counter
from xml.sax.saxutils import escape

from esa_indexer.index.document import Document
from esa_indexer.sources.odp.source import open_directory
from esa_indexer.sources.source import ReadOptions, Skipped

RDF_START = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<RDF xmlns:r="http://www.w3.org/TR/RDF/" '
    'xmlns:d="http://purl.org/dc/elements/1.0/" xmlns="http://dmoz.org/rdf/">\n'
)


def sites(word, count):
    return [(f"http://{word}{n}.example/", f"{word}{n}", f"All about {word}") for n in range(count)]


def content_rdf(directory):
    records = []
    for path, listed in directory.items():
        records.append(f'<Topic r:id="Top/{escape(path)}">\n<catid>1</catid>\n</Topic>\n')
        records += [
            f'<ExternalPage about="{escape(url)}">\n<d:Title>{escape(title)}</d:Title>\n<d:Description>'
            f"{escape(text)}</d:Description>\n<topic>Top/{escape(path)}</topic>\n</ExternalPage>\n"
            for url, title, text in listed
        ]
    return f"{RDF_START}{''.join(records)}</RDF>\n".encode()


def structure_rdf(descriptions):
    records = [
        f'<Topic r:id="Top/{escape(path)}">\n<d:Description>{escape(text)}</d:Description>\n</Topic>\n'
        for path, text in descriptions.items()
    ]
    return f"{RDF_START}{''.join(records)}</RDF>\n".encode()


def curlie_tables(directory, descriptions):
    content = structure = ""
    for number, (path, listed) in enumerate(directory.items(), 1):
        content += "".join(f"{url}\t{title}\t{text}\t{number}\n" for url, title, text in listed)
        structure += f"{number}\t{path}\t{len(listed)}\t{descriptions.get(path, '')}\t\t\n"
    return {"rdf-Top-c.tsv": content.encode(), "rdf-Top-s.tsv": structure.encode()}


def archive(files, mode="w:gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(f"curlie-rdf/{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def write(folder, files):
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return [folder / name for name in files]


def read(paths, **options):
    """The concepts' texts by title, and what was skipped by reason."""
    source = open_directory(paths, ReadOptions(**options))
    records = [record for batch in source.batches() for record in batch.parse()]
    documents = [record for record in records if isinstance(record, Document)]
    texts = {document.title: document.text for document in documents}
    assert len(texts) == len(documents)
    return texts, Counter(record.reason for record in records if isinstance(record, Skipped))
