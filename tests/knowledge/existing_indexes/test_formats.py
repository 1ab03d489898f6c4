"""Every stock analyzer, field type and format, against what stock Whoosh says."""

import logging
import pickle
from datetime import datetime
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from whoosh import analysis as a
from whoosh import columns, fields, formats, lang
from whoosh.codec import whoosh3
from whoosh.filedb.filestore import RamStorage
from whoosh.lang import lovins, porter2
from whoosh.support.charset import accent_map

from esa_indexer.index.whoosh_format import stock_blocks
from esa_search import ESA
from support.corpus import ANIMALS_AND_THINGS, random_documents
from support.stock import add, counts_by_stock, our_postings, paper_vector, plain_schema, stock_postings, write

DOCUMENTS = [*ANIMALS_AND_THINGS, ("Odd", "Wi-Fi PowerShot500 café, O'Neil's 3.5 a/b/c stars^2 Кошки ΟΔΟΣ, snow_man")]
QUERIES = [DOCUMENTS[0][1], DOCUMENTS[-1][1], "Cats chase the wi-fi mouse, near a Café; 3.5 rivers"]
LANGUAGES = [code for code in lang.languages if code != "ar"]  # Whoosh's Arabic stemmer fails on Python 3
words = a.RegexTokenizer
ANALYZERS = {
    "id": a.IDAnalyzer(lowercase=True),
    "keyword": a.KeywordAnalyzer(lowercase=True, commas=True),
    "regex": a.RegexAnalyzer(),
    "gaps": a.RegexAnalyzer(r"\s+", gaps=True),
    "simple": a.SimpleAnalyzer(),
    "standard": a.StandardAnalyzer(),
    "stemming": a.StemmingAnalyzer(),
    "fancy": a.FancyAnalyzer(),
    "ngram": a.NgramAnalyzer(3, 4),
    "ngram-words": a.NgramWordAnalyzer(2, 4, at="start"),
    "porter2": a.StemmingAnalyzer(stemfn=porter2.stem, cachesize=-1),
    "lovins": a.StemmingAnalyzer(stemfn=lovins.stem, ignore=["near"]),
    "pystemmer": a.StandardAnalyzer() | a.PyStemmerFilter("english"),
    "accents": a.StandardAnalyzer() | a.CharsetFilter(accent_map),
    "charset": a.CharsetTokenizer({code: chr(code).lower() if chr(code).isalpha() else None for code in range(1200)}),
    "path": a.PathTokenizer(),
    "spaces": a.SpaceSeparatedTokenizer() | a.StripFilter() | a.PassFilter() | a.ReverseTextFilter(),
    "logging": words() | a.LoggingFilter(logging.getLogger("owner")),
    "substitution": words() | a.SubstitutionFilter("[aeiou]", "_"),
    "delimited": words(r"\S+") | a.DelimitedAttributeFilter(),
    "metaphone": words() | a.DoubleMetaphoneFilter(combine=True),
    "biword": words() | a.BiWordFilter(),
    "shingle": words() | a.ShingleFilter(2, " "),
    "compound": words() | a.CompoundWordFilter({"rain", "forest", "key", "board"}),
    "tee": words() | a.TeeFilter(a.LowercaseFilter(), a.ReverseTextFilter()),
    "multi": words(r"\S+")
    | a.MultiFilter(index=a.IntraWordFilter(mergewords=True, mergenums=True), query=a.IntraWordFilter()),
    **{f"language-{code}": a.LanguageAnalyzer(code) for code in LANGUAGES},
    **{
        f"stem-method-{code}": a.StemmingAnalyzer(stemfn=lang.stemmer_for_language(code))
        for code in LANGUAGES
        if lang.has_stemmer(code)
    },
}
FORMATS = [
    formats.Existence,
    formats.Frequency,
    formats.Positions,
    formats.Characters,
    formats.PositionBoosts,
    formats.CharacterBoosts,
]
FIELD_TYPES = {
    **{name: fields.TEXT(analyzer) for name, analyzer in ANALYZERS.items()},
    **{form.__name__: fields.FieldType(form(field_boost=2.0), a.StandardAnalyzer()) for form in FORMATS},
    "ID": fields.ID(),
    "IDLIST": fields.IDLIST(),
    "KEYWORD": fields.KEYWORD(lowercase=True),
    "NGRAM": fields.NGRAM(3, 4),
    "NGRAMWORDS": fields.NGRAMWORDS(2, 3),
    "TEXT": fields.TEXT(a.StemmingAnalyzer(), chars=True, spelling=True, sortable=True, vector=True, stored=True),
}


