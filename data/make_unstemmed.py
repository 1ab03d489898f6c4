"""Regenerate the English words that are kept from the stemmer. It needs WordNet, set up as `make_starter.py` says.

    pip install . wordfreq
    python data/make_unstemmed.py nltk_data

Snowball gives "animal" and "animation" one stem. Two words of a stem are related here if WordNet links one to the main
sense of the other. One family of related words keeps the stem, and the nouns and adjectives of the others are listed.
"""

import argparse
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import filterfalse
from pathlib import Path

import nltk
import Stemmer
from nltk.corpus import wordnet
from nltk.corpus.reader.wordnet import Lemma
from wordfreq import zipf_frequency

from esa_indexer.analysis import make_analyzer
from esa_indexer.analysis.bulk import bulk_analyzer
from esa_indexer.analysis.languages import stop_words

TARGET = Path(__file__).parents[1] / "indexer" / "esa_indexer" / "analysis" / "unstemmed.txt"
HEADER = "# Written by data/make_unstemmed.py, from WordNet 3.0. esa_starter/CREDITS.md has its licence.\n"
LEAST_ZIPF = 3.0
"""Once in a million words. A rarer word does little harm to its stem."""
LEXICALIZED_ZIPF = 0.75


@cache
def lemmas(word: str) -> list[Lemma]:
    """Its senses, the most used first."""
    return sorted((lemma for lemma in wordnet.lemmas(word) if lemma.name() == word), key=lambda lemma: -lemma.count())


def main_senses(word: str) -> list[Lemma]:
    """The first, and any that is used at least half as often."""
    first, *others = lemmas(word)
    return [first, *(lemma for lemma in others if 2 * lemma.count() >= first.count() > 0)]


def is_noun_of_its_own(word: str) -> bool:
    """Such as "marketing", which is far commoner than "marketed", and whose base is chiefly no verb."""
    base = wordnet.morphy(f"{word.removesuffix('ing')}ed", "v") if word.endswith("ing") else None
    return (
        base is not None
        and zipf_frequency(word, "en") > LEAST_ZIPF + 1
        and not word.endswith("ying")
        and zipf_frequency(f"{word.removesuffix('ing')}ed", "en") > 2
        and zipf_frequency(word, "en") - zipf_frequency(f"{word.removesuffix('ing')}ed", "en") > LEXICALIZED_ZIPF
        and part_of_speech(base) == part_of_speech(word) == "n"
        and not any(base in lemma.synset().definition() for lemma in main_senses(word))
    )


def is_common(word: str) -> bool:
    return bool(zipf_frequency(word, "en") >= LEAST_ZIPF)


def part_of_speech(word: str) -> str:
    return str(lemmas(word)[0].synset().pos()) if lemmas(word) else ""


def are_related(word: str, base: str) -> bool:
    verb = wordnet.morphy(base, "v") if base.endswith(("ed", "ing")) or part_of_speech(base) == "v" else None
    is_plural = not word.endswith("ics") and base in wordnet._morphy(word, "n")
    if is_plural or (word.endswith(("ed", "ing", "ly", "ful", "ical")) and len(base) < len(word)):
        return True
    of_base = {lemma.synset() for lemma in lemmas(base)[:1]}
    return any(
        lemma.synset() in of_base
        or not {base, f"{base}s", verb}.isdisjoint(lemma.synset().definition().split())
        or any(
            other.name() == verb or (other.name() == base and other.synset() in of_base)
            for other in (*lemma.derivationally_related_forms(), *lemma.pertainyms())
        )
        for lemma in main_senses(word)
    )


def families(words: list[str]) -> list[set[str]]:
    found: list[set[str]] = []
    for word in filterfalse(is_noun_of_its_own, words):
        related = [one for one in found if any(are_related(word, other) or are_related(other, word) for other in one)]
        found = [one for one in found if one not in related] + [{word}.union(*related)]
    return found


def is_listable(word: str, respelled: Callable[[list[str]], list[str]]) -> bool:
    """A verb has too many forms to list, and a noun must not be parted from its plural."""
    plural = f"{word[:-1]}ies" if word.endswith("y") else f"{word}s"
    has_plural = zipf_frequency(plural, "en") > zipf_frequency(word, "en") - 1.5
    is_a_plural = any(base != word for base in wordnet._morphy(word, "n")) and not word.endswith(("ics", "ss"))
    is_a_form = (
        is_a_plural
        or part_of_speech(word) == "v"
        or word.endswith(("ed", "ing", "ly", "ful", "able", "ization", "ness", "wards"))
    )
    return not is_a_form and not (has_plural and respelled([plural]) != [word])


def unstemmed() -> Iterator[str]:
    analyzer, stem, stops = make_analyzer("en"), Stemmer.Stemmer("english").stemWord, stop_words("en")
    respelled = bulk_analyzer(analyzer).respelled  # type: ignore[union-attr]
    words = sorted(word for word in set(wordnet.all_lemma_names()) if word.isalpha() and word not in stops)
    by_stem = defaultdict(list)
    for word, spelled in zip(words, respelled(words), strict=True):
        if word == spelled and lemmas(word) and is_common(word):
            by_stem[stem(word)].append(word)
    for own_stem, group in by_stem.items():

        def claim(family: set[str], own_stem: str = own_stem) -> tuple[bool, bool, float]:
            has_verb = any(part_of_speech(word) == "v" for word in family)
            return own_stem in family, has_verb, max(zipf_frequency(word, "en") for word in family)

        yield from filter(is_noun_of_its_own, group)
        for family in sorted(families(group), key=claim)[:-1]:
            yield from (word for word in family if is_listable(word, respelled))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("nltk_data", type=Path, help="the folder that holds corpora/wordnet")
    nltk.data.path[:] = [str(parser.parse_args().nltk_data.resolve())]
    TARGET.write_text(f"{HEADER}{textwrap.fill(' '.join(sorted(unstemmed())), 120)}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
