import gzip
import mailbox

import pytest

from esa_indexer.base.errors import SourceError
from esa_indexer.sources.documents import text_files
from support.office import mail
from support.reading import documents_of, passed_over, sources_of, write

SUBJECT, BODY = "Café " + "very " * 20 + "hot", "Crème brûlée is “sweet”."


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_a_message(tmp_path, line_end, cte, charset):
    data = bytes(mail(SUBJECT, BODY, cte=cte, charset=charset)).replace(b"\n", line_end)
    assert documents_of(write(tmp_path / "a.eml", data)) == [(SUBJECT, f"{SUBJECT}\n\n{BODY}")]


@pytest.mark.parametrize(
    ("charset", "encoding"),
    [("", "utf-8"), ("us-ascii", "utf-8"), ("unknown-8bit", "utf-8"), ("iso-8859-1", "cp1252"), ("utf-8", "cp1252")],
)
def test_a_missing_or_wrong_charset(tmp_path, charset, encoding):
    data = f'Subject: Café\nContent-Type: text/plain; charset="{charset}"\n\n{BODY}'.encode(encoding)
    assert documents_of(write(tmp_path / "a.eml", data)) == [("Café", f"Café\n\n{BODY}")]


def test_one_form_of_the_body_and_forwarded_mail_but_no_attachment(tmp_path):
    message = mail("Trip", "See HTML")
    message.add_alternative("<style>p {}</style><p>We <b>saw</b> the volcano", subtype="html")
    message.add_attachment("attached words", filename="a.txt")
    message.add_attachment(mail("Tickets", "Booked"))
    ((_, text),) = documents_of(write(tmp_path / "a.eml", bytes(message)))
    assert text.split("\n\n") == ["Trip", "We saw the volcano", "Tickets", "Booked"]


@pytest.mark.parametrize("name", ["a.mbox", "Inbox", "a.mbox.gz", "old_mac.mbx"])
def test_a_mailbox_is_streamed(tmp_path, monkeypatch, name):
    monkeypatch.setattr(text_files, "BATCH_BYTES", 5000)
    box = mailbox.mbox(tmp_path / "box")
    for number in range(30):
        box.add(mail(f"No. {number}", "Hello\n\nFrom here on"))
    box.close()
    data = (tmp_path / "box").read_bytes().replace(b">From", b"From", 3)
    data = data.replace(b"\n", b"\r") if "mac" in name else data
    path = write(tmp_path / name, gzip.compress(data) if name.endswith("gz") else data)
    assert documents_of(path) == [(f"No. {n}", f"No. {n}\n\nHello\n\nFrom here on") for n in range(30)]
    sizes = [batch.size for batch in sources_of(path)[0].batches()]
    assert len(sizes) > 3
    assert sum(sizes) == path.stat().st_size


def test_a_maildir(tmp_path):
    mailbox.Maildir(tmp_path / "mail").add(b"Return-Path: <ada@example.org>\n" + bytes(mail("Trip", "Etna")))
    assert documents_of(tmp_path) == [("Trip", "Trip\n\nEtna")]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("".join(f"Content-Type: multipart/mixed; boundary={n}\n\n--{n}\n" for n in range(2000)), "over 30 deep"),
        ("Content-Type: multipart/encrypted; boundary=b\n\n--b\n\nx\n--b--\n", "encrypted"),
    ],
    ids=range(2),
)
def test_a_bad_message_is_named_and_costs_no_others(tmp_path, bad, cause):
    with pytest.raises(SourceError, match=rf"a\.eml .*{cause}"):
        documents_of(write(tmp_path / "a.eml", bad))
    path = write(
        tmp_path / "a.mbox", "".join(f"From - Mon Jan 5 10:00:00 2026\n{one}\n" for one in (bad, "Subject: A\n"))
    )
    assert documents_of(path) == [("A", "A")]
    assert cause in passed_over(path)["a.mbox, message 1"]
