"""Every source format, and the one place where a file's format is decided.

Every build imports these modules, so they import their parsers inside functions.
"""

from esa_indexer.sources import odp, vocabularies
from esa_indexer.sources.documents import email_text, html_text, markdown_text, pdf_text, plain_text, tables, word_text
from esa_indexer.sources.formats import FileHead, Format
from esa_indexer.sources.source import ReadOptions
from esa_indexer.sources.wiki import cirrus, mediawiki, multistream, wikiextractor

FORMATS: tuple[Format, ...] = (
    markdown_text.MARKDOWN,
    html_text.HTML,
    pdf_text.PDF,
    word_text.WORD,
    word_text.OTHER_WORD_PROCESSORS,
    mediawiki.MEDIAWIKI,
    cirrus.CIRRUS,
    wikiextractor.WIKIEXTRACTOR,
    wikiextractor.WIKIEXTRACTOR_JSON,
    multistream.OFFSET_INDEX,
    odp.DIRECTORY,
    vocabularies.RDF,
    vocabularies.OBO,
    vocabularies.SUBJECT_LIST,
    tables.TABLE,
    plain_text.PLAIN_TEXT,
    email_text.MAILBOX,
    email_text.EMAIL,
    email_text.OUTLOOK,
)
"""The first that matches wins: a CirrusSearch dump is JSON Lines too, and a table may be named .txt."""


def format_of(head: FileHead) -> Format | None:
    return next((candidate for candidate in FORMATS if candidate.matches(head)), None)


def format_of_named_file(head: FileHead, options: ReadOptions) -> Format | None:
    """A file that the user names is also a table if it has a table's header, whatever its suffix."""
    found = format_of(head)
    if found is vocabularies.SUBJECT_LIST and (options.title_column or options.text_column):
        return tables.TABLE
    return tables.TABLE if found in (None, plain_text.PLAIN_TEXT) and tables.has_header(head, options) else found
