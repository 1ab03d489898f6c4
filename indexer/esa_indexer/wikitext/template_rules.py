"""What the common inline templates show.

A dump's articles call templates that are programs, mostly in Lua, and cannot be run here. A rule is for
a template whose arguments `unknown_templates` would misjudge.
"""

import re
from collections.abc import Callable, Mapping
from itertools import pairwise

from esa_indexer.wikitext.template_names import QUOTATION, SPAN

Arguments = Mapping[str, str]
"""Values by lower-case name; unnamed ones are "1", "2" and so on."""
Rule = Callable[[Arguments], str]

_RANGE_WORDS = frozenset(["-", "–", "to", "to(-)", "and", "and(-)", "or", "by", "x", "×", "+/-", "±"])
_NUMBER = re.compile(r"[-−+]?[\d.,]++[\d/+e]*")


def _unnamed(values: Arguments) -> list[str]:
    return [value.strip() for name, value in values.items() if name.isdigit() and value.strip()]


def _pick(*names: str, separator: str = " ") -> Rule:
    return lambda values: separator.join(values[name].strip() for name in names if name in values)


def _first_of(*names: str) -> Rule:
    return lambda values: next((values[name] for name in names if values.get(name)), "")


def _joined(separator: str, prefix: str = "") -> Rule:
    return lambda values: prefix + separator.join(_unnamed(values))


def _constant(text: str) -> Rule:
    return lambda values: text


def _block(rule: Rule) -> Rule:
    return lambda values: f"\n{rule(values)}\n"


def _last(values: Arguments) -> str:
    return "".join(_unnamed(values)[-1:]) or values.get("text", "")


def _quantity(values: Arguments) -> str:
    """`5|to|6|km|mi` and `5|ft|4|in|cm` as given; the converted figure is not worked out."""
    words = _unnamed(values)
    shown = words[:1]
    for previous, word in pairwise(words):
        is_number = _NUMBER.fullmatch(word)
        if not (_NUMBER.fullmatch(previous) or is_number or word in _RANGE_WORDS):
            break
        shown.append(word.removesuffix("(-)"))
    if len(shown) > 2 and _NUMBER.fullmatch(shown[-1]) and shown[-2] not in _RANGE_WORDS:
        shown.pop()  # The number of decimals.
    return " ".join(shown)


def _link(values: Arguments) -> str:
    title = _first_of("1", "fr", "trad")(values).strip()
    return f"[[{title}|{_first_of('lt', 'texte', 'label')(values) or title}]]" if title and "[" not in title else title


def _if_equal(values: Arguments) -> str:
    return values.get("3" if values.get("1", "").strip() == values.get("2", "").strip() else "4", "")


def _biography(values: Arguments) -> str:
    """Italian Wikipedia writes the first sentence on a person from these fields."""
    return " ".join(filter(None, (values.get(name, "").strip() for name in _BIOGRAPHY.split()))) + "."


def _ship(prefix: str) -> Rule:
    return lambda values: f"{prefix} {values.get('1', '')}"


def _date(values: Arguments) -> str:
    return "-".join(_unnamed(values)[:3])


_QUOTED = ("text", "quote", "quotetext", "content", "texte", "texto", "testo", "1")
_BIOGRAPHY = (
    "titolo nome cognome postcognome postcognomevirgola predata luogonascita annonascita luogomorte annomorte "
    "preattività attività attività2 attività3 attivitàaltre nazionalità postnazionalità fineincipit"
)
_CREDITED = ("2", "3", "4", "author", "sign", "cite", "title", "source", "autor", "auteur")

