"""Other measures of relatedness, for the accuracy page."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from esa_indexer.analysis.word_analysis import terms_of
from esa_indexer.base.rows import Array
from esa_search import ESA

Measure = Callable[[Sequence[tuple[str, str]]], Array]
_LSA_DIMENSIONS = 300
_MINILM = "Xenova/all-MiniLM-L6-v2"  # the ONNX export of sentence-transformers/all-MiniLM-L6-v2
_MINILM_TOKENS, _MINILM_BATCH_TOKENS, _MINILM_DIMENSIONS = 256, 1024, 384


def bag_of_words_and_lsa(esa: ESA) -> dict[str, Measure]:
    """On the same concepts and terms as `esa`."""
    from scipy.sparse import csc_matrix
    from sklearn.feature_extraction.text import CountVectorizer

    base = esa.knowledge
    terms = base.terms()
    starts, concepts, counts = base.occurrences(terms).text
    tfidf = TfidfTransformer(sublinear_tf=True)
    corpus = tfidf.fit_transform(
        csc_matrix((counts.astype(np.float32), concepts, starts), (base.size, len(terms))).tocsr()
    )
    svd = TruncatedSVD(_LSA_DIMENSIONS, random_state=0).fit(corpus)
    counter = CountVectorizer(
        analyzer=lambda text: terms_of(base.analyzer, text), vocabulary=[term.decode() for term in terms]
    )

    def bag(texts: Sequence[str]) -> Any:
        return tfidf.transform(counter.transform(texts))

    return {
        "TF-IDF bag of words": _cosines(bag),
        f"LSA, {_LSA_DIMENSIONS} dimensions": _cosines(lambda texts: svd.transform(bag(texts))),
    }


def minilm() -> Measure:
    return _cosines(minilm_embedder())


def minilm_embedder() -> Callable[[Sequence[str]], Array]:
    """It gives rows of norm 1."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer, Truncation

    settings = Tokenizer.from_file(hf_hub_download(_MINILM, "tokenizer.json"))
    settings.padding, settings.truncation = None, Truncation(_MINILM_TOKENS)
    tokenizer = settings.compile()
    session = onnxruntime.InferenceSession(hf_hub_download(_MINILM, "onnx/model.onnx"))

    def embed(texts: Sequence[str]) -> Array:
        """In batches of one length, which need no padding."""
        tokens = [tokenizer.encode(text).ids for text in texts]
        lengths, vectors = np.array([*map(len, tokens)]), np.zeros((len(texts), _MINILM_DIMENSIONS), np.float32)
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            for batch in np.array_split(alike, len(alike) * length // _MINILM_BATCH_TOKENS + 1):
                ids = np.array([tokens[at] for at in batch])
                inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
                vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
        return normalize(vectors)

    return embed


def _cosines(vectors_of: Callable[[Sequence[str]], Any]) -> Measure:
    def measure(pairs: Sequence[tuple[str, str]]) -> Array:
        texts, rows = np.unique(np.array(pairs, object), return_inverse=True)
        vectors = normalize(vectors_of(texts.tolist()))
        a, b = (vectors[side] for side in rows.reshape(-1, 2).T)
        return np.asarray((a * b if isinstance(a, np.ndarray) else a.multiply(b)).sum(axis=1)).ravel()

    return measure
