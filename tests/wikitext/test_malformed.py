import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from esa_indexer.wikitext import render
from support.malformed import MALFORMED

MARKUP = [
    *("[[", "]]", "[", "]", "{{", "}}", "{{{", "}}}", "{{nowrap|", "{{convert|1|", "{{ill|", "{{box|", "|", "=", "=="),
    *("\n", " ", "a", ":", "''", "'''", "<", ">", "<ref>", "</ref>", "<!--", "-->", "<nowiki>", "</nowiki>"),
    *("<gallery>", "</gallery>", "[http://a ", "[//", "[[File:a|thumb|", "&", "&#", ";", "{|", "|}", "\0"),
]


@pytest.mark.parametrize("name", MALFORMED)
def test_prose_around_a_pathological_page_survives(name):
    page = render(f"The [[first]] line.\n\n{MALFORMED[name](1)}\n\nThe [[last]] line.")
    assert page.text.startswith("The first line.")
    assert "The last line." in page.text.split("\n\n")
    assert {"First", "Last"} <= {title for title, _ in page.links}


@pytest.mark.parametrize(
    "broken", ["{{cite|a", "}}", "[[a", "]]", "<ref>a", "<ref name=a ", "<!-- a", "<nowiki>", "<math>", "\n{|"]
)
def test_broken_markup_is_flagged(broken):
    page = render(f"Before. {broken}\n\nAfter.")
    assert page.malformed
    assert page.text.startswith("Before.")
    assert page.text.endswith("After.")


def test_words_in_templates_nested_past_the_limit_survive():
    page = render("{{nowrap|word " * 3000 + "}}" * 3000)
    assert page.text.split() == ["word"] * 3000


def test_a_deep_hidden_template_is_cut_whole():
    assert render("Tree" + "{{navbox|1=leaf " * 3000 + "}}" * 3000).text == "Tree"


@settings(max_examples=500)
@given(st.lists(st.sampled_from(MARKUP) | st.text(max_size=3), max_size=40).map("".join))
def test_any_markup_leaves_the_prose_around_it(noise):
    page = render(f"Opening words.\n\n{noise}\n\nClosing words.")
    assert page.text.startswith("Opening words.")
    assert "Closing words." in page.text
