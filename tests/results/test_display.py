import subprocess
import sys

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from esa_search import Concept, ConceptList, Explanation, SharedConcept

MARKUP = st.text("<>&\"'/ab=; ", min_size=1)


def parse(result):
    return lxml.html.fromstring(result._repr_html_())


def cells(result):
    return [[cell.text_content() for cell in row] for row in parse(result).findall(".//tbody/tr")]


def test_concepts_show_with_bars_in_proportion():
    concepts = ConceptList([Concept(0, "Cat", 0.8, None, "wiki"), Concept(1, "Dog", 0.2, None, None)])
    assert cells(concepts) == [["1", "Cat", "0.800 ", "wiki"], ["2", "Dog", "0.200 ", ""]]
    styles = parse(concepts).xpath(".//span/span/@style")
    long, short = (float(style.split("width:")[1].split("em")[0]) for style in styles)
    assert long == pytest.approx(4 * short)


@given(MARKUP, MARKUP)
def test_titles_and_words_stay_text(title, word):
    url = f"https://example.org/{word}"
    concepts = ConceptList([Concept(0, title, 0.5, url, word)])
    explanation = Explanation(0.5, [SharedConcept(0, title, 0.5, (word,), (word,), url, None)], 0, 0, 0, [word], [])
    assert cells(concepts) == [["1", title, "0.500 ", word]]
    assert cells(explanation)[0] == [title, "0.5000 ", word, word]
    assert parse(explanation).xpath(".//a/@href") == [url]
    assert parse(explanation).find("p").text_content() == f"Unknown words: {word}"


@pytest.mark.parametrize("url", ["javascript:x//http://a", " javascript:x", "data:text/html,x", "file:///a", "//a"])
def test_only_web_addresses_are_linked(url):
    assert parse(ConceptList([Concept(0, "Cat", 1, url, None)])).find(".//a") is None


def test_frames(small_esa):
    concepts, vector = small_esa.concepts("cat mouse", 3), small_esa.interpret("cat mouse zzqx")
    assert concepts.to_frame()[["id", "title", "weight"]].values.tolist() == [[*one[:3]] for one in concepts]
    assert vector.to_frame().id.tolist() == vector.ids.tolist()
    assert "Unknown words: zzqx" in vector._repr_html_()


def test_an_explanations_rows_add_up(small_esa):
    explanation = small_esa.explain("cat fur", "mouse", 1)
    table = explanation.to_frame()
    assert explanation.rest_count
    assert table.contribution.sum() == pytest.approx(explanation.score)
    assert table.dropna(subset="id").title.tolist() == [explanation.concepts[0].title]
    *parts, total = (float(row[1]) for row in cells(explanation))
    assert sum(parts) == pytest.approx(total, abs=2e-4)


def test_empty_results(small_esa):
    for result in (small_esa.concepts("zzqx"), small_esa.interpret("zzqx")):
        assert "No concepts" in result._repr_html_()
        assert result.to_frame().shape == (0, len(Concept._fields))
    assert small_esa.explain("zzqx", "cat").to_frame().contribution.sum() == 0


def test_a_long_list_is_cut_and_says_so():
    concepts = ConceptList(Concept(id, "Cat", 1, None, None) for id in range(5000))
    assert len(cells(concepts)) == 100
    assert "of 5,000" in concepts._repr_html_()


def test_results_load_pandas_only_for_a_frame(small_index):
    code = (
        "import sys; from esa_search import ESA; ESA(sys.argv[1]).explain('cat', 'dog');"
        "assert 'pandas' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code, small_index]).returncode == 0
