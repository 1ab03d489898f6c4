"""The fast counter against the Whoosh analyzer that it stands in for."""

from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from whoosh import analysis, fields

from esa_indexer.analysis import TermCounter, language_code, make_analyzer
from esa_indexer.analysis.bulk import bulk_analyzer
from esa_indexer.base.errors import InputError
from esa_indexer.index.reader import Index

AWKWARD = [
    "The", "running", "B12", "747", "don't", "a_b", "ΟΔΟΣ", "İstanbul", "I", "\u00ad", "Straße",
    "cafe\u0301", "café", "ﬁnal", "x" * 70, "\u200d", "\u203f", "\u2071", "₂",
    "１２３", "½", "ﷺ", "1990–1995", "“quoted”", "東京都庁", "ねこがいる", "コンピューター", "हिन्दी", "ภาษาไทย",
    "internationalisation", "internationalization", "U.S.A.", "wild*card", "\0", "\n", " ", " ", ",", "\ud800", "𠮷",
]  # fmt: skip
PIECES = [
    *"-.&+#<>:/'’;_(=\r\n\t\u2010\u00ad    ʼ\u0301", "- \n", "-\r\n", '<a href="x y">', "<br />", "a b=",
    "++", "&amp;", "&lt;", "&gt;", "&eacute;", "#39;", "</p>", "www.", "WWW.", "Www", "http://", "NET", "net", "js",
    "Ph", *"AICDexvséſм4", "IT", "WHO", "THE", "CAT", "DON", "The", "the", "Who", "War", "Henry", "of", "vitamin",
    "getUser", "Name", "non", "up", "Wi", "fi", "synthesis", "colour", "19", "2020", "ясо", "הרכבת", "고양이는",
]  # fmt: skip
texts = st.lists(
    st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), max_size=12).map("".join)
    | st.lists(st.sampled_from(PIECES), max_size=40).map("".join),
    max_size=5,
)
ANALYZERS = {
    **{
        code: make_analyzer(code)
        for code in ["en", "es", "de", "ru", "tr", "ar", "hi", "zh", "th", "ltg", "uk", "he", "ko", "fr"]
    },
    "format 1": Index(Path(__file__).parents[1] / "frozen" / "index-1").schema["text"].analyzer,
    "standard": analysis.StandardAnalyzer(),
    "stemming": analysis.StemmingAnalyzer(),
    "fancy": analysis.FancyAnalyzer(),
    "ngrams": analysis.NgramWordAnalyzer(2, 4),
}


def indexed_by_whoosh(analyzer, text):
    text = text if bulk_analyzer(analyzer) else text.replace("\0", " ")
    postings = fields.TEXT(analyzer, phrase=False).index(text.encode("utf-8", "replace").decode())
    return {term: count for term, count, _, _ in postings if term}


def as_dicts(rows, terms):
    return [
        dict(zip(terms(row.ids), row.values.tolist(), strict=True))
        for row in (rows.between(i, i + 1) for i in range(rows.row_count))
    ]


@pytest.mark.parametrize("name", ANALYZERS)
@given(texts)
def test_counts_are_the_analyzers_own(name, texts):
    analyzer = ANALYZERS[name]
    expected = [indexed_by_whoosh(analyzer, text) for text in texts]
    counter = TermCounter(analyzer)
    assert as_dicts(counter.count(texts), counter.terms) == expected
    rows, spelling, _ = counter.count_shard(texts)
    assert as_dicts(rows, lambda ids: [spelling.split(b"\0")[i] for i in ids]) == expected


def test_the_table_grows_without_mixing_up_words():
    words = [f"{stem}{n}" for n in range(6000) for stem in ("w", "longerword")]
    counter = TermCounter(make_analyzer("ltg"))
    [counts] = as_dicts(counter.count([" ".join(words + words[::3])]), counter.terms)
    assert counts == Counter(word.encode() for word in words + words[::3])


@pytest.mark.parametrize(
    ("language", "text", "terms"),
    [
        ("en", "The Boeing 747s and B12", ["boe", "747s", "b12"]),
        ("en", "cafe\u0301 CAFÉ", ["cafe", "cafe"]),
        ("en", "Gödel Łódź photo\u00adsynthesis", ["godel", "lodz", "photosynthesi"]),
        ("es", "An\u0303o ano", ["año", "ano"]),
        ("az", "İstanbul IŞIK", ["istanb", "ışık"]),
        ("en", "a " + "x" * 32_000 + " cats", ["cat"]),
        ("zh", "北京大学 Linux", ["北", "北京", "京", "京大", "大", "大学", "学", "linux"]),
        ("ja", "東京のコンピューター", ["東", "東京", "京", "の", "コンピューター"]),
        ("mr", "मराठी भाषा", ["मराठी", "भाषा"]),
    ],
)
def test_tokens(language, text, terms):
    assert [token.text for token in make_analyzer(language)(text)] == terms


def test_language_names():
    assert [language_code(name) for name in ["EN", "pt-BR", "German", "simple"]] == ["en", "pt", "de", "en"]
    with pytest.raises(InputError, match="Engelsk"):
        language_code("Engelsk")


def test_a_filter_added_to_our_analyzer_is_applied():
    counter = TermCounter(make_analyzer("en") | analysis.ReverseTextFilter())
    assert counter.terms(counter.count(["The cats purr"]).ids) == [b"tac", b"rrup"]