_RULES_BY_NAMES: dict[str, Rule] = {
    "nowrap|nobr|nobreak|small|smaller|big|larger|large|huge|sub|sup|em|strong|b|i|u|s|underline|overline|"
    "strikethrough|nobold|noitalic|smallcaps|small caps|sc|var|mvar|math|code|mono|kbd|samp|tt|abbr|abbrlink|"
    "tooltip|vanchor|visible anchor|angbr|angle bracket|keypress|key press|gloss|"
    "lit|literal translation|iast|"
    "polytonic|unicode|nastaliq|hebrew|nq|nts|number table sorting|sic|not a typo|proper name|"
    "flag|flagu|flagcountry|flagathlete|"
    "formatnum:|formatnum|us$|usd|gbp|eur|currency|baseball year|nfl year|nfly|oldstyledate|"
    '"|guillemets|citation étrangère|citazione necessaria|senza fonte|chiarire|'
    "cita|citação|citazione|zitat|цитата|kapitälchen|versalita|maiuscoletto|petites capitales|"
    "siglo|siècle|s-|isbn": _first_of("1", "text"),
    "lc:|uc:|lcfirst:|ucfirst:|citation": _first_of("1"),
    "#ifeq:": _if_equal,
    "bio": _biography,
    "#if:": lambda values: values.get("2" if values.get("1", "").strip() else "3", ""),
    "lang|langx|langue|lingua|wikt-lang|rtl-lang|script|native phrase|color|colour|sort|legend": _first_of(
        "2", "text", "texte"
    ),
    "native name": _first_of("2", "name"),
    "transl|tlit|xlit|transliteration|translit|resize|fontcolor|font color|font|background color|cuegloss|"
    "glossary link|wikt|w": _last,
    "nihongo|japonais|nihongo2|nihongo3|nihongo4|ruby": _pick("1", "2", "3"),
    "zh|korean": _pick("1", "c", "s", "t", "p", "l", "hangul", "hanja", "rr"),
    "convert|cvt|convinfobox|conversion|convertir|converti": _quantity,
    "val": _pick("1", "u", "ul"),
    "unité|nombre|nb|date|date-|date de naissance|date de décès|fecha|data|sortname|bibleverse|bibleref2|"
    "linktext|gaps|harvtxt|marriage|esd": _joined(" "),
    "ship": _pick("1", "2"),
    "birth date|birth date and age|death date|death date and age|start date|start date and age|end date|"
    "dts|film date|birth year and age|death year and age": _date,
    "as of": lambda values: values.get("alt") or f"As of {values.get('1', '')}",
    "circa|c.": _joined("–", "c. "),
    "frac|sfrac|fraction": _joined("/", " "),
    "chem|chem2": _joined(""),
    "ill|ill2|interlanguage link|interlanguage link multi|annotated link|anl|anli|section link|slink|"
    "lien|lien annoté|link-interwiki|нп1|нп3|нп5|iw|仮リンク": _link,
    "hlist|ubl|ublist|unbulleted list|bulleted list|ordered list|collapsible list": _joined(", "),
    "plainlist|plain list|flatlist|center|centre|block indent|columns-list|collist": _block(_last),
    "div col|columns": _block(_pick("content", "col1", "col2", "col3", "col4", separator="\n")),
    "quote|q": _block(_pick(*_QUOTED, *_CREDITED, separator="\n")),
    "term|terme|defn|glossary term": _block(_first_of("content", "1", "term", "defn")),
    "nbsp|spaces|space|sp|thinsp|-|clear|br|break|pb|paragraph break": _constant(" "),
    "ndash|en dash|endash|--": _constant("–"),
    "mdash|em dash|emdash": _constant("—"),
    "snd|spnd|sndash|spaced ndash|spaced en dash|dash": _constant(" – "),
    "·|•|dot|middot|bull|*": _constant(" · "),
    "'|`|' \"": _constant("&#39;"),
    "'s": _constant("&#39;s"),
    "!": _constant("&#124;"),
    "=": _constant("="),
    "okina": _constant("ʻ"),
    "pi": _constant("π"),
    **{prefix.lower(): _ship(prefix) for prefix in ("USS", "HMS", "HMAS", "HMCS", "SMS", "SS", "RMS", "MV")},
}
_RULES = {name: rule for names, rule in _RULES_BY_NAMES.items() for name in names.split("|")}
# {{lang-de}}, {{script/Arabic}} and their like are one template a language.
_PER_LANGUAGE = re.compile(r"lang-[\w-]+|script/\w+")


def rule_for(name: str) -> Rule | None:
    """The rule for a lower-case template name; a parser function's name ends with its colon."""
    if _PER_LANGUAGE.fullmatch(name):
        return _pick("1", "text", "2", "3")
    if name in _RULES:
        return _RULES[name]
    return _RULES["nowrap"] if SPAN.search(name) else _RULES["quote"] if QUOTATION.search(name) else None
