"""One rule for headers, as each reader meets it."""

import json

import pytest

from esa_indexer.base.errors import InputError, SourceError
from esa_indexer.io.file_options import FileOptions
from esa_search.files import read_judgements, read_pairs, read_texts
from esa_search.files.labels import read_examples, read_labels
from support.reading import documents_of, skipped_of, write

ASKS = "may be a header or a row of data.*`header=True`"


@pytest.fixture
def table(tmp_path):
    return lambda content, name="a.csv": write(tmp_path / name, content)


def flat(chunks):
    return [item for chunk in chunks for item in chunk]


@pytest.mark.parametrize("lookalike", ["Term 1,Term 2", "word a,word b", "a,b", "\nx,y", "\nsource,target"])
def test_a_pair_that_reads_like_a_header_is_a_pair(table, lookalike):
    pairs = flat(read_pairs(table(f"sun,moon\nsalt,sea\n{lookalike}\nink,pen\n")))
    assert pairs == [("sun", "moon"), ("salt", "sea"), tuple(lookalike.strip().split(",")), ("ink", "pen")]


def test_full_rows_above_a_header_that_is_set_apart_are_in_doubt(table, caplog):
    path = table("Exported,today\n\nword1,word2\nink,pen\n")
    with pytest.raises(SourceError, match=f"line 3 {ASKS}"):
        flat(read_pairs(path))
    assert len(flat(read_pairs(path, header=False))) == 3
    assert not caplog.text
    assert flat(read_pairs(path, header=True)) == [("ink", "pen")]
    assert "not read: 1, from 'Exported'" in caplog.text


@pytest.mark.parametrize("word", ["pending", "ask Sam", "x"])
@pytest.mark.parametrize("count", [1, 2])
def test_a_word_in_place_of_a_score_is_no_header(table, word, count):
    path = table(f"sun,moon,{word}\n" * count + "salt,sea,3\nink,pen,4\nink,sea,1\n")
    with pytest.raises(SourceError, match=f"line 1 {ASKS}"):
        read_judgements(path)
    with pytest.raises(SourceError, match=f"line 1 has the score '{word}'"):
        read_judgements(path, header=False)
    assert len(flat(read_pairs(path, header=False))) == 3 + count


def test_a_header_with_unknown_names_is_declared(table):
    assert read_judgements(table("Wort;Partner;Mittel\nSalz;Meer;3,5\n"), header=True)[0].scores == [3.5]
    assert flat(read_pairs(table("Mine\nleft,right\nink,pen\n"), header=True)) == [("ink", "pen")]


def test_the_columns_of_pairs_can_be_chosen(table):
    path = table("kind,left,right,Ann,Bo\nnoun,ink,pen,1,2\n")
    (found,) = read_judgements(path, text_column=["right", "left"], score_column="bo")
    assert (found.pairs, found.scores) == ([("pen", "ink")], [2])
    assert flat(read_pairs(table("noun,ink,pen\n"), text_column=["2", "3"])) == [("ink", "pen")]
    with pytest.raises(InputError, match="two columns"):
        flat(read_pairs(path, text_column="left"))


@pytest.mark.parametrize(
    "content",
    [
        "case,kind,said\n1,fault,ink leaks\n2,article,pen lost\n3,fault,nib bent\n",
        "case,kind,said\n\n1,fault,ink leaks\n\n2,article,pen lost\n\n3,fault,nib bent\n",
        "kind,said\nfault,ink leaks\nsummary,pen lost\nfault,nib bent\n",
        "field,kind,said\nage,int,years\nname,text,in full\nborn,date,a day\n",
        "1,document,ink leaks\n2,fault,pen lost\n",
        "document,ink leaks\nfault,pen lost\ndocument,nib bent\n",
        "said\nink leaks\nSummary; pen lost\nnib bent\n",
    ],
)
def test_a_value_that_is_a_usual_name_makes_no_header(table, content):
    with pytest.raises(SourceError, match=r"`column`|`text_column`|`header=True`"):
        flat(read_texts(table(content)))
    with pytest.raises(SourceError, match=r"`text_column`|`header=True`"):
        documents_of(table(content))


