"""The names that a document gives its subject, and how the index keeps them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from whoosh.index import open_dir

from esa_indexer.analysis.names import decode_names, encode_names, own_names, split_title
from esa_indexer.wikitext import render
from esa_search import ESA, Document, add, build, remove
from support.dumps import page, write_dump


@pytest.mark.parametrize(
    ("language", "title", "text", "names"),
    [
        ("en", "Air traffic control", "Air traffic control (ATC) is a service.", {"ATC"}),
        ("en", "Sandpit", "A sandbox or sandpit is a place to play.", {"sandbox"}),
        ("en", "Snow goose", "The snow goose, also known as the blue goose, is a bird.", {"blue goose"}),
        ("en", "Lidar", "Lidar (also written LADAR, light radar or laser ranging) is a method.",
         {"LADAR", "light radar", "laser ranging"}),
        ("en", "Ada Lovelace", "Augusta Ada Lovelace (1815 – 1852) was a writer.", {"Augusta Ada Lovelace"}),
        ("en", "Electric kettle", "A kettle is a pot.", {"kettle"}),
        ("en", "Politics of Peru", "Peru is a republic.", set()),
        ("en", "Ring theory", "In mathematics, ring theory is the study of rings.", set()),
        ("en", "Reset your password", "Open the settings, or ask us. It is easy.", set()),
        ("es", "Ácido acético", "El ácido acético (también llamado ácido etanoico) es un ácido.", {"ácido etanoico"}),
        ("de", "Fahrrad", "Ein Fahrrad, kurz Rad, ist ein Fahrzeug.", {"Rad"}),
        ("fi", "Euroopan unioni", "Euroopan unioni (EU) on liitto.", {"EU"}),
    ],
)  # fmt: skip
def test_the_first_sentence_gives_other_names(language, title, text, names):
    assert {name for name, uses in own_names(title, text, language).items() if not uses} == names


def test_the_text_shows_case_and_short_names():
    assert own_names("Apple", "Apples grow. An apple is red, and this apple is green.", "en") == {"apple": 2}
    text = "So Ada Byron wrote. In May, Byron left, and then Byron died. Ask for Ada Smith, or Ada Jones."
    assert own_names("Ada Byron", text, "en") == {"Ada Byron": 1, "Byron": 2}


@given(st.text(max_size=12), st.text('aA (),\n\t\0"is.', max_size=60), st.sampled_from(["en", "ru", "zh"]))
def test_any_document_gives_names_that_can_be_stored(title, text, language):
    names = own_names(title, f"{title}{text} is {title}", language)
    assert dict(decode_names(encode_names(names))) == names


@pytest.mark.parametrize(("title", "parts"), [("Queen (band)", ("Queen", "band")), ("(Untitled)", ("(Untitled)", ""))])
def test_a_qualifier_is_no_part_of_the_name(title, parts):
    assert split_title(title) == parts


def test_a_wiki_marks_names_in_bold():
    wikitext = "{{Infobox|a='''No'''}}\n'''Tokyo''' ('''''Tōkyō'''''), once '''Edo''', is big.\n\n'''Later''' it grew."
    assert render(wikitext).bold_names == ["Tokyo", "Tōkyō", "Edo"]


def test_stock_whoosh_reads_a_dumps_names(tmp_path):
    pages = [
        page("Tokyo", "'''Tokyo''' 旧称 '''Edo'''."),
        page("Japan", "See [[Tokyo|the capital]], [[Tokio|the capital]] and [[Tokyo]]."),
        page("Tokio", "#REDIRECT [[Tokyo]]", redirect="Tokyo"),
    ]
    index = build(write_dump(tmp_path / "wiki.xml", pages), tmp_path / "index", select="all").index
    with open_dir(index).reader() as reader:
        tokyo = next(fields for fields in reader.all_stored_fields() if fields["title"] == "Tokyo")
    assert ("Edo", 0) in decode_names(tokyo["names"])
    assert dict(decode_names(tokyo["anchors"])) == {"the capital": 2, "Tokio": 2, "Tokyo": 1}


def test_updates_keep_the_names_as_a_clean_build_would(tmp_path):
    oil = Document("Petroleum", "Petroleum, also called rock fuel, is pumped.", key="a")
    notes = Document("Notes", "Remarks.", key="b", links=[("Petroleum", "black gold")])
    text, index = "black gold and rock fuel", build([oil], tmp_path / "index").index
    before = ESA(index).mentions(text)
    add([notes], index)
    clean = ESA(build([oil, notes], tmp_path / "clean").index)
    assert ESA(index).mentions(text) == clean.mentions(text) and len(clean.mentions(text)) == 2
    remove(["b"], index)
    assert ESA(index).mentions(text) == before and len(before) == 1
