import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from esa_indexer.base.errors import SourceError
from esa_indexer.sources.documents.html_text import read_html
from esa_indexer.sources.documents.markdown_text import read_markdown

TAGS = [
    "script",
    "style",
    "title",
    "textarea",
    "nav",
    "svg",
    "template",
    "iframe",
    "plaintext",
    "pre",
    "div",
    "h1",
    "T",
]


@pytest.mark.parametrize("tag", TAGS)
@pytest.mark.parametrize(
    "prose",
    [
        "Put the <{0}> tag last.",
        "<{0}> tags go last.",
        "<{0}>",
        "Open with <{0}> and close with `</{0}>`.",
        "<{0}> opens it.\n\n```html\n<{0}>sample</{0}>\n```",
        '<p align="center">Put the <{0}> tag last.</p>',
    ],
)
def test_a_tag_named_in_prose_is_text(tag, prose):
    title, text = read_markdown(f"# Notes\n\n{prose.format(tag)}\n\nThe [volcano](https://example.org) erupted.\n")
    assert title == "Notes"
    assert f"<{tag}>" in text
    assert text.endswith("\nThe volcano erupted.")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("Open with <script> lava </script> here", "Open with <script> lava </script> here"),
        ("a\n\n<script>\nrun()\n</script>\n\n<style>p {}</style>\n\nb", "a b"),
        ('a <svg width="1"><text>x</text></svg> b <!-- note --> c', "a b c"),
        ("<!--\nnote\n\nmore\n-->\na", "a"),
        ("<!-- opens a comment\n\nlava <!-- note -->", "<!-- opens a comment lava"),
        ('<details>\n<summary>a</summary>\n\n**b**<br>c <img src="x.png">\n\n</details>', "a b c"),
        ('<div class="x\n\nlava "hot"', '<div class="x lava "hot"'),
        ('a <span class="x" hidden> b', 'a <span class="x" hidden> b'),
        ("<html><body>a</body></html>\n\nb", "a b"),
        ("`<b>a</b>` and `<i>` if x<y or y>z \\<b>", "<b>a</b> and <i> if x<y or y>z <b>"),
        ("|a|b|\n|-|:-:|\n|c|d|lava|", "a b c d lava"),
        ("a[^1]\n\n[^1]: Vesuvius", "a[^1] Vesuvius"),
    ],
)
def test_real_html_is_markup_and_nothing_else_is_lost(source, words):
    assert read_markdown(source)[1].split() == words.split()


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("# The Optional<T> type and the <div> tag\n\nJava.", "The Optional<T> type and the <div> tag"),
        ("# Map<K, V> in <em>Java</em>\n\nJava.", "Map<K, V> in Java"),
        ('<h1 align="center">Logo</h1>\n\nWords.', "Logo"),
        ('---\ntitle: "Review of \\"Dune\\""\n---\nSand.', 'Review of "Dune"'),
        ("---\n# made by hand\nname: &n It''s\ntitle: *n\n---\nSand.", "It''s"),
        ("---\ntitle:\n---\n# Heading", "Heading"),
    ],
)
def test_titles(source, title):
    assert read_markdown(source)[0] == title


@pytest.mark.parametrize("depth", [10, 150, 1000])
@pytest.mark.parametrize("line", [lambda n: "  " * n + "- ", lambda n: ">" * n + " ", lambda n: "   " * n + "1. "])
def test_nesting_loses_no_word(depth, line):
    words = [f"w{level}" for level in range(depth)]
    source = "".join(f"{line(level)}{word}\n" for level, word in enumerate(words)) + "\nvolcano"
    assert [word for word in read_markdown(source)[1].split() if word[0] in "wv"] == [*words, "volcano"]


@settings(derandomize=True, max_examples=300)
@given(
    st.lists(st.sampled_from([*(f"<{tag}>" for tag in TAGS), "<!--", "<?", '<a b="', "- ", "> ", "\n", "\n\n", "`"]))
)
def test_no_unclosed_markup_hides_a_word(pieces):
    source = "".join(f"{piece} w{number} " for number, piece in enumerate(pieces))
    text = read_markdown(source)[1]
    assert all(f"w{number}" in text for number in range(len(pieces)))


def test_front_matter_is_never_expanded():
    levels = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(40))
    assert read_markdown(f"---\na0: &a0 [x]\n{levels}title: *a40\n---\n# Safe") == ("Safe", "Safe")
    assert read_markdown(f"---\ntitle: Deep\nx: {'[' * 5000}\n---\nlava")[1].endswith("lava")


@pytest.mark.parametrize("inner", ["", "word"])
def test_deeply_nested_headings(inner):
    title, text = read_html("<h1><span>" * 5000 + inner + "</span></h1>" * 5000 + "<p>end")
    assert (title, text.split()) == (inner, [*inner.split(), "end"])


def test_endless_nesting_is_refused():
    with pytest.raises(SourceError, match="levels deep"):
        read_html("<div>" * 100_000 + "</span>" * 100_000)
    with pytest.raises(SourceError, match="levels deep"):
        read_markdown(">" * 100_000 + " word")
    with pytest.raises(SourceError, match="markup characters"):
        read_markdown("[" * 3_000_000)
