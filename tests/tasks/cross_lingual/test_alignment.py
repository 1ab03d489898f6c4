import bz2
import gzip

import pytest

from esa_search import ESA, CrossLingualESA, Document, InputError, SourceError, build
from support.dumps import page, write_dump

CAT_AND_MOUSE = [("Cat", "Gato"), ("Computer mouse", "Ratón de ordenador")]
# The Spanish wiki's rows; its pages are numbered as in the `spanish` fixture.
ROWS = r"(2,'de','Dog'),(2,'en','Cat'),(3,'en','Computer mouse'),"
ROWS += r"(0,'en','It\'s (9,\'en\',\'Dog\')'),(77,'en','Bank')"


@pytest.mark.parametrize(
    "text",
    [
        "Cat\tGato\nComputer mouse\tRatón de ordenador\n",
        "en,es\nCat,Gato\n\nComputer_mouse,Ratón_de_ordenador\nLion,León\n",
        "es;en\r\nGato;Cat\r\nRatón de ordenador;Computer mouse\r\n",
        "Spanish title\tEnglish title\ngato\tCAT\nRatón de ordenador\tComputer mouse\n",
        "Cat Gato\nComputer_mouse Ratón_de_ordenador\n",
        "cat\tperro\nCat\tGato\nDog\tGato\nComputer mouse\tRatón de ordenador\nCat\tBanco\n",
    ],
    ids=["plain", "header", "swapped", "swapped-unnamed", "spaces", "repeats"],
)
def test_a_file_of_titles(small_esa, spanish, tmp_path, text):
    (tmp_path / "titles.txt").write_text(text, "utf-8")
    assert CrossLingualESA(small_esa, spanish.esa, tmp_path / "titles.txt").titles == CAT_AND_MOUSE


def test_a_dict_or_pairs(small_esa, spanish):
    for alignment in (dict(CAT_AND_MOUSE), iter(CAT_AND_MOUSE), {b: a for a, b in CAT_AND_MOUSE}):
        assert CrossLingualESA(small_esa, spanish.esa, alignment).titles == CAT_AND_MOUSE


@pytest.mark.parametrize("alignment", [{}, {"Cat": "Chat"}])
def test_an_alignment_that_matches_nothing_is_refused(small_esa, spanish, alignment):
    with pytest.raises(InputError, match=r"matches no concept.*'Cat'.*'Paella'"):
        CrossLingualESA(small_esa, spanish.esa, alignment)


def write_table(path, rows, table="langlinks", wiki="eswiki"):
    head = f"-- Host: db1    Database: {wiki}\n" if wiki else ""
    path.write_bytes(gzip.compress(f"{head}INSERT INTO `{table}` VALUES {rows};\n".encode()))
    return path


@pytest.mark.parametrize("wiki", ["eswiki", None])
@pytest.mark.parametrize("rows", [ROWS, "\n" + ROWS.replace("),(", "),\n(")])
def test_langlinks_with_the_page_ids_that_an_index_stores(small_esa, spanish, tmp_path, rows, wiki):
    documents = [Document(*document, page_id=id) for id, document in enumerate(spanish.documents)]
    with_ids = ESA(build(documents, tmp_path / "es", language="es").index)
    table = write_table(tmp_path / "langlinks.sql.gz", rows, wiki=wiki)
    assert CrossLingualESA(small_esa, with_ids, table).titles == CAT_AND_MOUSE
    assert CrossLingualESA(with_ids, small_esa, table).titles == [pair[::-1] for pair in CAT_AND_MOUSE]


def test_page_ids_count_only_in_their_own_wiki(small_esa, tmp_path):
    pages = [page("Gato", "ronronea").replace("</ns>", "</ns><id>2</id>")]
    dump = write_dump(tmp_path / "dump.xml", pages, name="eswiki", language="es")
    wiki = ESA(build(dump, tmp_path / "es", select="all").index)
    assert CrossLingualESA(small_esa, wiki, write_table(tmp_path / "a.sql.gz", ROWS)).titles == CAT_AND_MOUSE[:1]
    with pytest.raises(InputError, match="matches no concept"):
        CrossLingualESA(small_esa, wiki, write_table(tmp_path / "b.sql.gz", ROWS, wiki="eswikivoyage"))


def test_langlinks_with_a_list_of_pages_beside_it(small_esa, spanish, tmp_path):
    table = write_table(tmp_path / "eswiki-latest-langlinks.sql.gz", ROWS)
    with pytest.raises(SourceError, match=r"Put eswiki-latest-page\.sql\.gz beside it"):
        CrossLingualESA(small_esa, spanish.esa, table)
    pages = "(2,0,'Gato',0,NULL),(3,0,'Ratón_de_ordenador',0,NULL),(77,1,'Banco',0,NULL)"
    listed = write_table(tmp_path / "eswiki-latest-page.sql.gz", pages, "page")
    assert CrossLingualESA(small_esa, spanish.esa, table).titles == CAT_AND_MOUSE
    with pytest.raises(SourceError, match="no langlinks table"):
        CrossLingualESA(small_esa, spanish.esa, listed)
    listed.unlink()
    index = tmp_path / "eswiki-latest-pages-articles-multistream-index.txt.bz2"
    index.write_bytes(bz2.compress("600:2:Gato\n600:3:Ratón de ordenador\n".encode()))
    assert CrossLingualESA(small_esa, spanish.esa, table).titles == CAT_AND_MOUSE


def test_a_third_wikis_langlinks_joins_the_two(small_esa, spanish, tmp_path):
    rows = "(5,'en','Cat'),(6,'en','Dog'),(5,'es','Gato'),(7,'es','Banco')"
    table = write_table(tmp_path / "langlinks.sql.gz", rows, wiki="dewiki")
    assert CrossLingualESA(small_esa, spanish.esa, table).titles == CAT_AND_MOUSE[:1]
    table.write_bytes(table.read_bytes()[:-12])
    with pytest.raises(SourceError, match="cut short"):
        CrossLingualESA(small_esa, spanish.esa, table)
