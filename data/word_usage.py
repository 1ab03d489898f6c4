"""What an English word is likely to mean, from how often WordNet's tagged texts use each of its senses."""

from collections import defaultdict
from functools import cache

import wordfreq
from nltk.corpus import wordnet

from wordnet_senses import Synset, lemmas

TANGIBLE, TANGIBLE_USES = {"noun.animal", "noun.artifact", "noun.body", "noun.food"}, 3
"""Beyond its count, a word's nth sense gets 1/n uses, or more if it is a thing that people handle."""
UNTAGGED_USES = 0.3
FORMS = {"n": 2, "v": 4, "a": 1, "r": 1}
"""Among how many inflected forms a lemma's uses are shared."""
LEAST_ZIPF, LEAST_ZIPF_IN_PHRASE, LEAST_PERCENT = 2.6, 3.6, 25
MAIN_SHARE = 0.6
THINGS = TANGIBLE | {
    "noun.act", "noun.cognition", "noun.communication", "noun.event", "noun.group", "noun.location", "noun.object",
    "noun.person", "noun.phenomenon", "noun.plant", "noun.possession", "noun.process", "noun.state", "noun.substance",
}  # fmt: skip


@cache
def uses_by_sense(word: str, part_of_speech: str) -> dict[Synset, float]:
    uses: defaultdict[Synset, float] = defaultdict(float)
    for rank, lemma in enumerate(wordnet.lemmas(word, part_of_speech), 1):
        uses[lemma.synset()] += lemma.count() + (TANGIBLE_USES if lemma.synset().lexname() in TANGIBLE else 1) / rank
    return uses


def sense_names(synset: Synset) -> dict[str, int]:
    """A noun's lemmas, each with how many in 100 of its uses as a noun have this sense. Other words name nothing."""
    names = {}
    for name in lemmas(synset) if synset.pos() == "n" else ():
        uses = uses_by_sense(name.replace(" ", "_").lower(), "n")
        names[name] = max(round(100 * uses[synset] / sum(uses.values())), 1)
    return names


def names_a_thing(synset: Synset) -> bool:
    """Whether an everyday word or phrase often means it. People and places are left to the articles."""
    return synset.lexname() in THINGS and any(
        percent >= LEAST_PERCENT and name.islower() and is_everyday(name)
        for name, percent in sense_names(synset).items()
    )


def is_everyday(name: str) -> bool:
    words = name.replace("-", " ").split()
    least = LEAST_ZIPF if len(words) == 1 else LEAST_ZIPF_IN_PHRASE
    return len(words) <= 2 and all(wordfreq.zipf_frequency(word, "en") >= least for word in words)


def main_sense(name: str) -> Synset | None:
    """The noun sense that a name mostly has, written as it is."""
    uses = uses_by_sense(name.replace(" ", "_").lower(), "n")
    uses = {synset: count for synset, count in uses.items() if name in lemmas(synset)}
    best = max(uses, key=uses.__getitem__, default=None)
    return best if best and uses[best] >= MAIN_SHARE * sum(uses.values()) else None


def synonyms() -> list[list[str]]:
    """Groups of nouns that mostly mean the same, without those too rare to be met."""
    groups = ([name for name in lemmas(synset) if main_sense(name) == synset] for synset in wordnet.all_synsets("n"))
    return [group for group in groups if len(group) > 1 and any(map(is_everyday, group))]


def adjectives() -> dict[str, list[str]]:
    """By proper name, the adjectives that are made from it: "French" for France."""
    found = defaultdict(set)
    for lemma in (lemma for synset in wordnet.all_synsets("a") for lemma in synset.lemmas()):
        for noun in lemma.pertainyms() if lemma.name()[0].isupper() else ():
            if noun.synset().instance_hypernyms() or noun.synset().lexname() == "noun.cognition":
                for name in lemmas(noun.synset()):
                    found[name].add(lemma.name().replace("_", " "))
    return {name: sorted(found[name]) for name in sorted(found)}


def noun_share(word: str) -> float:
    """Of the uses of this very form: "rose" is mostly a verb, and "roses" never. 1 for a word that WordNet lacks."""
    uses = {
        kind: sum(
            lemma.count() + UNTAGGED_USES
            for base in set(wordnet._morphy(word, kind))
            for lemma in wordnet.lemmas(base, kind)
        )
        / forms
        for kind, forms in FORMS.items()
    }
    return uses["n"] / sum(uses.values()) if any(uses.values()) else 1.0


def words_by_noun_share(most_words: int = 20_000) -> dict[str, str]:
    """Those of the commonest words that are not always nouns, by tenths."""
    bands = defaultdict(list)
    for word in sorted(wordfreq.top_n_list("en", most_words)):
        if word.isascii() and word.isalpha() and (share := round(noun_share(word), 1)) < 0.9:
            bands[f"{share:.1f}"].append(word)
    return {share: " ".join(bands[share]) for share in sorted(bands)}
