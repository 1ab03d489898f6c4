import pytest

from esa_indexer.base.errors import SourceError
from esa_search.files import Judgements, read_judgements
from support.reading import write


@pytest.mark.parametrize(
    "content",
    [
        "a\tb\tscore\ncat\tdog\t7.5\ncat\tcar\t1\n",
        "cat dog 7.5\ncat car 1\n",
        "1,cat,dog,7.5\n2,cat,car,1\n",
        "Ratings;;\n;;\nWort;Partner;Avg. rating\ncat;dog;7,5\n;;\ncat;car;1\n",
        '"Word 1","Word 2","Human (mean)"\r\n"cat","dog","7,5"\r\n"cat","car","1"\r\n',
        "# A comment, with a comma\n# Word 1\tWord 2\tHuman (mean)\ncat\tdog\t7.5\ncat\tcar\t1\n",
        "word1\tword2\tPOS\tSimLex999\tSD\ncat\tdog\tN\t7.5\t0.4\ncat\tcar\tN\t1\t0.2\n",
        "score,id,b,a\n7.5,1,dog,cat\n1e0,2,car,cat\n",
        '[{"sentence1": "cat", "sentence2": "dog", "label": 7.5}, {"sentence1": "cat", "sentence2": "car", '
        '"label": 1}]',
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    expected = Judgements("pets", [("cat", "dog"), ("cat", "car")], [7.5, 1.0])
    assert read_judgements([write(tmp_path / "pets.txt", content)]) == [expected]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\ncat,dog\n", "no column of scores"),
        ("a,score\ncat,1\n", "no column of scores"),
        ("cat,dog,7,5\ncat,car,1,0\n", "2 columns of numbers"),
        ("a,b,score\ncat,dog,7,5\n", "line 2 has 4 cells"),
        ("cat,dog,n/a\ncat,car,1\ncat,cow,2\n", "line 1 has the score 'n/a'"),
        ("a,b,score\ncat,dog,1\ncat,car\n", "line 3 has the score ''"),
        ("a,b,score\ncat,dog,1\nTotal,,1\n", "line 3 has a score but lacks a text"),
    ],
)
def test_no_row_is_dropped_or_guessed_at(tmp_path, content, message):
    with pytest.raises(SourceError, match=rf"pets\.csv.*{message}"):
        read_judgements([write(tmp_path / "pets.csv", content)])


@pytest.mark.parametrize(
    "matrix", ["1\t.2\t.3\n0\t1\t0\n0\t0\t1\n", "1,,\n.2,1,\n.3,0,1\n", "1  .2 .3\n.2 1  0\n.3 0  1\n"]
)
def test_a_matrix_goes_with_its_texts_in_either_order(tmp_path, matrix):
    texts, scores = (write(tmp_path / "news.cor", 'One, two\n"Three\n£4\n', "latin-1"), write(tmp_path / "m", matrix))
    other = write(tmp_path / "other.csv", "cat,dog,1\n")
    pairs = [("One, two", '"Three'), ("One, two", "£4"), ('"Three', "£4")]
    for paths in ([other, texts, scores], [other, scores, texts], [scores, other, texts]):
        assert read_judgements(paths) == [*read_judgements(other), Judgements("news", pairs, [0.2, 0.3, 0.0])]


def test_a_matrix_needs_its_own_texts(tmp_path):
    matrix, texts = write(tmp_path / "m", "1 2 3\n0 1 4\n0 0 1\n"), write(tmp_path / "t", "One text.\nTwo.\n")
    for paths, message in [([matrix], "file of its 3 texts"), ([texts], "matrix"), ([matrix, texts], "has 2 lines")]:
        with pytest.raises(SourceError, match=message):
            read_judgements(paths)


def test_real_sets_equal_a_plain_split(shared):
    paths = sorted((shared / "data/judgements").glob("*/*.tsv"))
    for path, found in zip(paths, read_judgements(paths), strict=True):
        rows = [line.split("\t") for line in path.read_text("utf-8").split("\n")[1:] if line]
        assert found == Judgements(path.stem, [(a, b) for a, b, _ in rows], [float(row[2]) for row in rows])


@pytest.mark.parametrize(
    ("published", "clean"),
    [
        (["wordsim353-combined.csv"], "ws353"),
        (["wordsim353-combined.tab"], "ws353"),
        (["lee.cor", "similarities0-1.txt"], "lee50"),
        (["similarities0-1.txt", "lee.cor"], "lee50"),
    ],
)
def test_sets_as_published(shared, published, clean):
    folder = shared / "data/judgements"
    (found,) = read_judgements(folder / "as-published" / name for name in published)
    (expected,) = read_judgements(folder / "report" / f"{clean}.tsv")
    assert (found.pairs, found.scores) == (expected.pairs, expected.scores)
