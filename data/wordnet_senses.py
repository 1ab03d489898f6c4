"""The neighbours and titles of WordNet's synsets."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from nltk.corpus.reader.wordnet import Synset

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}

# The most telling pointers come first, since titles take their words in this order.
BROADER = ("instance_hypernyms", "hypernyms", "similar_tos", "attributes")
NEARBY = (
    *("topic_domains", "region_domains", "part_holonyms", "member_holonyms", "substance_holonyms"),
    *("entailments", "causes", "verb_groups", "also_sees"),
)
BETWEEN_LEMMAS = ("pertainyms", "derivationally_related_forms", "antonyms")
NARROWER = (
    *("hyponyms", "part_meronyms", "substance_meronyms", "member_meronyms", "instance_hyponyms"),
    *("usage_domains", "in_topic_domains", "in_region_domains", "in_usage_domains"),
)


def lemmas(synset: Synset) -> list[str]:
    return [name.replace("_", " ") for name in synset.lemma_names()]


def main_lemma(synset: Synset) -> str:
    """The word most often used in this sense: "bank", not "depository financial institution"; or "hot dog"."""
    main = max(synset.lemmas(), key=lambda lemma: lemma.count())
    spaced = (name for name in lemmas(synset) if " " in name and name.replace(" ", "") == main.name())
    return next(spaced if not main.count() else iter(()), main.name().replace("_", " "))


def pointed_to(synset: Synset, pointers: Sequence[str]) -> Iterator[Synset]:
    for pointer in pointers:
        yield from sorted(getattr(synset, pointer)())  # nltk's own order changes from run to run


def neighbours(synset: Synset) -> list[Synset]:
    through_lemmas = (
        other.synset()
        for pointer in BETWEEN_LEMMAS
        for lemma in synset.lemmas()
        for other in sorted(getattr(lemma, pointer)(), key=lambda other: other.synset())
    )
    found = chain(pointed_to(synset, BROADER + NEARBY), through_lemmas, pointed_to(synset, NARROWER))
    return list(dict.fromkeys(other for other in found if other != synset))


def lead(synset: Synset) -> str:
    return " ".join([*lemmas(synset), synset.definition()])


def qualifiers(synset: Synset, name: str) -> list[str]:
    """Words that could say which sense of `name` this is, best first."""
    broader = [lemmas(other)[0] for other in pointed_to(synset, BROADER)]
    related = [word for other in neighbours(synset) for word in lemmas(other)]
    part_of_speech = PARTS_OF_SPEECH[synset.pos()]
    category = synset.lexname().partition(".")[2]
    words = [*broader[:1], *lemmas(synset), *related, part_of_speech, category]
    defining = sorted((word for word in synset.definition().split() if word.isalpha()), key=len, reverse=True)
    words = [word for word in dict.fromkeys(words + defining) if word.casefold() != name.casefold()]
    if synset.pos() == "v" and words[0] in broader + lemmas(synset):
        words[0] = f"to {words[0]}"
    return words


def titles(synsets: Sequence[Synset]) -> dict[Synset, str]:
    """A unique title for each synset, such as "bank (financial institution)"."""
    namesakes = defaultdict(list)
    for synset in synsets:
        name = main_lemma(synset)
        namesakes[name.casefold()].append((synset, name, qualifiers(synset, name)))
    result = {}
    for senses in namesakes.values():
        firsts = Counter(words[0].casefold() for _, _, words in senses)
        uses = Counter(word.casefold() for _, _, words in senses for word in words[1:])
        taken = set()
        for synset, name, (first, *others) in senses:
            # Senses of one kind get a second word: the one that the fewest namesakes could claim.
            others.sort(key=lambda word: uses[word.casefold()])
            choices = [f"{first}, {word}" for word in others]
            if firsts[first.casefold()] == 1:
                choices = [first]
            qualifier = next(choice for choice in choices if choice.casefold() not in taken)
            taken.add(qualifier.casefold())
            result[synset] = f"{name} ({qualifier})"
    return result
