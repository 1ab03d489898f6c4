"""What holds for any text, batch, thread or process."""

import copy
import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st

from esa_search import ESA, BadIndexError, ConceptList, InputError, build
from esa_search.scoring import batches, matrix
from support.corpus import ANIMALS_AND_THINGS, random_documents

QUERIES = [text for _, text in random_documents(700, seed=5, vocabulary=450, longest=40)]
PAIRS = list(zip(QUERIES[::2], QUERIES[1::2], strict=True))
any_text = st.lists(st.text(max_size=8) | st.sampled_from(["cat", "mouse", "Bank", "747", "the"])).map(" ".join)


@given(any_text, any_text)
def test_scores_are_symmetric_and_in_range(small_esa, a, b):
    score = small_esa.relatedness(a, b)
    assert 0 <= score <= 1
    assert score == pytest.approx(small_esa.relatedness(b, a), abs=1e-11)
    assert small_esa.relatedness(a, a) == (1.0 if small_esa.concepts(a) or small_esa.unknown_words(a) else 0.0)


@pytest.mark.parametrize("text", ["", "   ", "the of", "qwertyzzz", "?!", "\0\ud800", "x" * 40_000])
def test_a_text_with_no_known_word_is_the_zero_vector(small_esa, text):
    assert small_esa.concepts(text) == []
    assert small_esa.relatedness(text, "cat") == 0.0
    assert small_esa.relatedness(text, text) == bool(small_esa.unknown_words(text))
    assert small_esa.explain(text, "cat").score == 0.0
    assert len(small_esa.interpret(text)) == small_esa.transform([text]).nnz == 0


def test_unknown_words_are_named_as_written(small_esa):
    assert small_esa.interpret("The Zebras chase cats, zebra! Okapi").unknown == ["Zebras", "Okapi"]
    why = small_esa.explain("Cats Gnus", "mouse")
    assert (why.unknown_a, why.unknown_b, why.concepts[0].words_a) == (["Gnus"], [], ("Cats",))


def test_query_syntax_is_just_punctuation(small_esa):
    query, plain = 'cat AND NOT (dog^9) "bank"~2 riv* [a TO b]', "cat dog 9 bank 2 riv b"
    assert small_esa.interpret(query).concepts() == small_esa.interpret(plain).concepts()
    assert {one.id for one in small_esa.concepts(query)} == {one.id for one in small_esa.concepts(plain)}


def test_one_document_is_an_index(tmp_path):
    build(ANIMALS_AND_THINGS[:1], tmp_path / "one")
    assert ESA(tmp_path / "one").relatedness("cat", "cat") == 1.0
    assert ESA(tmp_path / "one", "paper").unknown_words("cat") == ["cat"]


def test_equal_weights_survive_pruning_and_rank_by_id(tmp_path):
    build([(f"t{number}", "twin") for number in range(30)], tmp_path / "same")
    assert [c.id for c in ESA(tmp_path / "same", "default,top_concepts=5").concepts("twin", 3)] == [0, 1, 2]


def test_empty_batches_keep_their_shapes(small_esa):
    assert small_esa.concepts_batch([]) == []
    assert small_esa.relatedness_pairs([]).shape == (0,)
    assert small_esa.relatedness_matrix([], ["cat"]).shape == (0, 1)
    assert small_esa.relatedness_matrix(["cat"], []).shape == (1, 0)
    assert small_esa.transform([]).shape == (0, len(small_esa.titles))


def test_k_may_exceed_the_index(small_esa):
    assert [c.title for c in small_esa.concepts("747", 10**12)] == ["Boeing 747"]


def test_any_iterable_is_a_batch(small_esa):
    frame = pd.DataFrame({"a": ["cat", "bank"], "b": ["dog", "river"]}, index=[7, 3])
    expected = small_esa.relatedness_pairs([("cat", "dog"), ("bank", "river")]).tolist()
    assert small_esa.relatedness_pairs(zip(frame.a, frame.b, strict=True)).tolist() == expected
    assert small_esa.relatedness_pairs(frame.to_numpy(str)).tolist() == expected
    assert small_esa.relatedness_matrix(iter(frame.a), frame.b).diagonal() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda esa: esa.concepts_batch("cat"), "not a single str"),
        (lambda esa: esa.transform(pd.DataFrame({"cat": []})), "not a single DataFrame"),
        (lambda esa: esa.relatedness_pairs(["ab", "cd"]), "must be two texts"),
        (lambda esa: esa.relatedness_pairs([("a", "b", "c")]), "must be two texts"),
        (lambda esa: esa.transform(["cat", None]), "position 1 must be a str, not NoneType"),
        (lambda esa: esa.concepts(b"cat"), "bytes"),
        (lambda esa: esa.concepts("cat", 0), "k must be"),
        (lambda esa: esa.relatedness_matrix([""] * 50_000), "over the limit"),
    ],
)
def test_bad_arguments(small_esa, call, message):
    with pytest.raises(InputError, match=message):
        call(small_esa)


