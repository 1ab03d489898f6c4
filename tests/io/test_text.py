import pytest

from esa_indexer.base.errors import SourceError
from esa_search.files import read_text
from support.reading import documents_of, write

LINES = {
    "cp1250": "Wczoraj wieczorem mój przyjaciel przyszedł do nas i powiedział, że będzie mieszkał w Łodzi.",
    "cp1251": "Река замерзает зимой, и дети катаются на коньках.",
    "koi8-r": "Река замерзает зимой, и дети катаются на коньках.",
    "cp1252": "La rivière gèle en hiver, et l’école reste fermée.",
    "cp1253": "Το ποτάμι παγώνει τον χειμώνα και τα παιδιά παίζουν.",
    "cp1254": "Dün akşam arkadaşım bize geldi ve artık başka bir şehirde yaşayacağını söyledi.",
    "cp1255": "הנהר קופא בחורף והילדים משחקים בשלג",
    "cp1256": "يتجمد النهر في الشتاء ويلعب الأطفال في الثلج",
    "cp1257": "Žiemą upė užšąla, o vaikai čiuožia ant ledo už namų.",
    "cp874": "แม่น้ำไหลผ่านเมืองและเด็กเล่นน้ำทุกวัน",
    "cp932": "冬になると川が凍り、子供たちが遊びます。",
    "euc-jp": "冬になると川が凍り、子供たちが遊びます。",
    "iso2022-jp": "冬になると川が凍り、子供たちが遊びます。",
    "gbk": "冬天河水结冰，孩子们在冰上玩耍。",
    "big5": "冬天河水結冰，孩子們在冰上玩耍。",
    "cp949": "겨울에는 강이 얼고 아이들이 얼음 위에서 논다.",
    "utf-16": "上の川と上の山 café",
    "utf-16-le": "The river freezes in winter, café or not.",
    "utf-32": "Река café",
}
PLAIN = "The river freezes in winter, and the children skate on it.\n"


@pytest.mark.parametrize("encoding", LINES)
@pytest.mark.parametrize(("before", "repeats"), [(0, 1), (0, 200), (6000, 1)], ids=["short", "long", "late"])
def test_an_encoding_in_use_is_read(tmp_path, encoding, before, repeats):
    before = min(before, 50) if encoding == "iso2022-jp" else before
    text = PLAIN * before + f"{LINES[encoding]}\n" * repeats
    assert read_text(write(tmp_path / "a.txt", text, encoding)) == text


@pytest.mark.parametrize("text", ["Ein Café.", "One café among plain words, " + PLAIN, *LINES.values()])
@pytest.mark.parametrize("stray", [b"\x92", b"\xe9", b"\xa0"])
@pytest.mark.parametrize("is_early", [True, False])
def test_utf8_with_a_stray_byte_is_refused(tmp_path, text, stray, is_early):
    parts = [b"It" + stray + b"s so. ", text.encode() + b"\n"]
    with pytest.raises(SourceError, match=r"a\.txt is not utf-8 text throughout.*`encoding`"):
        read_text(write(tmp_path / "a.txt", b"".join(parts if is_early else parts[::-1])))


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850"])
def test_a_code_page_that_is_seldom_used_must_be_named(tmp_path, encoding):
    text = "Ayer por la mañana llegó mi compañero y contó que vivirá en otra región del país."
    note, table = write(tmp_path / "a.md", text, encoding), write(tmp_path / "a.csv", f"name,text\na,{text}", encoding)
    for path in (note, table):
        with pytest.raises(SourceError, match=r"is in doubt.*`encoding`"):
            documents_of(path)
        assert documents_of(path, encoding=encoding) == [("a", text)]


def test_a_named_encoding_overrides_the_guess(tmp_path):
    assert read_text(write(tmp_path / "a.txt", "é"), encoding="latin-1") == "Ã©"
    assert read_text(write(tmp_path / "a.txt", "é", "utf-8-sig"), encoding="UTF8") == "é"
    with pytest.raises(SourceError, match="is not utf-16 text"):
        read_text(write(tmp_path / "a.txt", "ab"), encoding="utf-16")


@pytest.mark.parametrize("text", ["a +AGEAYgBj- b", "~{<:Ky2;S{#,~}", "<meta charset=iso-8859-1> café", "\x1b[1mé"])
def test_utf8_is_never_taken_for_something_else(tmp_path, text):
    assert read_text(write(tmp_path / "a.txt", text)) == text
