import json
import re

import pytest

from esa_indexer.wikitext import Site, render


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("'''Bold''' and ''italic''.", "Bold and italic."),
        ("The ''Titanic'''s bow", "The Titanic's bow"),
        ("L''''Arno''' e l''''[[Elba]]''', l'''[[Iliade]]''", "L'Arno e l'Elba, l'Iliade"),
        ("'''Ada''''s ''x''<sub>''n''</sub> ''{{cut}}''", "Ada's xn"),
        ("One.\n\n\n\nTwo.\n== Head ==\n* item", "One.\n\nTwo.\n\nHead\n\nitem"),
        ("one\n<!-- note -->\ntwo", "one\ntwo"),
        ("a<REF Name='x'>note</REF > b<ref name=y/> c", "a b c"),
        ("a<ref>x<ref name=b />y</ref> b", "a b"),
        ("a <!-- <ref> --> b <nowiki><!--</nowiki> c", "a b <!-- c"),
        ("<nowiki>''[[a]]'' {{b}} &amp;</nowiki>", "''[[a]]'' {{b}} &"),
        ("H<sub>2</sub>O<br>vector<int>", "H2O\nvector<int>"),
        ("&amp;lt; AT&T &copy x&nbsp;y soft&shy;ware", "&lt; AT&T &copy x y software"),
        ("See http://example.org/a. [sic] [http://example.org ''the'' site]", "See . [sic] the site"),
        ("{{convert|5|to|6|km|mi}}, {{convert|5|ft|4|in|cm}}, {{cvt|9|kg|0}}", "5 to 6 km, 5 ft 4 in, 9 kg"),
        ("{{Nowrap |1=a = b}} {{small|{{nowrap|c{{=}}d}}}}", "a = b c=d"),
        ("{{Template:lang|fr|oui|italic=no}} {{lang-de|ja}}", "oui ja"),
        ("{{nowrap|[[a|b]] [http://example.org?x=1 c]}}", "b c"),
        ("{{#if:x|yes|no}} {{#if: |yes|no}} {{{1|default}}}{{{2}}}", "yes no default"),
        ("Paris ({{IPA|x}}; a city) is big ({{audio|y}})", "Paris (a city) is big"),
        ('{|\n! a !! b\n|-\n| align=left | [[c|d]] || {{nowrap|e}}\n|style="x" {{yes}}\n|}', "a\nb\nd\ne"),
        ("Lead.\n{|\n| a\n{|\n| b\n|}\n| c\n|}", "Lead.\n\na\n\nb\n\nc"),
        ("[[a|b [c] d]] [[e|[f]]]", "b [c] d [f]"),
        ("one<ref>a</ref>two<ref name=b/>three", "one two three"),
        ('<span style="display:none">007</span>7 -{zh-cn:计算机;zh-tw:電腦}- -{H|a}--{b}-', "7 计算机 b"),
        ('<gallery caption="All">\na.jpg|One\nb.jpg\n</gallery>', "All\n\nOne"),
        ("[[File:a.png|thumb|In [0, 1)]] Lead.", "Lead.\n\nIn [0, 1)"),
        ("__init__ and __NOTOC__x", "__init__ and x"),
        ("[[File:a.png|thumb|200px]] [[File:b.png|frame|left|E=mc2]]", "E = mc2"),
        ("[[File:a.png|thumb|A [http://example.org b] [c]]]", "A b [c]"),
    ],
)
def test_text_is_what_a_reader_sees(wikitext, text):
    page = render(wikitext)
    assert (page.text, page.malformed) == (text, False)


def test_the_lead_comes_first():
    page = render("{{Infobox|a=b}}\n:''For more, see X.''\n[[File:a.jpg|thumb|Caption]]\n{|\n|Cell\n|}\nLead.")
    assert page.text.split() == ["Lead.", "Caption", "For", "more,", "see", "X.", "Cell"]


def test_links_have_their_whole_anchor_and_only_visible_ones_count():
    page = render(
        "[[bus]]es, [[caf%C3%A9_au lait#Uses|''milky''&nbsp;coffee]], [[CSI: Miami]], [[wikt:a|a]]"
        "<ref>[[Note]]</ref>{{Navbox|a=[[Box]]}}[[File:a.png|thumb|alt=[[Alt]]|[[Seen]]]]"
        "[[Category:Road_vehicles|Bus]][[de:Omnibus]]"
    )
    assert page.links == [
        ("Bus", "buses"),
        ("Café au lait", "milky coffee"),
        ("CSI: Miami", "CSI: Miami"),
        ("Seen", "Seen"),
    ]
    assert page.categories == ["Road vehicles"]


def test_local_names_and_unlisted_aliases():
    site = Site({"Datei": 6, "Kategorie": 14, "Hilfe": 12})
    page = render("[[ßa]] [[Hilfe:X|Rat]] [[Datei:a|mini|Eins]] [[Bild:b.jpg|pienois|Zwei]] [[kategorie:Tier]]", site)
    assert page.text.split() == ["ßa", "Rat", "Eins", "Zwei"]
    assert (page.links, page.categories) == ([("ßa", "ßa")], ["Tier"])


def test_a_case_sensitive_wiki_keeps_small_initials():
    assert render("[[cat]]", Site(capitalises=False)).links == [("cat", "cat")]


@pytest.mark.parametrize(
    "mark", ["__DISAMBIG__", "{{Disambiguation|geo}}", "{{hndis}}", "{{Place name disambiguation}}", "{{Homonymie}}"]
)
def test_disambiguation_is_flagged(mark):
    assert render(f"X may be:\n{mark}").disambiguation


@pytest.mark.parametrize(
    "mark", ["{{Disambiguation needed}}", "{{Other uses}}", "<!-- {{dab}} -->", "{{Italic disambiguation}}"]
)
def test_articles_are_not_disambiguation(mark):
    assert not render(f"X is a thing.{mark}").disambiguation


@pytest.mark.parametrize("name", ["wikitext.jsonl", "wikitext-templates.jsonl"])
def test_shared_cases(shared, name):
    for line in (shared / "cases" / name).read_text("utf-8").splitlines():
        case = json.loads(line)
        page = render(case["wikitext"])
        text = page.text.lower()
        assert {word.lower() for word in case["keep"]} <= set(re.findall(r"\w+", text)), case["name"]
        assert not [dropped for dropped in case["drop"] if dropped.lower() in text], case["name"]
        if "links" in case:
            assert [title for title, _ in page.links] == case["links"], case["name"]
