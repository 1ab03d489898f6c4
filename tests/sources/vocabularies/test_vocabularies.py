"""Thesauri and ontologies as sources. rdflib, which the readers do not use, writes the formats and is the oracle."""

import gzip
import socket
import sys

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib.namespace import OWL, RDF, SKOS

from esa_indexer.index.document import Document
from esa_indexer.sources.detect import open_sources
from esa_indexer.sources.documents.tables import TABLE
from esa_indexer.sources.formats import FileHead
from esa_indexer.sources.registry import format_of
from esa_indexer.sources.source import ReadOptions
from esa_search import ESA, MissingExtraError, SourceError, add, build
from support.dumps import records

PREFIXES = """\
@prefix : <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
THESAURUS = (
    PREFIXES
    + """
:scheme a skos:ConceptScheme ; skos:prefLabel "Money"@en .
:Descriptor a owl:Class ; rdfs:label "Descriptor"@en .
:finance a skos:Concept ; skos:prefLabel "Finance"@en, "Finanzwesen"@de ; skos:narrower :bank ; skos:broader :loan .
:bank a skos:Concept ; skos:prefLabel "Bank"@en-GB, "Kreditinstitut"@de ; skos:altLabel "Lender"@en, "Geldhäuser"@de ;
    skos:hiddenLabel "Banc" ; skos:definition "It keeps deposits."@en ; skos:related :loan, :elsewhere ;
    skos:notation "B1" .
:loan a :Descriptor ; xl:prefLabel [ xl:literalForm "Loan"@en ] ; xl:altLabel :advance ; skos:broader :finance, :loan .
:advance a xl:Label ; xl:literalForm "Cash advance"@en .
:old a skos:Concept ; skos:prefLabel "Usury"@en ; owl:deprecated true .
"""
)
FORMATS = {"ttl": "turtle", "nt": "nt", "rdf": "xml", "xml": "pretty-xml", "jsonld": "json-ld"}


def read(path, **options):
    (source,) = open_sources(path, ReadOptions(**options))
    return list(records(source))


def documents(path, **options):
    return {one.key: one for one in read(path, **options) if isinstance(one, Document)}


@pytest.fixture
def save(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return save


def test_a_thesaurus_becomes_concepts(save, tmp_path):
    report = build(save("money.ttl", THESAURUS), tmp_path / "index")
    esa = ESA(report.index)
    assert (sorted(esa.titles), esa.language, report.dropped) == (["Bank", "Finance", "Loan"], "en", {"obsolete": 1})
    bank = esa.concepts("deposits")[0]
    assert (bank.title, bank.key, bank.url, bank.source) == ("Bank", *["http://example.org/bank"] * 2, "money")
    assert bank.metadata == {
        "broader": {"http://example.org/finance": "Finance"},
        "related": {"http://example.org/loan": "Loan"},
        "notation": "B1",
    }
    assert [one.concept.title for one in esa.mentions("A lender or banc gave a cash advance")] == [
        "Bank",
        "Bank",
        "Loan",
    ]
    assert esa.concepts("loan")[0].broader == {"http://example.org/finance": "Finance"}, "not its own parent"
    assert ESA(report.index, "default,link_weight=0.5,link_generality=0").relatedness("bank", "finance") > 0


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_syntax_gives_the_same(save, suffix):
    text = rdflib.Graph().parse(data=THESAURUS).serialize(format=FORMATS[suffix])
    assert read(save(f"other.{suffix}", text)) == read(save("money.ttl", THESAURUS))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(save, encoding):
    xml = rdflib.Graph().parse(data=THESAURUS).serialize(format="xml").replace("utf-8", encoding)
    expected = read(save("money.ttl", THESAURUS), language="de")
    assert read(save("a.rdf", xml, encoding), language="de") == expected
    assert read(save("a.ttl", THESAURUS.replace("\n", "\r\n"), encoding), language="de") == expected


labels = st.text('abé <>&"\\東', min_size=1, max_size=6).filter(str.strip)


@settings(max_examples=25)
@given(st.lists(st.tuples(labels, st.sets(st.integers(0, 6))), min_size=1, max_size=6), st.sampled_from([*FORMATS]))
def test_any_graph_keeps_its_labels_and_parents(tmp_path_factory, concepts, suffix):
    graph, uris = rdflib.Graph(), [rdflib.URIRef(f"http://example.org/{number}") for number in range(7)]
    for uri, (label, parents) in zip(uris, concepts, strict=False):
        graph.add((uri, RDF.type, SKOS.Concept)).add((uri, SKOS.prefLabel, rdflib.Literal(label, "en")))
        graph += ((uri, SKOS.broader, uris[parent]) for parent in parents)
    graph.serialize(path := tmp_path_factory.mktemp("graph") / f"a.{suffix}", FORMATS[suffix], encoding="utf-8")
    assert [(one.title, [*one.metadata.get("broader", [])]) for one in read(path)] == [
        (" ".join(label.split()), [str(uris[one]) for one in sorted(parents - {number}) if one < len(concepts)])
        for number, (label, parents) in enumerate(concepts)
    ]


def test_the_language_picks_the_labels(save, tmp_path):
    path = save("money.ttl", THESAURUS)
    report = build(path, tmp_path / "index", language="German")
    assert report.dropped == {"obsolete": 1, "no label in 'de'": 1}
    assert ESA(report.index).concepts("Ein Geldhaus")[0].title == "Kreditinstitut"
    assert (add(path, report.index).replaced, sorted(ESA(report.index).titles)) == (
        2,
        ["Finanzwesen", "Kreditinstitut"],
    )
    with pytest.raises(SourceError, match=r"no labels in 'fr'. It has: de, en"):
        build(path, tmp_path / "french", language="fr")


OWL_FORM = (
    PREFIXES
    + """