@pytest.mark.parametrize("name", FIELD_TYPES)
def test_postings_and_scores_are_those_of_stock(folder, name):
    kind = FIELD_TYPES[name]
    stock = write(folder, DOCUMENTS, fields.Schema(title=fields.STORED, body=kind))
    esa = ESA(folder, "paper", field="body")
    assert our_postings(esa, "body") == stock_postings(stock, "body")
    documents = [counts_by_stock(kind, text) for _, text in DOCUMENTS]
    counting = fields.TEXT(kind.analyzer)  # a text's terms count even where the field keeps no counts
    expected = np.array([paper_vector(documents, counts_by_stock(counting, text)) for text in QUERIES])
    assert expected.any()
    np.testing.assert_allclose(esa.transform(QUERIES).toarray(), expected, atol=1e-6)


def test_fields_without_words_do_not_stand_in_the_way(folder):
    others = {
        "whole": (fields.NUMERIC(int, 64, stored=True, sortable=True), 7),
        "real": (fields.NUMERIC(float, stored=True), 0.5),
        "price": (fields.NUMERIC(Decimal, decimal_places=2, stored=True), Decimal("1.50")),
        "day": (fields.DATETIME(stored=True, sortable=True), datetime(2020, 1, 2)),
        "flag": (fields.BOOLEAN(stored=True), True),
        "column": (fields.COLUMN(columns.RefBytesColumn()), b"x"),
        "extra": (fields.STORED(), {"a": [1, {2}, (b"", bytearray(b"x"))]}),
    }
    schema = plain_schema()
    for name, (kind, _) in others.items():
        schema.add(name, kind)
    values = {name: value for name, (_, value) in others.items()}
    write(folder, [{"title": title, "body": body, **values} for title, body in DOCUMENTS], schema)
    assert ESA(folder).concepts("purrs")[0].title == "Cat"


@pytest.mark.parametrize("compression", [0, 3])
@pytest.mark.parametrize("form", FORMATS)
def test_long_postings_and_large_counts(folder, form, compression):
    large = [(f"large{n}", "w0 " * n + "w399") for n in (93, 127, 128, 255, 256, 605, 32_770)]
    documents = [*large[:3], *random_documents(300, longest=6), *large[3:]]
    schema = fields.Schema(title=fields.STORED, body=fields.FieldType(form(), a.SimpleAnalyzer()))
    stock = write(folder, documents, schema, codec=whoosh3.W3Codec(compression=compression))
    assert our_postings(ESA(folder), "body") == stock_postings(stock, "body")


@pytest.mark.parametrize("form", FORMATS[:4])
def test_usual_blocks_are_read_without_the_slow_unpickler(folder, form, monkeypatch):
    schema = fields.Schema(title=fields.STORED, body=fields.FieldType(form(), a.SimpleAnalyzer()))
    stock = write(folder, [*random_documents(300, longest=6), ("large", "w0 " * 300)], schema)
    monkeypatch.delattr(stock_blocks, "load_plain")
    assert our_postings(ESA(folder), "body") == stock_postings(stock, "body")


@pytest.mark.parametrize("protocol", [0, 3, 4, 5])
@pytest.mark.parametrize("phrase", [False, True])
def test_blocks_in_other_pickle_protocols(folder, protocol, phrase, monkeypatch):
    monkeypatch.setattr(whoosh3, "dumps", lambda value, _: pickle.dumps(value, protocol))
    stock = write(folder, schema=plain_schema(phrase=phrase))
    assert our_postings(ESA(folder), "body") == stock_postings(stock, "body")


@pytest.mark.parametrize("form", FORMATS[:3])
def test_inline_postings(folder, form, monkeypatch):
    # Whoosh 2.7.4 misspells this method's name, so it can read inline postings but not write them.
    monkeypatch.setattr(whoosh3.W3TermInfo, "set_inline", whoosh3.W3TermInfo.set_inlined, raising=False)
    schema = fields.Schema(title=fields.STORED, body=fields.FieldType(form(), a.SimpleAnalyzer()))
    write(folder, schema=schema, codec=whoosh3.W3Codec(inlinelimit=3))
    assert our_postings(ESA(folder), "body") == stock_postings(write(folder / "plain", schema=schema), "body")


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.lists(st.sampled_from("abcXé]"), min_size=1, max_size=200), st.floats(0.125, 64)),
        min_size=1,
        max_size=12,
    ),
    st.sampled_from(FORMATS),
    st.integers(1, 5),
)
def test_any_postings_in_any_blocks(documents, form, block_limit):
    schema = fields.Schema(body=fields.FieldType(form(), a.SpaceSeparatedTokenizer()))
    documents = [{"body": " ".join(letters), "_boost": boost} for letters, boost in documents]
    stock = add(RamStorage().create_index(schema), documents, codec=whoosh3.W3Codec(blocklimit=block_limit))
    assert our_postings(ESA(stock), "body") == stock_postings(stock, "body")
