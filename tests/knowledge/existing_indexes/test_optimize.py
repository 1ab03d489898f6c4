import pytest
from click.testing import CliRunner
from whoosh import analysis, fields, index, query
from whoosh.filedb.filestore import RamStorage

from esa_indexer.base.errors import BuildError, InputError
from esa_search import ESA, build, optimize
from esa_search.cli import main
from support.corpus import ANIMALS_AND_THINGS, random_documents
from support.stock import RECIPES, TEXTS, add, assert_same_scores, delete, plain_schema, stock_postings, write


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "copy"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"field": {"body": 1, "title": 2.5}},
        {"field": "title"},
        {"field": "grams"},
        {"analyzer": analysis.SimpleAnalyzer()},
        {"title_field": "url"},
    ],
)
def test_the_copy_has_equal_scores_and_needs_no_unpickling(folder, copy, options, decoded):
    schema = fields.Schema(
        title=fields.TEXT(stored=True),
        body=fields.TEXT(analysis.StemmingAnalyzer(), field_boost=3),
        grams=fields.NGRAMWORDS(3, 3),
        url=fields.STORED,
    )
    documents = [
        {"title": title, "body": text, "grams": title, "url": f"/{title}"}
        for title, text in [*ANIMALS_AND_THINGS, *random_documents(130, longest=20)]
    ]
    delete(add(write(folder, documents[:60], schema), documents[60:]), "dog", "n100")
    assert optimize(folder, copy, **options) == 138
    for recipe in RECIPES:
        source, copied = ESA(folder, recipe, **options), ESA(copy, recipe)
        assert_same_scores(copied, source, [*TEXTS, "w0 w1", "w0 w9"])
        assert copied.concepts("cat") == source.concepts("cat")
    decoded.clear()
    ESA(copy).relatedness_matrix(TEXTS)
    assert not decoded


def test_stock_whoosh_reads_the_copy(copy):
    stock = add(RamStorage().create_index(plain_schema()), ANIMALS_AND_THINGS)
    optimize(stock, copy)
    assert stock_postings(index.open_dir(copy), "body") == stock_postings(stock, "body")
    with index.open_dir(copy).searcher() as searcher:
        assert [hit["title"] for hit in searcher.search(query.Term("body", "purr"))] == ["Cat"]


@pytest.mark.parametrize("options", [{}, {"analyzer": analysis.SimpleAnalyzer()}, {"field": "lead"}])
def test_our_own_index_after_stock_whoosh_wrote_to_it(folder, copy, options):
    build(ANIMALS_AND_THINGS, folder)
    stock = index.open_dir(folder)
    stock.add_field("year", fields.NUMERIC(stored=True))
    add(stock, [{"title": "Otter", "text": "the otter is a river cat", "year": 2020}])
    delete(stock, "dog")
    optimize(folder, copy, **options)
    optimize(copy, copy.with_name("again"))
    for recipe in RECIPES:
        assert_same_scores(ESA(copy.with_name("again"), recipe), ESA(folder, recipe, **options))


def test_the_copy_keeps_the_words_behind_stems(folder, copy):
    build(ANIMALS_AND_THINGS, folder)
    optimize(folder, copy)
    assert ESA(copy).interpreter.vocabulary.surface_forms([b"softwar"]) == ["software"]


def test_nothing_is_overwritten_unasked(folder, copy):
    write(folder)
    with pytest.raises(InputError, match="being copied"):
        optimize(folder, folder / ".." / folder.name, overwrite=True)
    optimize(folder, copy)
    with pytest.raises(BuildError, match="`overwrite=True`"):
        optimize(folder, copy)
    assert optimize(folder, copy, overwrite=True) == 10


def test_an_analyzer_that_cannot_be_stored(folder, copy):
    write(folder)
    with pytest.raises(InputError, match="cannot be stored"):
        optimize(folder, copy, analyzer=analysis.StemmingAnalyzer(stemfn=lambda word: word))
    assert not copy.exists()


def test_the_command(folder, copy):
    write(folder, indexname="pets")
    result = CliRunner().invoke(main, ["optimize", str(folder), "--index", str(copy), "--field", "body,title=2"])
    assert result.output == f"Copied 10 concepts to {copy}\n"
    assert_same_scores(ESA(copy), ESA(folder, field={"body": 1, "title": 2}))
