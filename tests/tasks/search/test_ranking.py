import math
import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from esa_search import ESA, Collection, InputError, build
from esa_search.tasks.search import postings, segments
from support.corpus import random_documents

DOCUMENTS = random_documents(120, seed=3, vocabulary=200, longest=40)
queries = st.lists(st.integers(0, 220).map("w{}".format), min_size=1, max_size=5).map(" ".join)


@pytest.fixture(scope="module")
def esa(tmp_path_factory):
    return ESA(build(random_documents(50, vocabulary=200), tmp_path_factory.mktemp("base") / "index").index)


@pytest.fixture(scope="module")
def random_collection(tmp_path_factory, esa):
    return Collection.build(DOCUMENTS, tmp_path_factory.mktemp("random") / "collection", esa)


def naive_bm25(query):
    counts = [Counter(f"{title} {text}".split()) for title, text in DOCUMENTS]
    mean = sum(own.total() for own in counts) / len(counts)
    scores = Counter()
    for word in query.split():
        having = [id for id, own in enumerate(counts) if word in own]
        idf = math.log(1 + (len(counts) - len(having) + 0.5) / (len(having) + 0.5))
        for id in having:
            tf, damper = counts[id][word], 1.2 * (0.25 + 0.75 * counts[id].total() / mean)
            scores[id] += idf * tf * 2.2 / (tf + damper) / len(query.split())
    return dict(scores)


def scores(collection, query, **options):
    return {hit.id: hit.score for hit in collection.search(query, 1000, **options)}


@given(queries)
def test_bm25_agrees_with_the_textbook(random_collection, query):
    assert scores(random_collection, query, mode="bm25") == pytest.approx(naive_bm25(query), rel=1e-4)


@pytest.mark.parametrize("query", ["w3", "w50 w120 w9"])
def test_concept_scores_are_cosines_and_fusion_mixes_the_two(random_collection, esa, query, monkeypatch):
    monkeypatch.setattr("esa_search.tasks.search.searcher.FUSED_CONCEPTS", 64)
    vectors = esa.transform([query, *(f"{title} {text}" for title, text in DOCUMENTS)]).toarray()
    concepts, words = scores(random_collection, query, mode="concepts"), naive_bm25(query)
    assert [concepts.get(id, 0) for id in range(120)] == pytest.approx(vectors[1:] @ vectors[0], abs=0.01)
    having = (sum(word in f"{title} {text}".split() for title, text in DOCUMENTS) for word in query.split())
    norm = math.hypot(*(math.log(121 / (count + 0.5)) for count in having)) / len(query.split())
    parts = {id: (words.get(id, 0) / norm, math.sqrt(concepts.get(id, 0))) for id in words.keys() | concepts.keys()}
    fused = Counter({id: word + 2 * root for id, (word, root) in parts.items()})
    best = [parts[id] for id, _ in fused.most_common(5)]
    confidence = max(1 - (1 - root) * math.exp(-0.7 * word**3) for word, root in best)
    expected = {id: confidence * score / max(fused.values()) for id, score in fused.items()}
    assert scores(random_collection, query, feedback=False) == pytest.approx(expected, abs=1e-4)


@given(queries | st.text(), st.integers(1, 15))
def test_fewer_hits_are_the_first_of_more(random_collection, query, k):
    hits = random_collection.search(query, 30)
    assert random_collection.search(query, k) == hits[:k]
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert all(0 < hit.score <= 1 for hit in hits)


def test_segments_threads_pickling_and_a_full_cache_change_nothing(random_collection, esa, tmp_path, monkeypatch):
    asked = [f"w{n} w{3 * n}" for n in range(12)]
    expected = [*map(random_collection.search, asked)]
    assert random_collection.search_batch(asked) == expected
    monkeypatch.setattr(segments, "SEGMENT_BYTES", 1)
    monkeypatch.setattr(postings, "_MOST_BYTES", 1)
    split = Collection.build([DOCUMENTS[:50], DOCUMENTS[50:]], tmp_path / "split", esa)
    assert len(list(split.folder.glob("*.trm"))) == 2
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(pickle.loads(pickle.dumps(split)).search, asked[::-1])) == expected[::-1]


def test_a_document_is_found_by_meaning_and_explained(collection):
    first, second = collection.search("bank", 2)
    assert {first.title, second.title} == {"Mortgage", "Savings"}
    assert (first.concepts[0].title, first.words) == ("Bank", ())
    assert collection.search("bank", mode="bm25") == []


def test_a_word_that_the_knowledge_base_lacks_is_found_as_written(collection, notes):
    hit = collection.search("about Xk9000?")[0]
    assert (hit.title, hit.text) == notes[hit.id] == notes[5]
    assert hit.words == ("Xk9000",)


def test_feedback_reaches_documents_by_the_best_ones_words(small_esa, tmp_path):
    documents = [("a", "quux zorb blick"), ("b", "zorb blick"), ("c", "frob")]
    made = Collection.build(documents, tmp_path / "made", small_esa)
    assert [hit.title for hit in made.search("quux")] == ["a", "b"]
    assert [hit.title for hit in made.search("quux", feedback=False)] == ["a"]


def test_a_query_is_never_parsed(collection):
    assert collection.search('text:(loan* NOT "interest')[0].title == "Mortgage"
    assert collection.search("*") == collection.search("") == []


def test_similar_documents_leave_out_the_document_itself(collection):
    hits = collection.similar("vet visit")
    assert (hits[0].title, hits[0].words) == ("Walk", ("cat", "fur"))
    assert 0 not in [hit.id for hit in hits]
    assert collection.similar(2, mode="concepts")[0].title == "Savings"


@pytest.mark.parametrize("document", ["Nowhere", 1, 99, None])
def test_an_unknown_document_is_refused(collection, document):
    with pytest.raises(InputError, match="no document"):
        collection.similar(document)


@pytest.mark.parametrize("options", [{"k": 0}, {"mode": "hybrid"}, {"query": ["cat"]}, {"min_score": "high"}])
def test_bad_arguments_are_refused(collection, options):
    with pytest.raises(InputError):
        collection.search(**{"query": "cat"} | options)
