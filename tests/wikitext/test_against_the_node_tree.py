"""On sound markup, mwparserfromhell's full parse is an oracle for our piecemeal one."""

import mwparserfromhell
from hypothesis import given, settings
from hypothesis import strategies as st

from esa_indexer.wikitext import render

words = st.lists(st.text("abcé", min_size=1, max_size=4), min_size=1, max_size=3).map(" ".join)
links = st.builds("[[{}]]".format, words) | st.builds("[[{}|{}]]".format, words, words)
leaves = words | links | st.builds("[http://example.org/x {}]".format, words) | st.just("a&amp;b")
hidden = st.sampled_from(["<!-- [[x]] -->", "{{box|a={{b|c}}}}", "<math>x}}</math>"])
wrappers = st.sampled_from(["<span class='a'>{}</span>", "<small>{}</small>", "{}"])
inline = st.recursive(leaves | hidden, lambda inner: st.builds(str.format, wrappers, inner), max_leaves=4)
lines = st.builds(
    str.format,
    st.sampled_from(["{}", "* {}", "== {} ==", "''x {} x''"]),
    st.lists(inline, min_size=1, max_size=5).map(" ".join),
)


@settings(max_examples=150)
@given(st.lists(lines, max_size=5))
def test_words_and_links_agree(body):
    wikitext = "\n".join(["Lead.", *body])
    tree = mwparserfromhell.parse(wikitext)
    page = render(wikitext)
    assert page.text.split() == tree.strip_code().split()
    assert [(title.lower(), anchor) for title, anchor in page.links] == [
        (str(link.title), str(link.text or link.title)) for link in tree.filter_wikilinks()
    ]
    assert not page.malformed
