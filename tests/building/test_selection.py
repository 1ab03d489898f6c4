import random

import pytest

from esa_indexer.base.errors import InputError, SourceError
from esa_indexer.building import segments, selection
from esa_indexer.building.page_kinds import non_article_kind
from esa_indexer.index.document import Document
from esa_search import ESA, build
from support.corpus import write_jsonl
from support.wikis import Page, contents, expected, random_wiki, write_wiki

NO_THRESHOLDS = {"min_words": 0, "min_links": 0, "min_df": 1}


def words(count):
    return " ".join(f"w{number}" for number in range(count))


def by_name(index):
    return {concept["name"]: concept for concept in contents(index)}


@pytest.mark.parametrize("seed", range(8))
def test_a_wiki_is_indexed_as_the_naive_build_does_it(seed, tmp_path, index, small_batches, monkeypatch):
    chance, pages = random.Random(seed), random_wiki(seed)
    options = {
        "min_words": chance.randrange(20),
        "min_links": chance.randrange(5),
        "min_df": chance.randint(1, 3),
        "max_concepts": chance.choice([15, 30, 100]),
    }
    monkeypatch.setattr(segments, "SEGMENT_POSTINGS", chance.choice([1000, 1 << 20]))
    report = build(write_wiki(tmp_path / "wiki.xml", pages), index, jobs=1 + seed % 3, **options)
    concepts, dropped, rare_terms = expected(pages, **options)
    assert contents(index) == concepts
    assert (report.read, report.kept, report.dropped) == (len(pages), len(concepts), dropped)
    assert report.terms == len({term for concept in concepts for term in concept["text"]})
    assert report.rare_terms == rare_terms
    assert report.size == sum(file.stat().st_size for file in index.iterdir() if file.suffix != ".toc")


def test_the_default_thresholds_are_the_papers(tmp_path, index):
    def links(count, *targets):
        return [(target, "the") for target in [*targets, *(f"Red{n}" for n in range(count - len(targets)))]]

    pages = [
        Page("Long enough", words(100), links(5, "Linked to", "Few links")),
        Page("Too short", words(99) + " the of and", links(5, "Linked to", "Few links")),
        Page("Linked to", words(101)),
        Page("Few links", words(100), links(4, "Linked to")),
        Page("Third", words(102), links(5, "Linked to", "Few links")),
        Page("List of links", "", links(2, "Linked to", "Few links")),
    ]
    report = build(write_wiki(tmp_path / "wiki.xml", pages), index)
    assert list(by_name(index)) == ["Long enough", "Linked to", "Third"]
    assert (report.terms, report.rare_terms) == (100, 2)


def test_redirects_are_followed_along_chains_and_out_of_loops(tmp_path, index):
    pages = [
        Page("Source", "start", [("Far", "distant"), ("Ping", "lost"), ("Self", "lost"), ("Near", "close")]),
        Page("Target", "end"),
        *(
            Page(title, redirect=target)
            for title, target in {
                "Far": "Near", "Near": "Target", "Broken": "Gone",
                "Ping": "Pong", "Pong": "Ping", "Self": "Self",
            }.items()
        ),
    ]  # fmt: skip
    build(write_wiki(tmp_path / "wiki.xml", pages), index, **NO_THRESHOLDS)
    source, target = contents(index)
    assert (source["links"], source["aliases"], source["incoming"]) == ({"Target": 1}, {}, 0)
    assert target["aliases"] == {"far": 1, "near": 1, "distant": 1, "close": 1}
    assert target["incoming"] == 1


def test_json_lines_may_carry_links(tmp_path, index):
    records = [
        {"title": "Cat", "text": "purrs", "links": ["Dog", ["mouse", "prey"]]},
        {"title": "Dog", "text": "barks", "links": []},
        {"title": "Mouse", "text": "squeaks"},
    ]
    build(write_jsonl(tmp_path / "a.jsonl", records), index)
    found = by_name(index)
    assert found["Cat"]["links"] == {"Dog": 1, "Mouse": 1}
    assert [concept["incoming"] for concept in found.values()] == [0, 1, 1]
    assert found["Mouse"]["aliases"] == {"prey": 1}