def everything(esa, queries=QUERIES):
    return (
        esa.concepts_batch(queries, 5),
        esa.relatedness_pairs(zip(queries[::2], queries[1::2], strict=True)).tolist(),
        esa.relatedness_matrix(queries[:90], queries[-70:]).tolist(),
        esa.transform(queries).toarray().tolist(),
    )


def test_results_do_not_depend_on_chunks_threads_or_the_cache(random_index, monkeypatch):
    expected = everything(ESA(random_index, jobs=1))
    monkeypatch.setattr(batches, "_TEXTS_AT_ONCE", 37)
    monkeypatch.setattr(matrix, "_TERMS_AT_ONCE", 90)
    forgetful = ESA(random_index, jobs=3)
    forgetful.interpreter._cache._most_bytes = 0
    assert everything(forgetful) == expected
    backwards = ESA(random_index)
    assert [backwards.concepts(query, 5) for query in QUERIES[::-1]][::-1] == expected[0]


@pytest.mark.parametrize("with_examples", [False, True])
def test_a_full_cache_keeps_the_terms_that_recur(tmp_path, monkeypatch, with_examples):
    documents = random_documents(150)
    index = build(documents, tmp_path / "index", examples=[("w1", documents[0][0])] if with_examples else None).index
    stream, esa, read = [f"w0 w1 w{number}" for number in range(2, 200)], ESA(index), []
    expected = ESA(index).concepts_batch(stream)
    esa.concepts(stream[0])
    cache, occurrences = esa.interpreter._cache, esa.knowledge.occurrences
    cache._most_bytes, first = cache._terms.bytes_used + 4000, cache._terms
    monkeypatch.setattr(
        esa.knowledge, "occurrences", lambda terms, *rest: read.extend(terms) or occurrences(terms, *rest)
    )
    assert [*map(esa.concepts, stream)] == expected
    assert cache._terms is not first and cache._terms.term_count < len(read) and not {b"w0", b"w1"} & {*read}


def test_a_repeated_text_gets_a_list_of_its_own(small_esa):
    first, _, again = small_esa.concepts_batch(["cat", "dog", "cat"])
    assert first == again == small_esa.concepts("cat") and first is not again and type(again) is ConceptList


def test_threads_share_one_esa(random_index):
    expected = ESA(random_index).relatedness_pairs(PAIRS).tolist()
    esa = ESA(random_index)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda pair: esa.relatedness(*pair), PAIRS)) == expected


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_fork_works_even_while_the_cache_is_locked(random_index):
    esa = ESA(random_index)
    expected = esa.relatedness_pairs(PAIRS).tolist()
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(esa.relatedness_pairs(PAIRS).tolist()), daemon=True)
    with esa.interpreter._cache._lock:
        child.start()
    assert results.get(timeout=60) == expected
    child.join()


def test_a_pickle_holds_the_settings_and_not_the_index(random_index, monkeypatch, tmp_path):
    monkeypatch.chdir(random_index.parent)
    esa = ESA(random_index.name, "paper,window=8")
    expected = esa.relatedness_pairs(PAIRS)
    data = pickle.dumps(esa)
    monkeypatch.chdir(tmp_path)
    assert len(data) < 2000
    for twin in (pickle.loads(data), copy.deepcopy(esa)):
        assert np.array_equal(twin.relatedness_pairs(PAIRS), expected)


def test_an_interruption_leaves_the_esa_usable(random_index, monkeypatch):
    esa = ESA(random_index)

    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(esa.knowledge, "occurrences", interrupt)
        esa.concepts(QUERIES[0])
    assert esa.concepts(QUERIES[0]) == ESA(random_index).concepts(QUERIES[0]) != []


def test_other_stems_are_noticed(small_index, monkeypatch):
    snowball = Stemmer.Stemmer
    monkeypatch.setattr(Stemmer, "Stemmer", lambda language, *rest: snowball("porter", *rest))
    with pytest.raises(BadIndexError, match="gives other stems"):
        ESA(small_index)


def test_an_interpretation_pickles_without_the_index(small_esa):
    interpretation = small_esa.interpret("cat mouse okapi")
    twin = pickle.loads(pickle.dumps(interpretation))
    assert (twin.concepts(3), twin.unknown) == (interpretation.concepts(3), ["okapi"])


FORK_WHILE_COMPILING = """
import os, signal, sys, threading, time
from esa_search import ESA

esa = ESA(sys.argv[1])
threading.Thread(target=esa.concepts_batch, args=([f"cat mouse {n}" for n in range(5000)],)).start()
while "numba" not in sys.modules and threading.active_count() > 1:
    time.sleep(0.001)
assert "numba" in sys.modules
if not os.fork():
    signal.alarm(100)
    os._exit(esa.concepts_batch([f"bank loan {n}" for n in range(5000)])[-1][0].title != "Bank")
sys.exit(bool(os.wait()[1]))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_works_while_another_thread_compiles(small_index):
    assert subprocess.run([sys.executable, "-c", FORK_WHILE_COMPILING, small_index]).returncode == 0
