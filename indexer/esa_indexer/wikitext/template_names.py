"""What the names of templates and of their arguments give away, in the languages of the larger wikis.

Names are matched in lower case, with spaces for underscores.
"""

import re


def _any_of(*groups: str) -> re.Pattern[str]:
    return re.compile("|".join(groups))


DISAMBIGUATION = re.compile(
    r"(?!italic |.*needed)(?:[\w -]+ )?disambiguation(?: page| cleanup)?|disambig(?:-[\w-]+)?|disamb|dab|dis|"
    r"(?:hn|geo|number|math|school|road|hospital|call ?sign)dis(?:-cleanup)?|"
    r"begriffsklärung|homonymie|homonymes|desambiguación|desambig|des|desambiguação|desambiguació|disambigua|"
    r"dp|dpintro|ujednoznacznienie|förgrening|gren|flertydig|peker|täsmennyssivu|rozcestník|egyért|"
    r"dezambiguizare|anlam ayrımı|anlam ayrım|disambiguasi|trang định hướng|αποσαφήνιση|неоднозначность|"
    r"многозначность|неоднозначність|пояснение|вишезначна одредница|פירושונים|توضيح|ابهام\u200cزدایی|"
    r"aimai|曖昧さ回避|人名の曖昧さ回避|消歧义|消歧義|동음이의"
)

INFOBOX = re.compile(
    r"in[fp]o(?:box|kast|taula|caseta|tabel|kutu)|^info/|^ficha|^faktamall|bilgi kutusu|"
    r"карточка|картка|инфокутия|基礎情報|信息框|정보$|صندوق معلومات|جعبه اطلاعات"
)

_CITATIONS = (
    r"^cit(?:a|ar|at|eer|ace) |^v?cite|^citation/|^cytuj|^sfn|^harv|ref$|^ref(?:list|begin|n$| label)|^rp?$|biblio|"
    r"^ouvrage|^article$|^chapitre$|^lien (?:web|brisé|archive)|^literatur|^internetquelle|webarchiv|wayback|"
    r"^(?:bok|webb|tidskrifts|tidnings)ref|^kilde|viite$|^книга$|^статья$|^публикация$|^цитат |^odn$|인용$|"
    r"\b(?:isbn|issn|doi|pmid|oclc|arxiv|jstor|imdb|youtube|dmoz|curlie|gutenberg|twitter|facebook|instagram|eb1911)\b|"
    r"google books|^official|^(?:subscription|registration)|^include-|attribution|"
    r"^traduction/|^tradu[cz]id|^tradotto|^übersetzung|^translated|^превод от"
)
_FOOTNOTES = r"^efn|^[cef]?note(?:s|list|tag|foot| ?label|\d)?$|^footnote|^nota$|^fnz?$|^anm|^прим|^注|^脚注"
_MAINTENANCE = (
    r"needed|^(?:un|more |one |primary |blp |better )(?:source|reference|citation|footnote|reliable)|improve|"
    r"clean-?up|clarif|dubious|disputed|verif|^expand|^update|^merge|^split|rewrite|copy ?edit|issues$|"
    r"\bn?pov\b|neutral|notab|original research|dead ?link|stub|^(?:who|whom|by whom|when|which|why|where|how)\??$|"
    r"^[acdfimot]mbox|^mbox|^notice|^pp\b|^use |delet|^db-|^prod\b|^todo|"
    r"^à |ébauche|admissibilit|^section (?:à|vide)|^sources?$|^en travaux|"
    r"^belege|^quellen?\b|überarbeiten|lückenhaft|veraltet|^qs\b|qualitätssicherung|löschantrag|unverständlich|"
    r"redundanz|^[acefnopstuw]$|^nn$|^monitoraggio|^aggiornare|^referencias|^problemas|^esbo[zç]o|^sem[ -]fontes|"
    r"^wiu$|^twijfel|^bronnen|^dopracować|^нет |^проверить|^переписать|^обновить|^к удалению|^заготовка|出典の明記|"
    r"^要出典$|独自研究|スタブ|小作品"
)
_NAVIGATION = (
    r"^main\b|^see\b|^further|^details$|^about\b|^for\d?$|^for[ -]multi|^other ?(?:use|people|place|person|ship)|"
    r"^redirect|distinguish|^confus|hatnote|^dablink|^rellink|^self-?ref|^broader|^excerpt|d[ie]sambig|"
    r"^nav(?:box|bar|ig|eg)|navbox|sidebar|campaignbox|^s-\w|succes+i[oó]|^suce[sd]|^start box|"
    r"^voir\b|^article (?:détaillé|principal|connexe|général)|^articles |homonym|^autre|^palette|^loupe|"
    r"^hauptartikel|^siehe|^dieser artikel|hinweis$|leiste|^vedi |^torna a|^ap$|^vt$|^véase|^otros usos|^redirige|"
    r"^artigo principal|^ver\b|^zie\b|^hoofdartikel|^zobacz|^osobny|^inne znaczenia|^основна|^см\.|^значения|^о$|"
    r"^перенаправление|^не путать|^anotheruse|^先代次代|^混同|^参见|^參見|^主条目|"
    r"^porta(?:le?|il)\b|^commons|^wik(?:i|t\w)|^sister|projec?t\b|^interprogetto|^уики|^вики|^ウィキ|^subject bar|"
    r"^library resources|^spoken|^crossref|^geographic location| topic$|-inline$|"
    r"^look ?from|^in ?title|^link [a-z]{1,3}$"
)
_NO_WORDS = (
    r"^ipa|^api\b|^afi\b|^мфа|pronun|prononc|respell|^audio|^coord|^koord|^flag|^bandier|^bandera|^drapeau|\bicon|"
    r"^an(?:chors?|ker|cre|cla|cora)$|^якорь|^toc\b|^clear|colou?r(?:\b|box)|style$|shading|"
    r"^short description|^description courte|^person(?:en)?dat|^normdaten|authority control|"
    r"^display ?title|^italic title|^cdd$|^weather box|^climate chart"
)
SILENT = _any_of(_CITATIONS, _FOOTNOTES, _MAINTENANCE, _NAVIGATION, _NO_WORDS)
"""Found in the names of templates that add nothing to an article."""

