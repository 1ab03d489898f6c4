"""Writes small PDF, Word and e-mail files."""

import io
import zipfile
from email.message import EmailMessage

import docx
from fpdf import FPDF


def pdf(*pages, title=None, **passwords):
    document = FPDF()
    document.set_font("helvetica")
    if title:
        document.set_title(title)
    if passwords:
        document.set_encryption(**passwords)
    for text in pages:
        document.add_page()
        document.rect(5, 5, 1, 1)
        document.multi_cell(0, 10, text)
    return bytes(document.output())


def word(*paragraphs, title="", edit=None):
    """A paragraph is a text, or a text and its style."""
    document = docx.Document()
    document.core_properties.title = title
    for paragraph in paragraphs:
        document.add_paragraph(*([paragraph] if isinstance(paragraph, str) else paragraph))
    if edit:
        edit(document)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def repacked(data, changes):
    """A zip file with each part in `changes` passed through its function. A new part starts empty."""
    with zipfile.ZipFile(io.BytesIO(data)) as old:
        parts = dict.fromkeys(changes, b"") | {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in parts.items():
            new.writestr(name, changes.get(name, bytes)(content))
    return saved.getvalue()


def mail(subject, body, **content):
    message = EmailMessage()
    message["From"], message["Subject"] = "ada@example.org", subject
    message.set_content(body, **content)
    return message
