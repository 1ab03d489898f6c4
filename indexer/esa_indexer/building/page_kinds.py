"""Tells a wiki's disambiguation, list, year and date pages from its articles.

Whole titles are matched, never prefixes: Listeria, Augustus and Maya are articles.
"""

import re
from functools import cache

from esa_indexer.index.document import Document

_MONTHS = {
    "en": "January|February|March|April|May|June|July|August|September|October|November|December",
    "de": "Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember",
    "es": "enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre",
    "fr": "janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre",
    "it": "gennaio|febbraio|marzo|aprile|maggio|giugno|luglio|agosto|settembre|ottobre|novembre|dicembre",
    "nl": "januari|februari|maart|april|mei|juni|juli|augustus|september|oktober|november|december",
    "pt": "janeiro|fevereiro|março|abril|maio|junho|julho|agosto|setembro|outubro|novembro|dezembro",
    "ru": "января|февраля|марта|апреля|мая|июня|июля|августа|сентября|октября|ноября|декабря",
}
_LISTS = {
    "en": "(?:Lists?|Outline|Timeline|Glossary) of .+|Index of .+ (?:articles|topics|terms|terminology)",
    "de": "Listen? (?:de[rs]|von|\\w+e[nr]) .+",
    "es": "Anexo:.+|Lista de .+",
    "fr": "Listes? d(?:es? |u |['’]).+",
    "it": "(?:Lista|Elenco) d\\w+[ '].+",
    "ja": ".+一覧",
    "nl": "Lijst van .+",
    "pt": "Lista d[aeo]s? .+",
    "ru": "Список .+",
    "zh": ".+列表",
}
_YEAR = (
    r"(?:(?:AD |Años |Années |Anni |紀元前|前)?\d{1,4}(?:s|er)?|\d\d?(?:st|nd|rd|th) (?:century|millennium)"
    r"|\d\d?\. Jahrhundert|Siglo [IVX]+|[IVX]+(?:er? siècle| secolo| век)|\d\d?世[紀纪])"
    r"(?: (?:BCE?|AD|CE|v\. ?Chr\.|a\. ?C\.|av\. J\.-C\.|год(?: до н\. э\.)?)|年代?)?"
    r"|\d{4}s? in .+|Deaths in (?:\w+ )?\d{4}|\d{1,2}月\d{1,2}日"
)
_DISAMBIGUATION_TITLE = re.compile(
    r"\((?:disambiguation|desambiguación|desambiguação|disambigua|homonymie|Begriffsklärung|doorverwijspagina"
    r"|значения|曖昧さ回避|消歧[义義])\)$",
    re.IGNORECASE,
)
# For sources that have lost the markup: an opening line that only introduces the meanings.
_DISAMBIGUATION_OPENING = re.compile(
    r"[^\n.]{0,150}\b(?:(?:may|can|might|could)(?: also)? (?:refer to|mean|stand for)|puede referirse a)"
    r"(?: [\w ]{0,30})?:"
)
_LONGEST_OPENING = 210  # looking there for the colon spares most pages the slow pattern
_LONGEST_MEANING = 150  # characters a line, on average
_SHORT_PAGE = 1000


def non_article_kind(document: Document, language: str) -> str | None:
    """Why the page is no article, or None if it is one."""
    title = document.title
    if (
        document.disambiguation
        or (title.endswith(")") and _DISAMBIGUATION_TITLE.search(title))
        or _lists_meanings(document.text)
    ):
        return "disambiguation page"
    lists, dates = _patterns(language)
    if lists.fullmatch(title):
        return "list page"
    return "year or date page" if dates.fullmatch(title) else None


def _lists_meanings(text: str) -> bool:
    """Some articles open in the same way ("Minor scale may refer to:"), but go on in paragraphs."""
    if ":" not in text[:_LONGEST_OPENING].partition(".")[0] or not _DISAMBIGUATION_OPENING.match(text):
        return False
    return len(text) <= max(_SHORT_PAGE, _LONGEST_MEANING * sum(map(bool, text.splitlines())))


@cache
def _patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    month = f"(?i:{_MONTHS.get(language, _MONTHS['en'])})"
    day = r"(?:[12]?\d|3[01])"
    dates = rf"{_YEAR}|{month} (?:{day}(?:, \d{{4}})?|\d{{4}})|{day}(?:\.|er|º)? (?:de )?{month}(?: \d{{4}})?"
    return re.compile(_LISTS.get(language, _LISTS["en"])), re.compile(dates)
