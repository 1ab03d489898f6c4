import codecs
import gzip
import pickle

import pytest
from lxml import etree

from esa_indexer.base.errors import SourceError
from esa_indexer.sources.odp import batches, dmoz
from esa_indexer.sources.odp.readers import reader_for
from esa_indexer.sources.odp.source import open_directory
from esa_indexer.sources.source import ReadOptions
from support.directories import archive, content_rdf, curlie_tables, read, sites, structure_rdf, write

DIRECTORY = {
    "Arts": [],
    "Arts/Rhythm_&_Blues": [*sites("soul", 4), ("http://x.example/?a=1&b=2", '"Café" <1>', "R&B")],
    "Science/Astronomy": sites("comet", 6),
}
DESCRIPTIONS = {"Arts": "<p>Painting</p><p>and <b>mu</b>sic &amp; dance<img src='a.gif'>"}
CONTENT, STRUCTURE = content_rdf(DIRECTORY), structure_rdf(DESCRIPTIONS)
TABLES = curlie_tables(DIRECTORY, DESCRIPTIONS)
RDF = {"content.rdf.u8": CONTENT, "structure.rdf.u8": STRUCTURE}
FORMS = {
    "structure first": dict(reversed(RDF.items())),
    "gzip": {f"{name}.gz": gzip.compress(data) for name, data in RDF.items()},
    "one line": {name: data.replace(b"\n", b" ") for name, data in RDF.items()},
    "given twice": RDF | {"again.rdf": CONTENT},
    "archive": {"curlie-rdf-all.tar.gz": archive({"README": b"Hello", "._rdf-Top-c.tsv": b"\0\5", **TABLES})},
    "plain archive": {"directory-dl": archive(dict(reversed(TABLES.items())), "w")},
    "tables": TABLES,
    "tables from Windows": {name: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n\r\n") for name, data in TABLES.items()},
}


def test_a_concept_is_a_path_a_description_and_sites(tmp_path):
    texts, _ = read(write(tmp_path, RDF))
    assert texts.keys() == {"Arts", "Arts/Rhythm & Blues", "Science/Astronomy"}
    assert texts["Arts"].split() == ["Arts", "Painting", "and", "music", "&", "dance"]
    assert texts["Arts/Rhythm & Blues"].startswith("Arts/Rhythm & Blues\nsoul0\nAll about soul\n")
    assert texts["Arts/Rhythm & Blues"].endswith('"Café" <1>\nR&B')


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_concepts(form, tmp_path):
    assert read(write(tmp_path, FORMS[form])) == read(write(tmp_path, RDF))


@pytest.mark.parametrize("chunk", [1, 13, 200])
def test_records_may_be_split_anywhere(chunk, tmp_path, monkeypatch):
    whole = read(write(tmp_path, RDF))
    monkeypatch.setattr(dmoz, "CHUNK_BYTES", chunk)
    assert read(write(tmp_path, RDF)) == whole


@pytest.mark.parametrize(
    "head",
    [
        b"",
        b"url\ttitle\tdescription\tid\n" + TABLES["rdf-Top-c.tsv"],
        TABLES["rdf-Top-c.tsv"].replace(b"\n", b"\r"),
        b"1\tcat\t3\tA small animal\n",
        b'<?xml version="1.0"?><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">',
        b"<mediawiki><page>" + CONTENT,
        b"\0" * 257 + b"ustar",
    ],
)
def test_other_files_are_not_claimed(head):
    assert reader_for(head) is None


def test_illegal_bytes_harm_nothing_around_them(tmp_path):
    broken = CONTENT.replace(b"comet2<", b"tail \x01\xff\xc3 & &#11; < dust<")
    text = read(write(tmp_path, {"content.rdf.u8": broken}))[0]["Science/Astronomy"]
    assert {"tail", "dust", "comet1", "comet3", "comet5"} <= set(text.split())


def test_old_dumps_name_no_topic_in_a_site(tmp_path):
    old = b"\n".join(line for line in CONTENT.splitlines() if not line.startswith(b"<topic>"))
    assert read(write(tmp_path, {"old.rdf": old})) == read(write(tmp_path, {"new.rdf": CONTENT}))


def test_rows_that_cannot_be_placed_are_counted(tmp_path):
    content = b"http://cut.example/\nhttp://lost.example/\tLost\tNowhere\t99\n" + TABLES["rdf-Top-c.tsv"]
    _, skipped = read(write(tmp_path, TABLES | {"rdf-Top-c.tsv": content}))
    assert skipped["malformed directory entry"] == skipped["site in a category that is not listed"] == 1


LONG = {f"Science/Topic_{n}": sites(f"word{n}x", 5) for n in range(300)}


@pytest.mark.parametrize(
    "whole",
    [
        content_rdf(LONG),
        gzip.compress(content_rdf(LONG)),
        archive(dict(reversed(curlie_tables(LONG, {}).items())), "w"),
        archive(dict(reversed(curlie_tables(LONG, {}).items()))),
    ],
    ids=["rdf", "rdf.gz", "tar", "tar.gz"],
)
def test_a_file_that_is_cut_short_needs_allow_partial(whole, tmp_path):
    paths = write(tmp_path, {"cut": whole[: len(whole) * 3 // 4]})
    with pytest.raises(SourceError, match=r"cut is cut short.*`allow_partial=True`"):
        read(paths)
    assert 50 < len(read(paths, allow_partial=True)[0]) < len(LONG)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (STRUCTURE, "lists no sites. Give content.rdf.u8"),
        (TABLES["rdf-Top-s.tsv"], "lists no sites"),
        (TABLES["rdf-Top-c.tsv"], r"not their categories. Give the \*-s.tsv"),
        (content_rdf({"World/Deutsch": sites("wort", 5)}), "`all_languages=True`"),
        (CONTENT[:-7] + b"x" * (dmoz.MAX_RECORD_BYTES + 1), "over 16 MB"),
    ],
    ids=range(5),
)
def test_unusable_input_names_the_file_and_the_remedy(data, message, tmp_path):
    with pytest.raises(SourceError, match=f"given .*{message}"):
        read(write(tmp_path, {"given": data}))


def test_batches_carry_their_data_and_add_up_to_the_size(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 5000)
    monkeypatch.setattr(batches, "ENTRIES_AT_ONCE", 500)
    source = open_directory(write(tmp_path, {"content.rdf.u8": content_rdf(LONG)}), ReadOptions())
    dealt = pickle.loads(pickle.dumps(list(source.batches())))
    assert len(dealt) > 5
    assert sum(batch.size for batch in dealt) == source.size
    urls = [record.url for batch in dealt for record in batch.parse() if hasattr(record, "url")]
    assert urls == sorted(f"https://curlie.org/{path}" for path in LONG)


@pytest.mark.parametrize("name", ["content-2016.rdf", "content_sample.rdf.u8"])
def test_real_samples_read_as_an_xml_parser_reads_them(name, shared):
    folder = shared / "data" / "odp"
    texts, _ = read([folder / name, folder / "structure_sample.rdf.u8"], all_languages=True)
    for site in etree.parse(folder / name).iter("{*}ExternalPage"):
        path = site.findtext("{*}topic").removeprefix("Top/").replace("_", " ")
        owner = max((title for title in texts if f"{path}/".startswith(f"{title}/")), key=len)
        assert f"{site.findtext('{*}Title')}\n{site.findtext('{*}Description')}" in texts[owner]
    assert "liberal arts" in texts["Arts"]
    assert "mzcolor" not in texts["Arts"]
