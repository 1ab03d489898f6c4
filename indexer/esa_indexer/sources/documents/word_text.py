"""The text of a Word document, by python-docx: body, tables, text boxes, notes, headers and footers."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from esa_indexer.io.compression import STEP_BYTES
from esa_indexer.io.limits import MAX_TEXT_CHARACTERS, inflation_limit
from esa_indexer.sources.documents.loading import load_bytes
from esa_indexer.sources.documents.titles import confirmed_title
from esa_indexer.sources.formats import DocumentFormat, RefusedFormat
from esa_indexer.sources.skipped import UnreadableError

MAX_UNPACKED_BYTES = 256 << 20
MAX_NODES = 5_000_000
"""The limit on XML tags and attributes, each of which takes up to 250 bytes of memory."""

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SEPARATORS = {
    f"{_W}{name}": text for name, text in {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "ptab": " "}.items()
}
_SEPARATORS[f"{_W}noBreakHyphen"] = "-"
# Word writes each text box twice, and a tracked move at both of its places.
_REPEATS = ("{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback", f"{_W}moveFrom")
_OTHER_TEXTS = ("/footnotes", "/endnotes", "/header", "/footer")
_OLE_MAGIC = b"\xd0\xcf\x11\xe0"
# python-docx does not check a file, so a damaged one fails in many ways.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, AttributeError, TypeError, RuntimeError)


def read_word(data: bytes) -> tuple[str, str]:
    from docx.opc.exceptions import OpcError
    from docx.oxml import parse_xml
    from docx.package import Package
    from lxml.etree import XMLSyntaxError

    if data.startswith(_OLE_MAGIC):
        raise UnreadableError("is encrypted, or in Word's old .doc format. Save it as .docx, without a password.")
    try:
        _check_size(data)
        package = Package.open(io.BytesIO(data))
        main: Any = package.main_document_part
        body = main.element if hasattr(main, "element") else parse_xml(main.blob)  # It is raw in .docm and .dotx.
        others = [
            parse_xml(link.target_part.blob) for link in main.rels.values() if link.reltype.endswith(_OTHER_TEXTS)
        ]
        text = "\n".join(filter(None, map(_text_of, [body, *others])))
        title = _heading(body, main) or confirmed_title(package.core_properties.title, text)
    except (*_DAMAGE, OpcError, XMLSyntaxError) as error:
        raise UnreadableError("is cut short, damaged or no Word document. Save it again as .docx.") from error
    if len(text) > MAX_TEXT_CHARACTERS:
        raise UnreadableError(f"has over {MAX_TEXT_CHARACTERS:,} characters. Split it.")
    return title, text


def _check_size(data: bytes) -> None:
    """python-docx unpacks every part at once, so each is measured first. The sizes that a zip states may be false."""
    limit = min(MAX_UNPACKED_BYTES, inflation_limit(len(data)))
    size = nodes = 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for part in archive.infolist():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("Word uses no other compression.")
            part.file_size = 2 * MAX_UNPACKED_BYTES
            with archive.open(part) as file:
                while block := file.read(STEP_BYTES):
                    size += len(block)
                    nodes += block.count(b"<") + block.count(b"=")
                    if size > limit or nodes > MAX_NODES:
                        raise UnreadableError(f"unpacks to over {limit >> 20} MB or {MAX_NODES:,} XML nodes. Split it.")


def _text_of(element: Any) -> str:
    """Walks the XML, as python-docx's `text` leaves out tracked insertions, fields and content controls."""
    from lxml.etree import iterwalk, strip_elements

    strip_elements(element, *_REPEATS)
    # A paragraph is met at its start and its end, since one in a text box stands inside another.
    events = iterwalk(element, ("start", "end"), [f"{_W}t", *_SEPARATORS])
    pieces = (
        _SEPARATORS.get(node.tag) or node.text or ""
        for event, node in events
        if event == "start" or node.tag == f"{_W}p"
    )
    return "\n".join(filter(None, map(str.strip, "".join(pieces).split("\n"))))


def _heading(body: Any, main: Any) -> str:
    """The paragraph in the style Title, or a sole Heading 1. The first of several only names a chapter."""
    for style in ("title", "heading 1"):
        headings = list(filter(None, map(_text_of, _paragraphs_in_style(body, main, style))))
        if len(headings) == 1 or (headings and style == "title"):
            return headings[0]
    return ""


def _paragraphs_in_style(body: Any, main: Any, name: str) -> Iterator[Any]:
    """A style's id is translated with Word's language, but its name is not."""
    parts = (link.target_part.element for link in main.rels.values() if link.reltype.endswith("/styles"))
    ids = {style.styleId for styles in parts for style in styles.style_lst if (style.name_val or "").lower() == name}
    return (mark.getparent().getparent() for mark in body.iterfind(f".//{_W}p/{_W}pPr/{_W}pStyle") if mark.val in ids)


WORD = DocumentFormat(name="Word", suffixes=(".docx", ".docm", ".dotx"), load=load_bytes, parse=read_word, needs="docx")
OTHER_WORD_PROCESSORS = RefusedFormat(
    name="a word processor's file that is not .docx",
    suffixes=(".doc", ".odt", ".rtf", ".pages"),
    advice="Save it as .docx or PDF.",
)
