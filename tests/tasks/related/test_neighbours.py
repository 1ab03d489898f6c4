import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from click.testing import CliRunner
from whoosh import analysis, fields, index

from esa_search import ESA, InputError, build
from esa_search.cli.app import main
from esa_search.knowledge import vocabulary
from esa_search.tasks.related import lexicon
from support.corpus import ANIMALS_AND_THINGS, random_documents

WRITTEN = {word.strip(".,") for title, text in ANIMALS_AND_THINGS for word in f"{title} {text}".lower().split()}


@pytest.fixture(scope="module")
def random_index(tmp_path_factory):
    return build(random_documents(80, vocabulary=150), tmp_path_factory.mktemp("random") / "index").index


@pytest.mark.parametrize("recipe", ["default", "paper"])
@pytest.mark.parametrize("text", ["w40", "w7 w90 w90"])
def test_related_words_are_those_that_relatedness_ranks_first(random_index, recipe, text):
    esa = ESA(random_index, recipe)
    others = [word for n in range(150) if (word := f"w{n}") not in text.split()]
    scores = dict(zip(others, esa.relatedness_matrix([text], others)[0], strict=True))
    found = esa.related_words(text, 8)
    assert [one.score for one in found] == pytest.approx(sorted(scores.values())[::-1][:8], abs=1e-5)
    assert [one.score for one in found] == pytest.approx([scores[one.word] for one in found], abs=1e-5)


def test_words_are_written_forms_and_not_the_texts_own(small_esa):
    words = [one.word for one in small_esa.related_words("Engine", 50)]
    assert "luxury" in words
    assert set(words) <= WRITTEN - {"engines"}


def test_a_word_is_explained_by_the_concepts_that_explain_gives(small_esa):
    for one in small_esa.related_words("fur and cheese", 5):
        assert one.concepts[0] == small_esa.explain("fur and cheese", one.word).concepts[0].title


@pytest.mark.parametrize("text", ["", "the", "zzyzx"])
def test_a_text_without_known_words_has_no_neighbours(small_esa, text):
    assert small_esa.related_words(text) == []


def test_a_concepts_words_are_its_own(small_esa):
    words = small_esa.concept_words("Bank", 50)
    assert {"money", "loans", "interest"} <= {one.word for one in words} <= WRITTEN
    assert "cheese" not in {one.word for one in words}
    assert words[0].score == 1
    assert [one.score for one in words] == sorted((one.score for one in words), reverse=True)


def test_related_concepts_leave_out_the_concept_itself(small_esa):
    titles = [concept.title for concept in small_esa.related_concepts("computer_MOUSE", 100)]
    assert titles[0] in {"Computer", "Mouse"}
    assert not {"Computer mouse", "Bank"} & set(titles)
    by_id = small_esa.related_concepts(np.int64(small_esa.titles.index("Computer mouse")), 100)
    assert [concept.title for concept in by_id] == titles


@pytest.mark.parametrize(("concept", "message"), [("cats", "Did you mean.*'Cat'"), (10, "0 to 9"), (-1, "0 to 9")])
def test_an_unknown_concept_is_refused(small_esa, concept, message):
    with pytest.raises(InputError, match=message):
        small_esa.related_concepts(concept)


def test_a_name_too_rare_for_the_lexicon_still_counts(small_index, monkeypatch):
    monkeypatch.setattr(lexicon, "MOST_WORDS", 3)
    esa = ESA(small_index)
    assert len(esa.related_words("cat bank river computer", 50)) <= 3
    assert {one.word for one in esa.concept_words("Boeing 747")} == {"boeing", "747"}


def test_threads_that_come_at_once_agree(small_index, small_esa):
    esa = ESA(small_index)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(esa.related_words, ["cat"] * 4)) == [small_esa.related_words("cat")] * 4


def stock_esa(folder, text_field):
    with index.create_in(folder, fields.Schema(title=fields.STORED, body=text_field)).writer() as writer:
        for title, text in ANIMALS_AND_THINGS:
            writer.add_document(title=title, body=text)
    return ESA(folder)


@pytest.mark.parametrize(
    "field",
    [
        fields.TEXT(analysis.StemmingAnalyzer(), stored=True),
        fields.TEXT(analysis.StemmingAnalyzer(), spelling=True),
        fields.TEXT(),
    ],
    ids=["stored", "spelling", "unstemmed"],
)
def test_words_are_recovered_from_a_stock_index(tmp_path, field):
    words = {one.word for one in stock_esa(tmp_path, field).related_words("models", 50)}
    assert {"luxury", "engines"} <= words <= WRITTEN


def test_an_index_of_bare_stems_takes_its_words_from_the_starter(tmp_path, small_esa, monkeypatch):
    monkeypatch.setattr(vocabulary, "KnowledgeBase", lambda options: small_esa.knowledge)
    words = {one.word for one in stock_esa(tmp_path, fields.TEXT(analysis.StemmingAnalyzer())).related_words("model")}
    assert {"luxury", "engines"} <= words <= WRITTEN


def test_the_command_prints_what_the_library_gives(small_index, small_esa):
    def run(*arguments):
        return CliRunner().invoke(main, ["related", *arguments, "--index", str(small_index)])

    words = json.loads(run("cheese", "--json", "-k", "3").stdout)["words"]
    assert [one["word"] for one in words] == [one.word for one in small_esa.related_words("cheese", 3)]
    assert small_esa.related_concepts("Dog")[0].title in run("--concept", "dog").stdout.splitlines()[1]
    assert "zzyzx" in run("zzyzx").stderr
    assert run("cat", "--concept", "Cat").exit_code == 2