@prefix o: <http://purl.obolibrary.org/obo/> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
o:X_1 a owl:Class ; rdfs:label "organ" .
o:X_2 a owl:Class ; rdfs:label "heart" ; o:IAO_0000115 "It pumps \\"blood\\"." ; oio:hasExactSynonym "cor" ;
    oio:hasBroadSynonym "muscle" ; rdfs:subClassOf o:X_1, [ a owl:Restriction ] .
o:X_3 a owl:Class ; rdfs:label "obsolete spleen" ; owl:deprecated true .
o:part a owl:ObjectProperty ; rdfs:label "part of" .
"""
)
OBO_FORM = """format-version: 1.2
import: http://example.org/other.obo

[Term]
id: X:1
name: organ
[Term]
id: X:2
! a comment
name: heart

def: "It pumps \\"blood\\"." [X:An Author]
synonym: "cor" EXACT []
synonym: "muscle" BROAD []
is_a: X:1 {source="a"} ! organ

[Term]
id: X:3
name: obsolete spleen
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""


def test_an_ontology_is_the_same_in_owl_and_obo(save):
    assert read(save("a.obo", OBO_FORM)) == read(save("a.owl", OWL_FORM))
    heart = documents(save("a.obo", OBO_FORM))["http://purl.obolibrary.org/obo/X_2"]
    assert (heart.aliases, heart.links, heart.text) == (["cor"], [("organ", "")], 'heart\nIt pumps "blood".\nmuscle')


