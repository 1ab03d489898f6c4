"""What the page offers to click."""

from typing import Any

from esa_search.esa import ESA
from esa_search.explore.titles import TitleCompleter

_TEXTS = [
    "A spacecraft lands on Mars",
    "Bach wrote fugues and cantatas",
    "Who painted the ceiling of the Sistine Chapel?",
    "Jaguar car models",
]
_PAIRS = [
    ("The central bank raised interest rates", "Loans and mortgages cost more as inflation grows"),
    ("A rover looks for water on Mars", "NASA launches a probe to a distant planet"),
    ("doctor", "hospital"),
    ("volcano", "violin"),
]
_TITLES = ["Jazz", "Volcano", "Alan Turing", "Photosynthesis", "Chess"]
_LISTS = {
    "Headlines": [
        "The central bank raised interest rates",
        "Loans and mortgages cost more",
        "A rover looks for water on Mars",
        "NASA launches a probe to a distant planet",
        "The striker scored in the cup final",
        "A goalkeeper saves the penalty",
    ],
    "Words": ["violin", "piano", "orchestra", "volcano", "lava", "earthquake", "doctor", "nurse", "hospital"],
}
_GENERAL_INDEX_SIZE = 5_000
_OWN_EXAMPLES = 6
_WORDS_PER_EXAMPLE = 4


def examples(esa: ESA, titles: TitleCompleter, samples: list[list[str]]) -> dict[str, Any]:
    """Prepared ones for a general English index. Any other gives its own, from `samples` of its words."""
    has_titles = all(title in [one.title for one in titles.complete(title)] for title in _TITLES[:2])
    if len(esa) >= _GENERAL_INDEX_SIZE and has_titles and not esa.unknown_words(" ".join(_LISTS["Words"])):
        known = [title for title in _TITLES if titles.complete(title, 1)]
        return {"texts": _TEXTS, "pairs": _PAIRS, "titles": known, "lists": _LISTS}
    samples, size = samples[:_OWN_EXAMPLES], _WORDS_PER_EXAMPLE
    texts = [" ".join(words[:size]) for words in samples]
    halves = [(text, " ".join(words[size : 2 * size]) or text) for text, words in zip(texts, samples, strict=True)]
    evoked = [concept.title for concepts in esa.concepts_batch(texts, 1) for concept in concepts]
    return {
        "texts": texts[:4],
        "pairs": halves[:3],
        "titles": list(dict.fromkeys(evoked)),
        "lists": {"Words from this index": [text for pair in halves[:3] for text in pair]},
    }
