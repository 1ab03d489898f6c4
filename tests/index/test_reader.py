"""`Index` against stock Whoosh, on several segments with deletions."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esa_indexer.index.reader import Index
from support.corpus import ANIMALS_AND_THINGS
from support.stock import add, delete, stock_postings, write


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    stock = add(write(tmp_path_factory.mktemp("stock"), ANIMALS_AND_THINGS[:6]), ANIMALS_AND_THINGS[6:])
    delete(stock, "Dog", "Jaguar")
    return stock


@given(st.lists(st.integers(0, 7), min_size=1, unique=True))
def test_a_subset_is_the_same_documents_renumbered(stock, docs):
    whole = Index(Path(stock.storage.folder))
    subset, postings = whole.subset(np.array(docs)), stock_postings(stock, "body")
    titles = [stored["title"] for stored in stock.searcher().documents()]
    expected = [[counts.get(doc, 0) for doc in docs] for counts in postings.values()]
    assert subset.postings("body", list(postings)).to_csr(len(docs)).toarray().tolist() == expected
    assert subset.lengths("body").tolist() == np.sum(expected, axis=0).tolist()
    assert subset.column("title").tolist() == [titles[doc] for doc in docs]
    assert subset.stored(len(docs) - 1) == {"title": titles[docs[-1]]}
    assert subset.identity != whole.identity