ISO = "<http://purl.org/iso25964/skos-thes#"
GRAPHS = {
    "classes beside a few concepts": (
        ':a a owl:Class ; rdfs:label "A" . :b a rdfs:Class ; skos:prefLabel "B" . :c a :a ; skos:prefLabel "C" .',
        {"A": [], "B": [], "C": []},
    ),
    "the classes of SKOS itself": (
        'skos:Concept a owl:Class . skos:Collection a owl:Class . :a skos:prefLabel "A" .',
        {"A": []},
    ),
    "classes that have only a name": (
        ":Hot_dish a owl:Class . :BBQPizzaBase a owl:Class ; rdfs:subClassOf :Hot_dish . :X_01 a owl:Class .",
        {"Hot dish": [], "BBQ Pizza Base": ["Hot dish"]},
    ),
    "a part": (
        ":Body a owl:Class . :Blood a owl:Class . :Heart a owl:Class ; rdfs:subClassOf "
        "[ owl:onProperty <http://purl.obolibrary.org/obo/BFO_0000050> ; owl:someValuesFrom :Body ], "
        "[ owl:onProperty :pumps ; owl:someValuesFrom :Blood ] .",
        {"Body": [], "Blood": [], "Heart": ["Body"]},
    ),
    "ISO 25964": (
        f':a skos:prefLabel "A" ; {ISO}narrowerPartitive> :c . :b skos:prefLabel "B" ; {ISO}broaderGeneric> :a . '
        f':c skos:prefLabel "C" . :group a {ISO}ConceptGroup> ; skos:prefLabel "Group" .',
        {"A": [], "B": ["A"], "C": ["A"]},
    ),
    "parents that are left out": (
        ':a skos:prefLabel "A"@en . :b skos:prefLabel "B"@de ; skos:broader :a, :c . '
        ':c skos:prefLabel "C"@en ; owl:deprecated true ; skos:broader :b . '
        ':d skos:prefLabel "D"@en ; skos:broader :c . :e skos:prefLabel "E"@en ; skos:broader :c, :d .',
        {"A": [], "D": ["A"], "E": ["D"]},
    ),
    "a preferred label in another language only": (':a skos:prefLabel "Ding"@de ; rdfs:label "A"@en .', {"A": []}),
    "a triple as an object": (':a skos:prefLabel "A" ; skos:related <<( :a :b :c )>> .', {"A": []}),
}


@pytest.mark.parametrize("name", GRAPHS)
def test_what_a_graph_keeps(save, name):
    text, expected = GRAPHS[name]
    found = documents(save("a.ttl", PREFIXES + text)).values()
    assert {one.title: [*one.metadata.get("broader", {}).values()] for one in found} == expected


def test_exports_are_known_by_their_content(save):
    expected, graph = read(save("money.ttl", THESAURUS)), rdflib.Graph().parse(data=THESAURUS)
    json, xml = graph.serialize(format="json-ld", auto_compact=True), graph.serialize(format="xml")
    exports = {
        "skosmos.json": json.replace("/", "\\/"),
        "protege.owl": json,
        "commented.xml": xml.replace('<?xml version="1.0" encoding="utf-8"?>', "<!-- An export -->"),
        "download": f"# An export\n{THESAURUS}",
        "a.trig": f"{PREFIXES}:graph {{ {THESAURUS.removeprefix(PREFIXES)} }}",
        "a.nq": graph.serialize(format="nt").replace(" .\n", " <a:graph> .\n"),
    }
    assert {name: read(save(name, text)) for name, text in exports.items()} == dict.fromkeys(exports, expected)


def test_obo_values_are_read_whole(save):
    more = '[Term]\nid: X:4\nname: valve\nsynonym: "Oh ! la valve" EXACT [] ! French\nbroad_synonym: "flap" []\n'
    valve = read(save("a.obo", f"{OBO_FORM}{more}relationship: BFO:0000050 X:2\n"))[-1]
    assert (valve.aliases, valve.text) == (["Oh ! la valve"], "valve\nflap")
    assert [*valve.metadata["broader"].values()] == ["heart"]


def test_annifs_list(save):
    path = save("subjects.tsv", '<http://a.example/1>\t"Big" bands\t78.8\r\n\r\n<urn:x:2>\tjazz\r\n')
    assert [(one.key, one.title, one.url, one.metadata) for one in read(path)] == [
        ("http://a.example/1", '"Big" bands', "http://a.example/1", {"notation": "78.8"}),
        ("urn:x:2", "jazz", None, {}),
    ]


