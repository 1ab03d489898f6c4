"""Finds the names that a document gives its own subject: in its first sentence, and as it goes on to refer to it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from esa_indexer.analysis.languages import stop_words

LONGEST_NAME = 80
_FIRST_SENTENCE = 400
_OPENING = 4_000
"""Characters. This much shows what an article calls its subject."""
_LEAST_USES = 2

_QUALIFIER = re.compile(r"(?<=\S) ?[(（]([^()（）]+)[)）]$")
_QUOTES = "\"“”„«»‘’' "
_ACRONYM = re.compile(r"[(,;\"“] ?([^\W\d_a-z](?:\.?[^\W_a-z]){1,6}\.?)(?=[),;\"”]| \w\w )")
_FOLLOWING = re.compile(r"s?(?: (\w+)|[^\w-])")
_PIECE_ENDS = re.compile(r"([,;()\[\]])")
_NAME = re.compile(r"(?=.{2,60}$)(?!.*[a-z]{3}\. )[^\W\d][\w'’.&+-]*(?: [\w'’.&+-]+){0,6}")


class _Phrases(NamedTuple):
    """Alternatives of a regular expression."""

    copulas: str
    articles: str
    or_: str
    """The word for "or" first, and then others that join two names."""
    cues: str
    """What stands before another name."""


_PHRASES = {
    "en": _Phrases(
        "is|are|was|were|refers|means|describes|has|consists|comprises",
        "the|an?",
        "or|and",
        r"(?:known|referred to|abbreviated|shortened|spelled|spelt|written)(?: \w+ly| in \w+)?(?: as| to)?|called|named"
        r"|termed|a\.k\.a\.|aka|also|officially|formally|formerly|simply|just|colloquially|informally",
    ),
    "es": _Phrases(
        "es|son|fue|fueron|era|eran", "el|la|los|las|una?", "o|u|y",
        r"conocid[oa]s?(?: \w+)? como|(?:llamad|denominad|abreviad)[oa]s?|también|oficialmente|simplemente",
    ),
    "pt": _Phrases(
        "é|são|foi|foram|era", "[oa]s?|uma?", "ou|e",
        r"conhecid[oa]s?(?: \w+)? (?:como|por)|(?:chamad|denominad)[oa]s?(?: de)?|também|oficialmente|simplesmente",
    ),
    "fr": _Phrases(
        "est|sont|était|fut|désigne", "les?|la|une?", "ou|et",
        r"(?:appelé|nommé|dit|abrégé)e?s?(?: en)?|sous le nom de|aussi|officiellement|simplement",
    ),
    "it": _Phrases(
        "è|sono|era|fu", "il|lo|la|i|gli|le|un[oa]?", "o|e",
        r"(?:not|conosciut)[oaie](?: anche)? come|(?:dett|chiamat)[oaie]|anche|ufficialmente|semplicemente",
    ),
    "de": _Phrases(
        "ist|sind|war|waren|bezeichnet", "der|die|das|eine?", "oder|und", "auch|kurz|amtlich|offiziell"
    ),
    "nl": _Phrases("is|zijn|was|waren", "de|het|een", "of|en", "bekend als|ook(?: wel)?|kortweg|officieel"),
    "sv": _Phrases("är|var", "en|ett", "eller|och", "(?:kallad|kallat|känd som)|även|också|officiellt"),
    "pl": _Phrases("[—–]|to|jest", "(?!)", "lub|albo", "także|też|inaczej|potocznie|oficjalnie"),
    "ru": _Phrases("[—–]", "(?!)", "или", "также|официально|сокращённо"),
}  # fmt: skip
_ANY_LANGUAGE = _Phrases("[—–]", "(?!)", "(?!)", "(?!)")
_stop_words = cache(stop_words)


def split_title(title: str) -> tuple[str, str]:
    """The name, and the qualifier in brackets that tells it from its namesakes."""
    qualifier = _QUALIFIER.search(title) if title.endswith((")", "）")) else None
    return (title[: qualifier.start()], qualifier[1]) if qualifier else (title, "")


def encode_names(uses: Mapping[str, int]) -> str:
    """A line for each name, with its number of uses after a tab; 0 is a name that is given and not counted."""
    return "\n".join([f"{name}\t{count}" for name, count in uses.items()])


def decode_names(lines: str) -> Iterator[tuple[str, int]]:
    for line in lines.split("\n") if lines else ():
        name, _, count = line.rpartition("\t")
        yield name, int(count)


def tidy_names(names: Iterable[str]) -> Iterator[str]:
    """Each on one line, and none too long to be a name."""
    return (tidy for name in names if 0 < len(tidy := " ".join(name.replace("\0", " ").split())) <= LONGEST_NAME)


def own_names(title: str, text: str, language: str) -> dict[str, int]:
    """As the text writes them, so that "apple" tells a common noun from a proper one."""
    name, opening = split_title(title)[0], text[:_OPENING]
    if not 0 < len(name) <= LONGEST_NAME or not opening or not name.isprintable():
        return {}
    uses = _uses(name.partition(", ")[0], opening, _stop_words(language))
    return dict.fromkeys(_in_first_sentence(name, opening, language), 0) | uses


def _uses(name: str, opening: str, stops: frozenset[str]) -> dict[str, int]:
    """How often the name stands within a sentence; and its first or last word alone, as "Obama" or "the mouse" do."""
    lowered = name[0].lower() + name[1:]
    as_it_is, in_lower_case = opening.count(f" {name}"), opening.count(f" {lowered}")
    is_common = lowered != name and in_lower_case > as_it_is - opening.count(f". {name}")
    uses = {lowered if is_common else name: max(as_it_is, in_lower_case)} if as_it_is or in_lower_case else {}
    words = (lowered if is_common else name).split(" ")
    if len(words) == 2 or (len(words) == 3 and words[1][:1].isupper()):
        for word in words[0], words[-1]:
            if len(word) > 2 and word.isalpha() and (alone := _uses_alone(word, opening, stops)) >= _LEAST_USES:
                uses[word] = alone
    return uses


def _uses_alone(word: str, opening: str, stops: frozenset[str]) -> int:
    """A proper name must have no capitalised neighbour, and a common noun none but stop words."""
    pieces, count = opening.split(f" {word}"), 0
    for before, after in pairwise(pieces) if len(pieces) > _LEAST_USES else ():
        previous, following = before[before.rfind(" ") + 1 :], _FOLLOWING.match(after)
        if following and word.islower():
            count += previous.lower() in stops and (not following[1] or following[1] in stops)
        elif following:
            stands_after_name = previous[:1].isupper() and previous.isalpha() and previous.lower() not in stops
            count += not stands_after_name and (not following[1] or following[1].islower())
    return count


def _in_first_sentence(name: str, opening: str, language: str) -> Iterator[str]:
    copula, article, or_, cue = _patterns(language)
    end = copula.search(opening, 0, _FIRST_SENTENCE)
    if end and end.start() <= len(name) + len("The ") and name[1:] in opening[: end.start()]:
        return  # as most articles begin
    head = opening[: end.start() if end else opening.find(")", 0, _FIRST_SENTENCE) + 1]
    words = {word for word in name.lower().split() if len(word) > 3} or set(name.lower().split())
    if "\n" in head or not any(word in head.lower() for word in words):
        return  # it is no definition
    initials = {word[0].upper() for word in name.split()[:2]}
    yield from (one for one in _ACRONYM.findall(head) if one[0] in initials and one != name)
    stops, has_subject, is_listing = _stop_words(language), False, False
    pieces = _PIECE_ENDS.split(head)
    for piece, mark in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        is_subject = not has_subject and not words.isdisjoint(piece.lower().replace('"', "").split())
        has_subject |= is_subject
        cued = None if is_subject else cue.match(piece)
        if is_subject or (has_subject and (cued or is_listing)):
            for other in [piece] if is_subject and or_.search(name) else or_.split(piece[cued.end() if cued else 0 :]):
                other = article.sub("", other.strip(_QUOTES)).strip(_QUOTES)
                # "Politics of Nicaragua" begins with "Nicaragua is", and is not Nicaragua.
                before = f"the {name.lower()}".removesuffix(f" {other.lower()}")
                is_new = before.endswith(name.lower()) or before.rpartition(" ")[2] not in {"the", *stops}
                if is_new and _NAME.fullmatch(other) and other.partition(" ")[0].lower() not in stops:
                    yield other
        # After "also called A", B and C follow commas; but not after "A or B".
        is_listing = bool(cued or is_listing) and mark == "," and not or_.search(piece)


@cache
def _patterns(language: str) -> tuple[re.Pattern[str], ...]:
    copulas, articles, or_, cues = _PHRASES.get(language, _ANY_LANGUAGE)
    return (
        re.compile(rf" (?:{copulas}) (?![^(]{{0,100}}\))"),
        re.compile(rf"^(?i:{articles}) "),
        re.compile(rf" (?:{or_}) "),
        re.compile(rf" ?(?:(?:[^\W\d]+ ){{0,3}}(?:{cues})|{or_.partition('|')[0]}) "),
    )