def test_own_documents_are_all_kept_beside_a_wiki_and_take_none_of_its_links(tmp_path, index):
    wiki = write_wiki(tmp_path / "wiki.xml", [Page("Dog", "barks", [("Cat", "puss")]), Page("Cat", "purrs")])
    notes = [("Cat", "mine"), ("Cat", "yours"), ("List of chores", "sweep"), ("1984", "novel")]
    build([notes, wiki], index, min_words=0, min_links=0, max_concepts=1)
    found = contents(index)
    assert [concept["name"] for concept in found] == [*(title for title, _ in notes), "Cat"]
    assert [concept["aliases"] for concept in found] == [{}, {}, {}, {}, {"puss": 1}]
    assert found[0]["text"] == {"mine": 1}


def test_only_a_wikis_selection_has_a_cap_by_default(dump, tmp_path, monkeypatch):
    monkeypatch.setattr(selection, "WIKI_MAX_CONCEPTS", 7)
    assert build(dump, tmp_path / "a", **NO_THRESHOLDS).kept == 7
    assert build(dump, tmp_path / "b", select="all").kept == 63


def test_without_links_the_cap_keeps_the_longest(index):
    build([(f"T{size}", words(size)) for size in (2, 9, 1, 5)], index, max_concepts=2)
    assert list(ESA(index).titles) == ["T9", "T5"]


def test_a_small_wiki_is_told_which_options_to_change(dump, index):
    with pytest.raises(SourceError, match=r"wiki\.xml.*under 100 words \(--min-words\).*`select=.all.`"):
        build(dump, index)
    with pytest.raises(SourceError, match=r"wiki\.xml.*`min_df=1`"):
        build(dump, index, min_words=0, max_concepts=2)
    short, rare = build(dump, index, min_words=35).advice
    assert "`min_words=0`" in short
    assert "`min_df=1`" in rare
    assert build(dump, index, overwrite=True, **NO_THRESHOLDS).advice == []


@pytest.mark.parametrize(
    "option",
    [{"select": "best"}, {"min_words": -1}, {"min_df": 1.5}, {"max_concepts": 0}, {"min_links": 10**30}, {"jobs": 0}],
)
def test_bad_options_are_named(option, dump, index):
    with pytest.raises(InputError, match=next(iter(option))):
        build(dump, index, **option)


@pytest.mark.parametrize(
    ("language", "kind", "titles"),
    [
        ("en", None, "Listeria|Augustus|Maya|May|March of the Penguins|Star Trek: Voyager|50 Cent|1984 (novel)"),
        ("en", None, "Index of refraction|Timeline|20th Century Fox|2008 Mumbai attacks|Franz Liszt|May Day"),
        ("en", "list page", "List of birds|Lists of lakes|Outline of dance|Index of optics articles"),
        ("en", "year or date page", "1347|46 BC|1280s|May 1|29 February|May 2005|2011 in sports|3rd century BC"),
        ("en", "disambiguation page", "Mercury (disambiguation)"),
        ("es", None, "Siglo de Oro|Mayo|Lista|Década"),
        ("es", "year or date page", "5 de mayo|Siglo III a. C.|Años 1920"),
        ("es", "list page", "Anexo:Países"),
        ("de", "year or date page", "1. Mai|44 v. Chr.|19. Jahrhundert"),
        ("ja", "year or date page", "1999年|1月2日|20世紀"),
    ],
)
def test_page_kinds_go_by_whole_titles(language, kind, titles):
    kinds = {title: non_article_kind(Document(title, "Text."), language) for title in titles.split("|")}
    assert kinds == dict.fromkeys(kinds, kind)


def test_plain_text_shows_a_disambiguation_page_by_its_opening_and_short_lines():
    opening = "Minor scale may refer to:\n"
    assert non_article_kind(Document("A", opening + "A meaning, in brief\n" * 200), "en")
    assert not non_article_kind(Document("A", opening + f"{words(100)}\n" * 10), "en")