@pytest.mark.parametrize("title", ["", "Subjects{0}\r\n{0}\r\n"])
@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv", ","), ("a.csv", ";")])
def test_annifs_list_as_a_spreadsheet_saves_it(save, name, separator, quote, title):
    rows = f'{quote}<a:1>{quote}{separator}"jazz, free"\r\n{quote}<a:2>{quote}{separator}{quote}folk{quote}\r\n'
    found = read(save(name, title.format(separator) + rows))
    assert [(one.key, one.title) for one in found] == [("a:1", "jazz, free"), ("a:2", "folk")]


@pytest.mark.parametrize("labels", [("jazz", "folk"), ("ジャズ", "民謡"), ('"jazz, free"', "folk")])
@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv", ","), ("a.csv", ";")])
def test_annifs_list_with_its_columns_swapped(save, name, separator, labels):
    found = read(save(name, f"{labels[0]}{separator}<a:1>\r\n{labels[1]}{separator}<a:2>"))
    assert [(one.key, one.title) for one in found] == [("a:1", labels[0].strip('"')), ("a:2", labels[1])]


def test_a_uri_in_a_later_column_makes_no_list_of_subjects(save):
    assert format_of(FileHead(save("a.csv", '"Jazz","It swings","<a:1>"\n'))) is TABLE


def test_a_label_that_has_lost_its_quotes_is_not_cut(save):
    with pytest.raises(SourceError, match="line 2 is no subject"):
        read(save("a.csv", "<a:1>,folk\n<a:2>,jazz, free\n<a:3>,rock\n"))


def test_annifs_list_has_the_limit_of_a_vocabulary(save, monkeypatch):
    monkeypatch.setattr("esa_indexer.sources.vocabularies.entries.LONGEST_VOCABULARY", 22)
    assert len(read(save("a.tsv", "<a:1>\tfolk\n<a:2>\tjazz\n"))) == 2
    with pytest.raises(SourceError, match="over 22 characters"):
        read(save("b.tsv", "<a:1>\tfolk\n<a:2>\tblues\n"))


def test_chosen_columns_make_a_list_of_uris_a_table(save):
    path = save("a.tsv", "<a:1>\tJazz\tMusic that swings\n<a:2>\tFolk\tSongs of the people\n")
    found = read(path, title_column="2", text_column="3")
    assert [(one.title, one.text) for one in found] == [("Jazz", "Music that swings"), ("Folk", "Songs of the people")]


XML = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#">'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.ttl", f"{PREFIXES}:a a skos:Concept\n:b a skos:Concept .", "line 7 is not valid Turtle"),
        ("a.rdf", f'<?xml version="1.0"?>\n{XML}\n<s:Concept>\n</rdf:RDF>', "line 4 is not valid XML"),
        ("a.rdf", f"{XML}\n<s:Concept>\n<s:note><b/></s:note>\n</s:Concept>\n</rdf:RDF>", "line 3 is not valid RDF"),
        ("a.owl", "Prefix(:=<http://example.org/>)\nOntology()", "functional or Manchester"),
        ("a.omn", "Prefix: : <http://example.org/>\nOntology:", "functional or Manchester"),
        ("a.jsonld", '[\n{"@id": "a:b"},\n{oops}]', "line 3 is not valid JSON-LD"),
        ("a.obo", "[Term]\nid: X:1\nname heart\n", "line 3 is not valid OBO"),
        ("a.obo", '[Term]\nid: X:1\nname: a\ndef: "Cut sh', "line 4 .* quotation mark"),
        ("a.obo", "[Term]\nid: X:1\nname: a\n\nid: X:2\nname: b\n", "line 5 .* Begin each term"),
        ("a.obo", "[Term]\nid: X:1\nname: a\n[Term]\nname: b\n", "line 5 .* Begin each term"),
        ("a.obo", "[Term]\nid: X:1\nname: a\n[Term\nid: X:2\nname: b\n", "line 4 is not valid OBO"),
        ("a.tsv", "<a:1>\tone\ntwo\n", "line 2 is no subject"),
        ("a.tsv", "one\t<a:1>\nAn example\t<a:1> <a:2>\n", "line 2 is no subject.*a label, a tab and one <URI>"),
        ("a.ttl", f"{PREFIXES}:me :knows :you .", "is no vocabulary"),
        ("a.owl", '<Ontology xmlns="http://www.w3.org/2002/07/owl#">\n<Declaration/></Ontology>', "is OWL/XML"),
        ("a.rdf", f'<!DOCTYPE r [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>{XML}</rdf:RDF>', "XML entity"),
    ],
)
def test_a_malformed_file_is_named_with_its_line(save, name, text, message):
    with pytest.raises(SourceError, match=message):
        read(save(name, text))


