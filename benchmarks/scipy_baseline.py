"""ESA as one would write it with a regex, PyStemmer and the pruned term-concept matrix in memory."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import Stemmer
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from benchmarks.peers import THREADS
from esa_indexer.analysis.languages import stemmer_name, stop_words
from esa_indexer.base.rows import stack
from esa_search import ESA
from esa_search.scoring.weighting import Weighting

_CHUNK = 250


class ScipyBaseline:
    """Holds the same term vectors as `esa`; making them is not timed. It skips the background correction."""

    def __init__(self, esa: ESA, language: str) -> None:
        terms = esa.knowledge.terms()
        parts = Weighting(esa.knowledge, esa.recipe, esa.jobs).term_vectors(terms)
        self._matrix = stack(part.vectors.times(part.weights) for part in parts).to_csr(len(esa))
        self._columns = {term.decode(): number for number, term in enumerate(terms)}
        self._find, self._stop = re.compile(r"[^\W_]+").findall, stop_words(language)
        self._stem = Stemmer.Stemmer(stemmer_name(language), 100_000).stemWords

    def _weighted_terms(self, texts: Sequence[str]) -> Any:
        starts, columns, counts = [0], [], []
        for text in texts:
            stems = self._stem([word for word in self._find(text.lower()) if word not in self._stop])
            found = Counter(map(self._columns.get, stems))
            found.pop(None, None)
            columns += found
            counts += found.values()
            starts.append(len(columns))
        weights = 1 + np.log(np.array(counts, np.float32))
        return sparse.csr_matrix((weights, columns, starts), (len(texts), len(self._columns)))

    def transform(self, texts: Sequence[str]) -> Any:
        from sklearn.utils.sparsefuncs_fast import inplace_csr_row_normalize_l2

        vectors = self._weighted_terms(texts) @ self._matrix
        inplace_csr_row_normalize_l2(vectors)
        return vectors

    def pairs(self, pairs: Sequence[tuple[str, str]]) -> Any:
        chunks = (zip(*pairs[first : first + _CHUNK], strict=True) for first in range(0, len(pairs), _CHUNK))
        return np.concatenate([self.transform(a).multiply(self.transform(b)).sum(axis=1).A1 for a, b in chunks])

    def top(self, texts: Sequence[str]) -> Any:
        return sp_matmul_topn(self._weighted_terms(texts), self._matrix, 10, sort=True, n_threads=THREADS)

    def matrix(self, texts: Sequence[str], others: Sequence[str]) -> Any:
        """Dense BLAS, on all cores: the vectors are too full for a sparse product to be quick."""
        return self.transform(texts).toarray() @ self.transform(others).toarray().T
