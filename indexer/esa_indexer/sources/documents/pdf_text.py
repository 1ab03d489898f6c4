"""The text layer of a PDF file, by PDFium."""

import re
import threading
import zlib
from contextlib import closing, suppress
from typing import Any

from esa_indexer.io.limits import MAX_TEXT_CHARACTERS
from esa_indexer.sources.documents.loading import load_bytes
from esa_indexer.sources.documents.titles import confirmed_title
from esa_indexer.sources.formats import DocumentFormat
from esa_indexer.sources.skipped import UnreadableError

MAX_STREAM_BYTES = 16 << 20
"""The limit on one page's drawing commands, unpacked. A page of text has some 10 KB."""
MAX_TEXT_RUNS = 100_000
"""The limit on the commands that show text on one page."""

_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents.
_STREAM_START = re.compile(rb">>\s*+stream\r?\n")
_NOT_A_PAGE = re.compile(rb"/(?:Image|EmbeddedFile|Length1|3D|U3D|PRC)\b")
_LINE_END_HYPHENS = re.compile("[\x02\ufffe]|\xad\\s*")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def read_pdf(data: bytes) -> tuple[str, str]:
    import pypdfium2

    _check_streams(data)
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            title, text = pdf.get_metadata_value("Title"), _text_of(pdf)
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        if getattr(error, "err_code", None) in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UnreadableError("is an encrypted PDF. Save a copy without the password.") from error
        raise UnreadableError("is cut short, damaged or no PDF. Download or save it again.") from error
    if not any(map(str.isalpha, text)):
        raise UnreadableError("is a PDF without text, such as a scan. Add a text layer with an OCR program.")
    text = _LINE_END_HYPHENS.sub("", text).replace("\r\n", "\n").translate(_LIGATURES)
    return confirmed_title(title, text), text


def _text_of(pdf: Any) -> str:
    pages, characters = [], 0
    for page in pdf:
        with closing(page):
            pages.append(page.get_textpage().get_text_range())
        if (characters := characters + len(pages[-1])) > MAX_TEXT_CHARACTERS:
            raise UnreadableError(f"has over {MAX_TEXT_CHARACTERS:,} characters. Split it.")
    return "\n\n".join(pages)


def _check_streams(data: bytes) -> None:
    """PDFium unpacks a page whatever its size, and ends the process when memory runs out."""
    for start in _STREAM_START.finditer(data):
        dictionary = data[max(start.start() - 1000, 0) : start.start()].rpartition(b"obj")[2]
        if not _NOT_A_PAGE.search(dictionary) and _is_too_large(data, start.end()):
            raise UnreadableError(
                f"has a page that unpacks to over {MAX_STREAM_BYTES >> 20} MB or {MAX_TEXT_RUNS:,} pieces of text. "
                "Save it as text."
            )


def _is_too_large(data: bytes, start: int) -> bool:
    inflater, step = zlib.decompressobj(), 4096
    size = runs = 0
    with suppress(zlib.error):  # The stream is packed in another way, or not at all.
        while not inflater.eof and start < len(data):
            block = inflater.decompress(data[start : start + step])
            start += step
            size += len(block)
            runs += block.count(b"Tj") + block.count(b"TJ")
            if size > MAX_STREAM_BYTES or runs > MAX_TEXT_RUNS:
                return True
    return False


PDF = DocumentFormat(
    name="PDF",
    suffixes=(".pdf",),
    signature=lambda head: head.data.startswith(b"%PDF-"),
    load=load_bytes,
    parse=read_pdf,
    needs="pypdfium2",
)