def test_nothing_is_fetched(save):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a"
        concept = '<s:Concept rdf:about="&e;1"><s:prefLabel>one</s:prefLabel></s:Concept></rdf:RDF>'
        with pytest.raises(SourceError, match="external"):
            read(save("a.rdf", f'<!DOCTYPE r [<!ENTITY e SYSTEM "{address}">]>{XML}{concept}'))
        with pytest.raises(SourceError, match="remote @context"):
            read(save("a.jsonld", f'{{"@context": "{address}", "@id": "a:b"}}'))
        assert [*documents(save("b.rdf", f'<!DOCTYPE r [<!ENTITY e "{address}">]>{XML}{concept}'))] == [f"{address}1"]
        assert len(documents(save("a.ttl", f"{THESAURUS}:scheme owl:imports <{address}> ."))) == 3
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_folder_passes_over_a_vocabulary(save, tmp_path_factory):
    save("note.txt", "A note on banks.")
    report = build(save("money.ttl", THESAURUS).parent, tmp_path_factory.mktemp("built") / "index")
    assert len(ESA(report.index)) == 1 and "named by itself" in str(report.skipped_files)


def test_the_extra_is_named(save, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyoxigraph", None)
    with pytest.raises(MissingExtraError, match=r"\[vocabularies\]"):
        read(save("money.ttl", THESAURUS))


def test_real_vocabularies(shared):
    folder = shared / "data" / "vocabularies"
    assert read(folder / "yso-archaeology.rdf") == read(folder / "yso-archaeology.ttl")
    assert read(folder / "physh.ttl.gz") == read(folder / "physh.nt.gz") == read(folder / "physh.jsonld.gz")
    graph = rdflib.Graph().parse(folder / "yso-archaeology.ttl")
    expected = {str(uri): str(label) for uri, label in graph[: SKOS.prefLabel :] if label.language == "sv"}
    found = documents(folder / "yso-archaeology.rdf", language="sv")
    assert len(found) == 130 and all(expected[key] == one.title for key, one in found.items())
    edam = rdflib.Graph().parse(data=gzip.decompress((folder / "edam.owl.gz").read_bytes()), format="xml")
    live = {str(one) for one in edam[: RDF.type : OWL.Class] if (one, OWL.deprecated, None) not in edam}
    assert documents(folder / "edam.owl.gz").keys() == {one for one in live if "edamontology" in one}
    obo = gzip.decompress((folder / "eco-basic.obo.gz").read_bytes()).decode()
    assert len(documents(folder / "eco-basic.obo.gz")) == obo.count("[Term]") - obo.count("is_obsolete: true")


def test_three_letter_language_tags_and_concepts_without_a_uri(save, caplog):
    path = save("t.ttl", f'{PREFIXES} :a skos:prefLabel "kissa"@fin, "cat"@eng . [] a skos:Concept .')
    assert [one.title for one in read(path, language="fi")] == ["kissa"]
    assert "no URI, and so are left out: 1" in caplog.text
