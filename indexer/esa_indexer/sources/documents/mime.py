"""The subject and the readable parts of a MIME message."""

import email
import email.policy
from collections.abc import Iterator
from email.message import Message
from typing import Any

from esa_indexer.io.text import encoding_of
from esa_indexer.sources.documents.html_text import read_html
from esa_indexer.sources.skipped import UnreadableError

MAX_DEPTH = 30
MAX_HEADER_CHARACTERS = 4000
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# Programs declare the standard, and write Windows' extension of it.
_SUPERSETS: dict[str | None, str] = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "ks_c_5601-1987": "cp949"}


class _BoundedMessage(Message):
    """The parser's time grows with the depth of the parts, and with the square of a header's length."""

    depth = 0

    def set_raw(self, name: str, value: str) -> None:
        super().set_raw(name, value[:MAX_HEADER_CHARACTERS])

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        if payload.depth > MAX_DEPTH:
            raise UnreadableError(f"nests its parts over {MAX_DEPTH} deep. Save its text instead.")
        super().attach(payload)


def read_message(data: bytes) -> tuple[str, str]:
    """The subject, and the subject with the body."""
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), _BoundedMessage)
    if message.get_content_type() in _ENCRYPTED:
        raise UnreadableError("is an encrypted or sealed e-mail. Save its text from your mail program.")
    subject = _subject(message)
    return subject, "\n\n".join(filter(None, [subject, *_texts(message)]))


def _subject(message: Message) -> str:
    raw = next((value for name, value in message.raw_items() if name.lower() == "subject"), "")
    line = " ".join(raw.split())
    text = _decode_declared(line.encode("ascii", "surrogateescape"), message.get_content_charset())
    return str(email.policy.default.header_factory("subject", text))


def _texts(part: Any) -> Iterator[str]:
    kind = part.get_content_type()
    if kind == "multipart/alternative" and part.is_multipart():
        # The plain form is sometimes only "View this message in a browser".
        yield max(("\n\n".join(_texts(form)) for form in part.get_payload()), key=_words, default="")
    elif part.is_multipart():
        for inner in part.get_payload():
            yield from filter(None, [_subject(inner), *_texts(inner)])
    elif part.get_content_disposition() != "attachment" and kind.startswith(("text/plain", "text/html", "multipart/")):
        text = _decode_declared(part.get_payload(decode=True) or b"", part.get_content_charset())
        yield read_html(text)[1] if kind == "text/html" else "\n".join(text.splitlines()).strip()


def _decode_declared(data: bytes, charset: str | None) -> str:
    """Decode by the charset that a message declares, or by the bytes if that does not fit them."""
    try:
        return data.decode(_SUPERSETS.get(charset, charset) or encoding_of(data))
    except (LookupError, ValueError):
        return data.decode(encoding_of(data), "replace")


def _words(text: str) -> int:
    return sum(map(str.isalpha, text.split()))