SPAN = re.compile(
    r"[ -]span$|^(?:référence|citation) (?:nécessaire|souhaitée)|^r[eé]f ?nec|^cita requerida|^нет аи 2|範囲$"
)
"""Maintenance tags that wrap the passage which they are about."""
QUOTATION = re.compile(
    r"^(?!cite|request|rquote|wiki|.*need|infobox).*quot(?:e|ation)|"
    r"^[eé]pigra(?:ph|fe)|^эпиграф|^citation bloc|^cytat|^citaat"
)

# The patterns below match whole names of arguments, less any number at the end.
TITLE = _any_of(
    r"(?:alt|original|english|episode)? ?(?:title|titre|titel|titolo|t[ií]tulo|tytuł)(?: original| français)?",
    "[od]t|заглавие|название|заголовок|タイトル|标题|標題",
)
TEXT = _any_of(
    r"(?:\w+ ?)?(?:caption|summary)|text[eo]?|testo|tekst|content|contenu|contenuto|contenido|conteúdo|inhalt",
    "footer|header|heading|headline|description|term|definition|translation",
    "légende|résumé|traduction|beschreibung|(?:bild)?unterschrift|untertitel|(?:fuß|kopf)zeile|zusammenfassung|zf",
    "übersetzung|didascalia|descrizione|sotto|trama|pie|leyenda|descripción|resumen|sinopsis|legenda|descrição",
    "onderschrift|bijschrift|bildtext|podpis|opis|текст|подпись|описание|підпис|説明|キャプション|说明",
)
UNSEEN = _any_of(
    r".*(?:style|class|colou?r|align|width|url|link|alt|file|ref|reference|source|footnote)s?|(?:alt|note)[ -].*",
    "reason|comment|date|talk|discuss|details|post-text|raison|motif|commentaire|couleur|grund|begründung|kommentar",
    "datum|farbe|quelle|motivo|commento|data|fonte|stile|razón|fecha|fuente|reden|powód|причина|комментарий|理由",
)
BIBLIOGRAPHIC = _any_of(
    "last|first|author|editor|publisher|journal|work|website|url|pages?|volume|year",
    "auteur|nom|éditeur|périodique|année|autore?|verlag|hrsg|jahr|seiten|cognome|editore|apellidos?|editorial",
    "editora|uitgever|wydawca|автор|издательство|издание|著者|作者",
)
IDENTIFIER = _any_of("isbn|issn|doi|pmid|oclc|access-?date|consulté le|abruf|zugriff|accesso|fechaacceso")
