"""Templates that have no rule. Most names here are made up, so that only the general rule can pass."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from esa_indexer.wikitext import Site, render

LEAD = "The lead.\n"


def words(wikitext):
    page = render(wikitext)
    assert not page.malformed
    return " ".join(page.text.split())


def targets(wikitext):
    return [title for title, _ in render(wikitext).links]


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("It is {{zork|wider than most|date=May 2020}} here.", "It is wider than most here."),
        ("Oui. {{Passage flou|Le pont date du siècle dernier|date=mai 2020}}.", "Oui. Le pont date du siècle dernier."),
        ("{{Zork|Der Turm}} steht noch.", "Der Turm steht noch."),
        ("Vu à l'{{zork|abbaye}} hier.", "Vu à l'abbaye hier."),
        ("Так.{{Зорк|Река течёт на север через лес.}}", "Так. Река течёт на север через лес."),
        ("川は{{某|北へ流れる}}。", "川は北へ流れる。"),
        ("नदी {{zork|उत्तर की ओर}} है", "नदी उत्तर की ओर है"),
        ("A word ({{zork|grc|logos}}, {{zork|zh-Hant|道}}).", "A word (logos, 道)."),
        ("Sein Name ({{elS|Νίκη}}) bleibt.", "Sein Name (Νίκη) bleibt."),
        ("A.\n{|\n| {{zork|Partly}} || {{zork|12|#ffaa00|background:red}}\n|}", "A. Partly"),
        ("* {{zork|Salt glaze}}", "Salt glaze"),
        ("It {{dubious span|sank|date=May 2020}}.", "It sank."),
        ("{{#ifeq:a|a|same|not}} {{#ifeq:a|b|same|not}}", "same not"),
        ("{{Bio|Nome=Ada|Cognome=Neri|Sesso=F|Attività=pittrice|Immagine=a.jpg}}", "Ada Neri pittrice."),
    ],
)
def test_words_in_a_sentence_stay_in_their_place(wikitext, text):
    assert words(wikitext) == text


@pytest.mark.parametrize(
    ("box", "text"),
    [
        ("{{Zork|Every finite field has a prime number of elements, or a power of one.}}", None),
        ("{{Zork|n=3|Titel=Heimkehr|Inhalt=Anna kehrt zurück.|Farbe=FFAA00}}", "Heimkehr Anna kehrt zurück."),
        ("{{Zork|numéro=2|intrigue=Un marin perd sa boussole.|durée=42 min}}", "Un marin perd sa boussole."),
        ("{{Zork|title=Ebb|author=Li|isbn=1|summary=A diver finds a bell.}}", "Ebb A diver finds a bell."),
        ("{{Zork|image1=a b.jpg|légende1=Un héron|alt1=Un oiseau gris sur un mur.|largeur=200}}", "Un héron"),
        ("{{Zork|right|Old mill.png|220px|The mill}}", "The mill"),
        ("{{Zork|The river floods the plain}}", None),
        ("{{Zork|2|\n* Oak\n* Ash\n}}", "Oak Ash"),
        ("{{Zork|{{zork|{{nowrap|The tide turns twice a day.}}}}}}", "The tide turns twice a day."),
        ("{{Pull quote|text=Less is more.|author=Ada}}", "Less is more. Ada"),
    ],
)
def test_a_box_keeps_its_prose_titles_and_captions(box, text):
    assert words(LEAD + box) == f"The lead. {text or box[7:-2]}"


@pytest.mark.parametrize(
    "call",
    [
        "{{cite thing|title=A history of the river and of its mills|publisher=[[Press]]}}",
        "{{Ouvrage|titre=Une histoire de la vallée et de ses moulins|éditeur=[[Presse]]}}",
        "{{Zork|Autor=[[Meier]]|Titel=Eine Geschichte des Tals und seiner alten Mühlen}}",
        "{{Zork|nimi=Joen ja sen myllyjen pitkä historia.|isbn=978-0}}",
        "* {{Zork|tekijä=[[Aho]]|nimeke=Joen ja sen myllyjen pitkä historia.}}",
        "{{efn|The mill was [[rebuilt]] after a fire.}}",
        "{{Zork|reason=No source gives this figure at all.|date=May 2020}}",
        "{{Zork|Grund=Es fehlen noch alle Belege dafür.}}",
        "{{Zork|Cet article ne cite aucune de ses sources.}}",
        "{{Zork|Pitää korjata, katso [[Keskustelu:Joki|keskustelu]] siitä.}}",
        "{{Article détaillé|Histoire de la ville et de ses faubourgs au Moyen Âge}}",
        "{{Zork|Historia de la ciudad}}",
        "{{Folgenleiste|VORGÄNGER=[[Otto]]|AMT=[[Graf]]}}",
        "{{Navbox|list={{zork|a=[[Oak]]|caption=Trees}} {{nowrap|[[File:a.png|thumb|Ash]]}}}}",
        "{{Zork|css=margin: 0 auto; border: thin solid dark gray; font: small serif|left|30em}}",
        "{{Short description|A river that runs through the north of the country}}",
    ],
)
def test_citations_notes_navigation_and_layout_stay_out(call):
    page = render(LEAD + call, Site({"Keskustelu": 1}))
    assert (page.text, page.links) == ("The lead.", [])


@pytest.mark.parametrize("call", [" {{zork|Smith|2001|p=4}}", "{{zork|Smith}}", " {{zork|NLD}}", " {{zork|left|20px}}"])
def test_marks_in_a_sentence_stay_out(call):
    assert words(f"It rose{call} again.") == "It rose again."


def test_above_the_lead_a_hatnote_stays_out_and_a_sentence_moves_to_the_end():
    assert words("{{Zork|tämän joen nimestä ja synnystä|[[Joki (nimi)]]}}\n" + LEAD) == "The lead."
    assert words("{{Zork|Why does glass not flow?}}\n" + LEAD) == "The lead. Why does glass not flow?"


@pytest.mark.parametrize("name", ["Infobox river", "Fiume", "河川"])
def test_the_links_of_an_infobox_count_and_only_its_prose_is_text(name):
    page = render(
        f"{{{{{name}\n| name = Arn\n| image = [[File:a.jpg|20px]]\n| caption = The Arn in [[spring]]\n| length = 12\n"
        "| mouth = [[North Sea|''the sea'']]<ref>[[Atlas]]</ref>\n| towns = {{hlist|[[Ely]]|[[Rye]]}}\n| isbn =\n}}"
        "\nThe '''Arn''' is a [[river]]."
    )
    assert page.text == "The Arn is a river.\n\nThe Arn in spring"
    assert page.links == [
        ("North Sea", "the sea"),
        ("Ely", "Ely"),
        ("Rye", "Rye"),
        ("River", "river"),
        ("Spring", "spring"),
    ]


def test_an_infobox_of_a_book_is_no_citation():
    assert targets(LEAD + "{{Infobox book|title=Ebb|author=[[Li]]|isbn=978-0}}") == ["Li"]


def test_an_infobox_link_counts_under_any_name():
    assert targets("{{Infobox river|source=[[Ben Ely]]|colour=[[Red]]}}") == ["Ben Ely", "Red"]


def test_a_deep_tree_keeps_its_leaves_and_none_of_its_layout():
    tree = "".join(f"{{{{zork|style=x|1=[[Leaf{depth}]]|2=" for depth in range(40)) + "}}" * 40
    assert sorted(words(tree).split()) == sorted(targets(tree)) == sorted(f"Leaf{depth}" for depth in range(40))


sentences = st.lists(st.text("aeéжβ", min_size=2, max_size=6), min_size=4, max_size=12).map(" ".join)


@settings(max_examples=100)
@given(sentences, st.sampled_from(["", "1=", "zork="]), st.sampled_from(["A {} b.", "A.{}", "A.\n{}", "A.\n:{}"]))
def test_a_sentence_survives_in_any_argument_and_place(sentence, name, around):
    text = words(around.format(f"{{{{Zork|size=12px|{name}{sentence}.|pic=a.png}}}}"))
    assert sentence in text
    assert not any(junk in text for junk in ("ork", "size", "12", "png"))