@pytest.mark.parametrize(
    "top", ["Report\n", "Summary\n", "Summary,\n,\n", "Report,2031\n\n", "# a, b, c\n", "Notes; final, v2\n\n"]
)
def test_rows_above_the_header_are_counted(table, caplog, top):
    path = table(f"{top}title,text\nInk,It leaks\nPen,It is lost\n")
    assert documents_of(path) == [("Ink", "It leaks"), ("Pen", "It is lost")]
    assert skipped_of(path) == ["above the header"]
    assert flat(read_texts(path)) == ["It leaks", "It is lost"]
    assert "not read: 1" in caplog.text


def test_one_column_with_an_unknown_name_is_in_doubt(table):
    path = table("said\nink leaks; badly\npen lost\n")
    with pytest.raises(SourceError, match=f"line 1 {ASKS}"):
        flat(read_texts(path))
    assert flat(read_texts(path, header=True)) == flat(read_texts(path, "said")) == ["ink leaks; badly", "pen lost"]
    assert flat(read_texts(path, header=False)) == ["said", "ink leaks; badly", "pen lost"]
    assert [text for _, text in documents_of(path, header=True)] == ["ink leaks; badly", "pen lost"]


def test_counted_columns_and_a_header(table):
    assert flat(read_texts(table("title,text\nInk,It leaks\n"), "2")) == ["It leaks"]
    path = table("case,said\n1,It leaks\n")
    with pytest.raises(SourceError, match=ASKS):
        flat(read_texts(path, "2"))
    assert flat(read_texts(path, "2", header=True)) == ["It leaks"]
    assert documents_of(path, title_column="1", text_column="2", header=True) == [("1", "It leaks")]


def test_a_list_of_strings_has_no_header(table):
    assert flat(read_texts(table('["text", "ink"]', "a.json"))) == ["text", "ink"]


@pytest.mark.parametrize(
    "first",
    ["Desk,Sample words", "Queue,what goes there", "Bereich,Stichwörter", "Topic,whatever fits", "Desk,Handles"],
)
def test_a_first_label_that_stands_out_is_in_doubt(table, first):
    path = table(f"{first}\nArt,paint brush\nLaw,court judge\n")
    labels = {"Art": "paint brush", "Law": "court judge"}
    with pytest.raises(SourceError, match=f"line 1 {ASKS}"):
        read_labels(path)
    assert read_labels(path, FileOptions(header=True)) == labels
    assert read_labels(path, FileOptions(header=False)) == dict([first.split(",")]) | labels


@pytest.mark.parametrize("top", ["", "Label,Whatever\n", "Category,Typical terms\n", "Ours\n\nname,keywords\n"])
def test_labels_with_a_plain_header_or_none(table, top):
    labels = {"Sport": "game team", "Art": "paint brush", "Topic": "words"}
    assert read_labels(table(top + "".join(f"{name},{text}\n" for name, text in labels.items()))) == labels


def test_examples_count_a_repeated_header(table, caplog):
    path = table("text,label\nink,art\ntext,label\ncourt,law\n")
    assert read_examples(path, None, "label") == (["ink", "court"], ["art", "law"])
    assert "repeated headers, not read: 1" in caplog.text


@pytest.mark.parametrize("options", [{"header": 0}, {"delimiter": ";;"}, {"delimiter": '"'}, {"encoding": "rot13"}])
def test_an_option_that_cannot_be_used_is_named(table, options):
    with pytest.raises(InputError, match=f"`{next(iter(options))}` must"):
        flat(read_pairs(table("ink,pen\n"), **options))


@pytest.mark.parametrize(
    "top",
    ["Description:,Tickets for May\n\n", "Document,Q3 export\n\n", "Export,\nGenerated:,2 May\n", "Summary:,May\n"],
)
def test_a_title_with_a_usual_name_does_not_hide_the_header(table, top):
    path = table(f"{top}title,text\nInk,It leaks\nPen,It is lost\n")
    assert documents_of(path) == [("Ink", "It leaks"), ("Pen", "It is lost")]
    assert flat(read_texts(path)) == ["It leaks", "It is lost"]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("top", ["Summary\n\n", "Summary,\n,\n"])
