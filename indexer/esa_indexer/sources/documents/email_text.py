"""E-mail: a message is a document, titled by its subject. Attachments are not read."""

import re
from collections.abc import Iterator
from pathlib import Path

from esa_indexer.io.compression import open_input
from esa_indexer.sources.documents.loading import MAX_DOCUMENT_BYTES, load_bytes, too_large
from esa_indexer.sources.formats import DocumentFormat, RefusedFormat

_SEPARATOR = re.compile(rb"From \S.{0,300}?\d\d?:\d\d")
"""With the time, since not every program escapes a body's lines that start with "From"."""
_HEADER = re.compile(r"(?:Return-Path|Delivered-To|Received|Message-ID|MIME-Version): ", re.I)


def read_email(data: bytes) -> tuple[str, str]:
    from esa_indexer.sources.documents.mime import read_message

    return read_message(data)


def load_mailbox(path: Path, encoding: str | None) -> Iterator[bytes]:
    """Each message of an mbox file. Unlike the `mailbox` module, this streams, and reads compressed files."""
    message = bytearray()
    with open_input(path) as file:
        for line in (line for text in iter(file.readline, b"") for line in text.splitlines(keepends=True)):
            if not _SEPARATOR.match(line):
                message += line[1:] if line.startswith(b">From ") else line
            elif message:
                yield bytes(message)
                message.clear()
            if len(message) > MAX_DOCUMENT_BYTES:
                raise too_large(path)
    yield bytes(message)


# Thunderbird's and Apple's mailboxes, and the messages in a Maildir, have no suffix of their own.
EMAIL = DocumentFormat(
    name="e-mail",
    suffixes=(".eml",),
    signature=lambda head: _HEADER.match(head.ascii),
    load=load_bytes,
    parse=read_email,
)
MAILBOX = DocumentFormat(
    name="mbox",
    suffixes=(".mbox", ".mbx"),
    signature=lambda head: _SEPARATOR.match(head.data) and re.match(r".*\n[\w-]+: ", head.ascii),
    load=load_mailbox,
    part="message",
    parse=read_email,
)
OUTLOOK = RefusedFormat(
    name="in Outlook's own format", suffixes=(".msg", ".pst", ".ost"), advice="Export the mail as .eml or mbox."
)
