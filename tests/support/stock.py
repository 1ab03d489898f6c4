"""Indexes that stock Whoosh writes, and what its public API says that they hold."""

from collections import Counter
from math import log, sqrt

import numpy as np
from whoosh import analysis, fields, index

from support.corpus import ANIMALS_AND_THINGS

TEXTS = ["cat", "Cats chase a mouse", "computer keyboard", "river banks and money", "jet engines of cars", "zzz"]
RECIPES = ["default", "paper"]


def plain_schema(analyzer=None, **options):
    return fields.Schema(
        title=fields.ID(stored=True, unique=True), body=fields.TEXT(analyzer or analysis.StemmingAnalyzer(), **options)
    )


def add(stock, documents, merge=False, optimize=False, **options):
    """One commit. `documents` are dicts or (title, body) pairs."""
    writer = stock.writer(**options)
    for document in documents:
        writer.add_document(**document if isinstance(document, dict) else {"title": document[0], "body": document[1]})
    writer.commit(merge=merge, optimize=optimize)
    return stock


def delete(stock, *titles):
    writer = stock.writer()
    for title in titles:
        writer.delete_by_term("title", title)
    writer.commit(merge=False)


def write(folder, documents=ANIMALS_AND_THINGS, schema=None, indexname=None, **options):
    folder.mkdir(parents=True, exist_ok=True)
    return add(index.create_in(folder, schema or plain_schema(), indexname), documents, **options)


def stock_postings(stock, field):
    """Per term, its count in each live document, which are numbered from 0."""
    with stock.reader() as reader:
        numbers = {doc: number for number, doc in enumerate(reader.all_doc_ids())}
        form = stock.schema[field].format
        postings = {}
        for term in reader.lexicon(field):
            matcher = reader.postings(field, term)
            if form.fixed_value_size() == 0:
                counts = dict.fromkeys(matcher.all_ids(), 1)
            else:
                counts = dict(matcher.items_as("frequency"))
            if counts:
                postings[term] = {numbers[doc]: count for doc, count in counts.items()}
        return postings


def our_postings(esa, field):
    snapshot = esa.knowledge.index
    terms = snapshot.terms(field)
    starts, docs, counts = (part.tolist() for part in snapshot.postings(field, terms))
    return {
        term: dict(zip(docs[start:stop], counts[start:stop], strict=True))
        for term, start, stop in zip(terms, starts, starts[1:], strict=False)
        if stop > start
    }


def assert_same_scores(esa, expected, texts=TEXTS):
    """Concepts are matched by title, since merges renumber them."""
    assert sorted(esa.titles) == sorted(expected.titles)
    ours, theirs = (one.transform(texts).toarray()[:, np.argsort(one.titles)] for one in (esa, expected))
    assert theirs.any()
    np.testing.assert_allclose(ours, theirs, atol=1e-6)
    np.testing.assert_allclose(esa.relatedness_matrix(texts), expected.relatedness_matrix(texts), atol=1e-6)


def counts_by_stock(field_type, text):
    """What `add_document` would index."""
    return Counter({term: count for term, count, _, _ in field_type.index(text, mode="index")})


def paper_vector(documents, text):
    """The published formulas on term counts, for too few documents to be pruned."""
    spread = Counter(term for counts in documents for term in counts)

    def tfidf(counts):
        return {t: (1 + log(n)) * log(len(documents) / spread[t]) for t, n in counts.items() if t in spread}

    query = tfidf(text)
    vector = np.array(
        [
            sum(weight * query.get(term, 0) for term, weight in weights.items())
            / (sqrt(sum(weight**2 for weight in weights.values())) or 1)
            for weights in map(tfidf, documents)
        ]
    )
    return vector / (np.linalg.norm(vector) or 1)


def contents(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}
