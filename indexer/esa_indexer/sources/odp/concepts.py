"""A merged category as a document of at most 1,000 different terms."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

import numpy as np

from esa_indexer.analysis import TermCounter, make_analyzer
from esa_indexer.base.rows import Array
from esa_indexer.index.document import Document
from esa_indexer.sources.documents.html_text import read_html
from esa_indexer.sources.odp.merging import Branch

MAX_TERMS = 1000
CATEGORY_URL = "https://curlie.org/"


def to_documents(branches: Iterable[Branch]) -> Iterator[Document]:
    cap = TermCap()
    for branch in branches:
        path = "/".join(branch.path)
        title = path.replace("_", " ")
        descriptions = [read_html(description)[1] for description in branch.descriptions]
        yield Document(title, cap.join([title, *descriptions, *branch.texts]), CATEGORY_URL + quote(path))


class TermCap:
    """Keeps the terms that most of a category's texts share, which sheds each site's own boilerplate."""

    def __init__(self) -> None:
        analyzer = make_analyzer("en")
        self._find_words = analyzer.items[0].expression.findall
        self._counter = TermCounter(analyzer)

    def join(self, texts: list[str]) -> str:
        """The texts as one. The first is the category's path, whose terms always stay."""
        text = "\n".join(texts)
        if len(text) <= MAX_TERMS:
            return text
        surplus = self._surplus_terms(texts)
        if not len(surplus):
            return text
        words = self._find_words(text)
        distinct = list(dict.fromkeys(words))
        terms = self._counter.count(distinct)
        dropped = {distinct[row] for row in terms.row_numbers()[np.isin(terms.ids, surplus)].tolist()}
        return " ".join([word for word in words if word not in dropped])

    def _surplus_terms(self, texts: list[str]) -> Array:
        rows = self._counter.count(texts)
        terms, first_use, places, document_frequency = np.unique(
            rows.ids, return_index=True, return_inverse=True, return_counts=True
        )
        if len(terms) <= MAX_TERMS:
            return terms[:0]
        frequency = np.bincount(places, rows.values)
        outside_path = first_use >= rows.starts[1]
        return terms[np.lexsort((first_use, -frequency, -document_frequency, outside_path))[MAX_TERMS:]]