def test_a_title_with_a_usual_name_is_no_column(table, top, delimiter):
    path = table(f"{top}id,message\n1,ink\n2,pen\n".replace(",", delimiter))
    with pytest.raises(SourceError, match="no obvious text column among 'id', 'message'"):
        documents_of(path)
    assert flat(read_texts(path, "message")) == ["ink", "pen"]


@pytest.mark.parametrize("content", ["text\n\nink\npen\n", "text\nink;a\npen;b\n", "text\nink, a\npen, b\n"])
def test_one_column_with_a_usual_name_keeps_its_lines_whole(table, content):
    assert flat(read_texts(table(content))) == [line for line in content.split("\n")[1:] if line]


@pytest.mark.parametrize(
    "content",
    [
        "The invoice is wrong,document\nMy card broke,hardware\nI need a raise,hr\n",
        "My card broke,document\nThe invoice is wrong,hardware\nI need a raise,hr\n",
        "Body,The human body has organs\nCat,Cats purr\nTrain,Trains run on rails\n",
        "Document,Q3 export\ntitle,text\nInk,It leaks\n",
    ],
)
def test_one_usual_name_in_a_row_like_the_others_makes_no_header(table, content):
    for read in documents_of, lambda path: flat(read_texts(path)):
        with pytest.raises(SourceError, match=r"`column`|`text_column`|`header=True`"):
            read(table(content))


@pytest.mark.parametrize("name", ["Article", "Document", "Body"])
def test_a_column_of_codes_is_not_the_text(table, name):
    path = table(f"{name},Name,Description\nA-100,Kettle,Boils water quickly\nA-101,Toaster,Toasts the bread\n")
    assert documents_of(path) == [("Kettle", "Boils water quickly"), ("Toaster", "Toasts the bread")]
    assert flat(read_texts(path)) == ["Boils water quickly", "Toasts the bread"]
    assert flat(read_texts(table(f"{name},Summary\nThe ink leaks badly,Ink is leaking\n"))) == ["The ink leaks badly"]


@pytest.mark.parametrize("content", ["0,1,2\nink,pen,7\nsun,sea,1\n", ",0,1,2\n0,ink,pen,7\n1,sun,sea,1\n"])
def test_pandas_numbers_for_unnamed_columns_are_a_header(table, content):
    (found,) = read_judgements(table(content))
    assert (found.pairs, found.scores) == ([("ink", "pen"), ("sun", "sea")], [7, 1])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "label\tdescription\nArt\tpaint\nLaw\tcourt\n"),
        ("a.txt", "label,description\nArt,paint\nLaw,court\n"),
        ("a.txt", "Labels:\nArt: paint\nLaw: court\n"),
        ("a.csv", "0,1\nArt,paint\nLaw,court\n"),
        ("a.json", '{"Art": ["paint"], "Law": "court"}'),
        ("a.json", '[{"label": "Art", "description": "paint"}, {"label": "Law", "description": "court"}]'),
    ],
)
def test_only_the_labels_of_a_file_are_labels(table, name, content):
    assert read_labels(table(content, name)) == {"Art": "paint", "Law": "court"}


def test_two_kinds_of_text_above_sentences_are_in_doubt(table):
    with pytest.raises(SourceError, match=f"line 1 {ASKS}"):
        flat(read_pairs(table("Question,Answer\nHow to pay,Use a card\n")))
    assert len(flat(read_pairs(table("question,answer\nink,pen\n")))) == 2


def test_a_glossary_may_define_a_usual_name(table):
    glossary = {"Cat": "Cats purr.", "Body": "The human body has organs.", "Train": "Trains run on rails."}
    assert documents_of(table(json.dumps(glossary), "a.json")) == list(glossary.items())
    record = {"Name": "The cat", "Body": "Cats purr, hunt mice and sleep all day.", "Author": "Ann Lee"}
    assert documents_of(table(json.dumps(record), "a.json")) == [("The cat", record["Body"])]
