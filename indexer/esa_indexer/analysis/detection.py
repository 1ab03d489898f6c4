"""Which language texts are plainly in, by one call to CLD3. Where there is doubt, the answer is None."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from esa_indexer.analysis.detectable import NAMES, RELATIVES, RENAMED

SAMPLE_CHARACTERS = 5000
_LEAST_PER_TEXT = 200
_MOST_BYTES = 10_000  # CLD3 reads no further
_LEAST_BYTES, _MANY_BYTES = 40, 150
"""Of distinct words, since repeating a few proves nothing."""
_SURE, _LIKELY = 0.99, 0.9
"""English logs, product lists and made-up words often reach 0.9 for some other language."""
_SHARE_IF_LATIN, _SHARE_OTHERWISE = 0.9, 0.6
"""Of the bytes. A Japanese name may outweigh its English sentence, and any script may quote Latin words."""
_LONGEST_NAME = 5
_CODE = re.compile(r"^-|[\d_/\\@=%<>{}]|[a-z][A-Z]|\w[.(]\w")
_PAST_LATIN = "\u0370"


def detect_language(texts: Sequence[str], word_list: bool = False, least_bytes: int = _LEAST_BYTES) -> str | None:
    """The code of the language that most of `texts` are in.

    `word_list` says that they may be single words, which lack the function words that make CLD3 sure.
    """
    words = [word for text in sample_texts(texts) for word in _prose_words(text)]
    evidence = len("".join({*words}).encode())
    if evidence < least_bytes:
        return None
    import gcld3

    sample = " ".join(words)
    (found,) = gcld3.NNetLanguageIdentifier(0, _MOST_BYTES).FindTopNMostFreqLangs(sample, 1)
    code = RENAMED.get(found.language, found.language)
    # What is in another script cannot be stray English.
    is_latin = 2 * sum(letter < _PAST_LATIN for letter in sample) > len(sample)
    bar = _SURE if is_latin and not (word_list and evidence >= _MANY_BYTES) else _LIKELY
    is_plain = found.probability >= bar and found.proportion >= (_SHARE_IF_LATIN if is_latin else _SHARE_OTHERWISE)
    # The Latin language is nearly always lorem ipsum, or species and anatomy in an English list.
    return code if is_plain and code in NAMES and code != "la" else None


def other_language(texts: Sequence[str], expected: str | None, word_list: bool = False) -> str | None:
    """The language of `texts`, if it is plainly not `expected`."""
    # CLD3 takes a language that it does not know for the nearest one that it does.
    if expected not in NAMES:
        return None
    found = detect_language(texts, word_list)
    return None if found == expected or any({found, expected} <= group for group in RELATIVES) else found


def mismatch_notes(subject: str, found: str | None, expected: str | None) -> list[str]:
    """What to tell the user about a result of `other_language`: one sentence or none."""
    if found is None or expected is None:
        return []
    theirs, ours = (f"{NAMES[code]} ({code})" if code in NAMES else code for code in (found, expected))
    return [
        f"The language of {subject} seems to be {theirs}, but the index's is {ours}. "
        f"For results that mean much, use an index built with `language={found}`."
    ]


def document_notes(texts: Sequence[str], expected: str | None) -> list[str]:
    """The note for documents that join an index in the language `expected`, if they need one."""
    return mismatch_notes("the documents", other_language(texts, expected), expected)


def sample_texts(texts: Sequence[str], characters: int = SAMPLE_CHARACTERS) -> list[str]:
    """About `characters` from all over `texts`. Each gives its middle, since an opening may be boilerplate."""
    length = max(characters // max(len(texts), 1), _LEAST_PER_TEXT)
    step = max(sum(min(len(text), length) for text in texts) // max(characters, 1), 1)
    return [text[(start := max(len(text) - length, 0) // 2) : start + length] for text in texts[::step]]


def _prose_words(text: str) -> Iterator[str]:
    """Without names, numbers and code, which look foreign in any language."""
    for are_capitalised, group in groupby(text.encode(errors="replace").decode().split(), lambda w: w[0].isupper()):
        run = list(group)
        is_shouted = len(run) > _LONGEST_NAME and all(map(str.isupper, run))
        if not are_capitalised or len(run) == 1 or is_shouted:
            yield from (word for word in run if not (word.isascii() and _CODE.search(word)))
