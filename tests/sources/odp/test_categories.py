import random
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from esa_indexer.analysis import make_analyzer
from support.directories import content_rdf, read, sites, write


def concepts(folder, directory, **options):
    return read(write(folder, {"content.rdf.u8": content_rdf(directory)}), **options)


def test_non_english_branches_are_dropped_by_default(tmp_path):
    foreign = ["World/Deutsch", "Kids_and_Teens/International/Dansk", "Adult/World/Polski"]
    english = ["Arts/World", "World_Music", "Kids_and_Teens/Games"]
    directory = {path: sites("site", 5) for path in foreign + english}
    texts, skipped = concepts(tmp_path, directory)
    assert texts.keys() == {path.replace("_", " ") for path in english}
    assert skipped["non-English category"] == 3
    assert len(concepts(tmp_path, directory, all_languages=True)[0]) == 6


def test_small_categories_join_their_parents_with_their_names(tmp_path):
    directory = {"Pets/Dogs/Pugs": sites("pug", 3), "Pets/Dogs/Toy_Poodles": sites("toy", 2)}
    texts, skipped = concepts(tmp_path, directory | {"Pets/Cats": sites("cat", 4)})
    assert texts.keys() == {"Pets/Dogs", "Pets"}
    assert {"Pugs", "Poodles", "pug2", "toy1"} <= set(texts["Pets/Dogs"].split())
    assert {"Cats", "cat3"} <= set(texts["Pets"].split())
    assert skipped == {"small category, merged into its parent": 3}


# These names sort on both sides of "/", where a plain sort would part a category from its children.
PATHS = st.lists(st.sampled_from(["A", "A-b", "A,b", "Ab"]), min_size=1, max_size=4).map("/".join)


@given(st.dictionaries(PATHS, st.integers(1, 6), min_size=1, max_size=12))
def test_merging_agrees_with_moving_the_deepest_first(tmp_path_factory, sizes):
    directory = {path: sites(f"w{number}x", size) for number, (path, size) in enumerate(sizes.items())}
    expected = {path: [title for _, title, _ in listed] for path, listed in directory.items()}
    for depth in (3, 2, 1):
        for path in [path for path in expected if path.count("/") == depth and len(expected[path]) < 5]:
            expected.setdefault(path.rpartition("/")[0], []).extend(expected.pop(path))
    texts, _ = concepts(tmp_path_factory.mktemp("tree"), directory)
    found = {title: sorted(line for line in text.split("\n") if line[0] == "w") for title, text in texts.items()}
    assert found == {path: sorted(titles) for path, titles in expected.items()}


def test_a_category_keeps_the_thousand_terms_that_most_sites_use(tmp_path):
    analyzer, choose = make_analyzer("en"), random.Random(0)
    words = [f"{stem}{ending}" for n in range(1500) for stem in [f"é{n}jump"] for ending in ("s", "ING")]
    listed = [(f"http://{n}.example/", "The", ", ".join(choose.choices(words, k=200))) for n in range(30)]
    listed.append(("http://loud.example/", "The", "boilerplate " * 500))
    texts, _ = concepts(tmp_path, {"Sports/Trampoline": listed})

    def terms(text):
        return [token.text for token in analyzer(text)]

    kept = Counter(terms(texts["Sports/Trampoline"]))
    assert len(kept) == 1000
    assert kept.pop("sport") == kept.pop("trampolin") == 1
    frequency = Counter(term for _, _, text in listed for term in terms(text))
    sites_using = Counter(term for _, _, text in listed for term in set(terms(text)))
    assert all(count == frequency[term] for term, count in kept.items())
    assert min(sites_using[term] for term in kept) >= max(sites_using[term] for term in frequency.keys() - kept)
    assert "boilerpl" in frequency.keys() - kept
