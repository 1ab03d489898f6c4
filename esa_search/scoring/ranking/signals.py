"""What the ranking looks at. Explanations show the descriptions, and fitting keeps each weight on its side of 0."""

from typing import NamedTuple

import numpy as np

FOR, AGAINST, EITHER = 1, -1, 0


class Signal(NamedTuple):
    side: int
    description: str


NAME_SIGNALS = {
    "whole_title": Signal(FOR, "the name is its title or alias"),
    "bare_title": Signal(FOR, "the name is its title without the qualifier"),
    "given_name": Signal(FOR, "its first sentence gives the name"),
    "synonym": Signal(FOR, "the name is a synonym of its title"),
    "adjective": Signal(FOR, "the word is the adjective of its title"),
    "own_share": Signal(FOR, "its own text calls it so"),
    "link_share": Signal(FOR, "links to it use the name"),
    "lemma_share": Signal(FOR, "how often the word has this sense"),
    "head_noun": Signal(AGAINST, "the name is one word of its title"),
    "same_form": Signal(FOR, "the name is written just so"),
    "derived_form": Signal(AGAINST, "the word is only derived from the name"),
    "changed_proper_name": Signal(AGAINST, "a proper name, but with another ending"),
    "proper_name": Signal(EITHER, "a proper name"),
    "capital_for_proper": Signal(FOR, "a proper name, written with a capital"),
    "lower_for_proper": Signal(AGAINST, "a proper name, but written in lower case"),
    "capital_for_common": Signal(AGAINST, "a common noun, but written with a capital"),
    "opening_for_common": Signal(AGAINST, "a common noun, but bare at a sentence's start"),
    "acronym_for_word": Signal(AGAINST, "a word, but written as an acronym"),
    "confirmed": Signal(FOR, "how far the rest of the text confirms a short name"),
}
"""How well a phrase fits one sense of a name. Both models begin with these."""
_OF_CONCEPT = {
    "word_sense": Signal(EITHER, "a word sense, not an article"),
    "spare_sense": Signal(AGAINST, "a word sense that is no noun, or that an article covers"),
    "prominence": Signal(EITHER, "the length of its text"),
    "title_covered": Signal(FOR, "the text has words of its title"),
}
SENSE_SIGNALS = NAME_SIGNALS | _OF_CONCEPT | {
    "own_uses": Signal(FOR, "how often its own text uses the name"),
    "commonness": Signal(FOR, "of the links with this name, the share that go to it"),
    "context": Signal(FOR, "how strongly the rest of the text evokes it"),
    "context_words": Signal(FOR, "how many other words evoke it"),
    "qualifier_covered": Signal(FOR, "the text has its qualifier"),
    "named_in_full": Signal(FOR, "the text also has a longer name of it"),
}  # fmt: skip
"""They choose among the senses of one name."""
CONCEPT_SIGNALS = NAME_SIGNALS | _OF_CONCEPT | {
    "base": Signal(EITHER, "where any such concept starts"),
    "text_length": Signal(EITHER, "the length of the text"),
    "few_words": Signal(AGAINST, "the text has few words to go by"),
    "broad_for_word": Signal(FOR, "a long article, which suits a word or two"),
    "relatives_named": Signal(FOR, "the text names its broader, narrower or related entries"),
    "relatives_evoked": Signal(FOR, "the text evokes a broader, narrower or related entry"),
    "refinement": Signal(EITHER, "it refines an entry of a flat classification"),
    "centrality": Signal(FOR, "its text is typical of the vocabulary"),
    "repetition": Signal(AGAINST, "its text repeats its words"),
    "tf_share": Signal(FOR, "its share of all uses of the text's words"),
    "relatives": Signal(EITHER, "how many broader, narrower or related entries it has"),
    "has_examples": Signal(EITHER, "some example has it as a subject"),
    "examples": Signal(EITHER, "how many examples have it as a subject"),
    "score": Signal(FOR, "its score in the concept vector"),
    "vector_rank": Signal(AGAINST, "others come before it in the concept vector"),
    "strength": Signal(FOR, "the text's words are central in it"),
    "coverage": Signal(FOR, "the text's words agree on it"),
    "beyond_title": Signal(FOR, "words outside its title evoke it"),
    "one_word": Signal(AGAINST, "one word gives most of its score"),
    "vague_words": Signal(AGAINST, "its score comes from verbs and stock words"),
    "title_partial": Signal(AGAINST, "the text lacks part of its title"),
    "qualifier_missing": Signal(AGAINST, "the text lacks its qualifier"),
    "in_other_name": Signal(AGAINST, "its title's words are part of another proper name"),
    "inside": Signal(AGAINST, "its name stands only within a longer one"),
    "near_copy": Signal(AGAINST, "higher concepts rest on the same word of the title"),
    "sense": Signal(FOR, "other senses compete for the name"),
    "mentions": Signal(FOR, "it is named often"),
    "early": Signal(FOR, "it is named early"),
    "opens": Signal(FOR, "a long text opens with its name"),
    "rarity": Signal(FOR, "the name is rare"),
    "everyday_word": Signal(AGAINST, "the name is an everyday word"),
    "not_a_noun": Signal(AGAINST, "the word is seldom a noun"),
    "stock_word": Signal(AGAINST, "the name is a date, a measure or a stock word"),
    "number": Signal(AGAINST, "the name is a number"),
    "lower_case": Signal(AGAINST, "the name is in lower case"),
    "beside_capital": Signal(AGAINST, "the name stands beside another capitalised word"),
}  # fmt: skip
"""They give a concept's log odds, with one set of weights if the text only evokes it and another if it names it."""
SHARED_SIGNALS = len(NAME_SIGNALS)
SENSE_RECORD, CONCEPT_RECORD = (
    np.dtype([(name, np.float32) for name in names]) for names in (SENSE_SIGNALS, CONCEPT_SIGNALS)
)
