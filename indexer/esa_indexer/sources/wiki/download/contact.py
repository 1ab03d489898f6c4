"""The contact details that Wikimedia's policy wants in the User-Agent header."""

import os
import re
import select
import sys
from importlib.metadata import version

import httpx

from esa_indexer.base.errors import InputError

ANSWER_SECONDS = 20
ADVICE = "Wikimedia slows or blocks downloads that give no contact details: set ESA_CONTACT to your email address"

_ADDRESS = re.compile(r"[!-~]+@[!-~]+|https?://[!-~]+")


def find_contact(may_ask: bool) -> str:
    """ESA_CONTACT, or else what the user answers on a terminal. Empty if there is neither."""
    if (contact := os.environ.get("ESA_CONTACT")) is not None:
        contact = contact.strip()
        if not (contact.isascii() and contact.isprintable()):
            raise InputError(f"ESA_CONTACT is {contact!r}. Set it to an email address or URL, on one line, in ASCII.")
        return contact
    if not may_ask:
        return ""
    print(f"{ADVICE}.", file=sys.stderr)
    return _ask() if _is_attended() else ""


def user_agent(contact: str) -> str:
    """In the form that the policy gives: client (contact) library."""
    about = "; ".join(filter(None, [contact, "dump downloader for Explicit Semantic Analysis"]))
    return f"esa-search/{version('esa-search')} ({about}) httpx/{httpx.__version__}"


def _is_attended() -> bool:
    # Windows cannot wait on its console with a timeout.
    if sys.platform == "win32" or "CI" in os.environ:
        return False
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        return False
    try:
        # A background job would be stopped by reading, and a line typed ahead is meant for the shell.
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp() and not _has_line(0)
    except OSError:
        return False


def _ask() -> str:
    """A script may run on a terminal too, so the question lapses."""
    print(f"Email address or URL for this download (Enter or {ANSWER_SECONDS} s to skip): ", end="", file=sys.stderr)
    sys.stderr.flush()
    if not _has_line(ANSWER_SECONDS):
        print(file=sys.stderr)
        return ""
    answer = sys.stdin.readline().strip()
    if answer and not _ADDRESS.fullmatch(answer):
        print(f"{answer!r} is no email address or URL in ASCII, so it is not sent.", file=sys.stderr)
        return ""
    return answer


def _has_line(seconds: float) -> bool:
    return bool(select.select([sys.stdin], [], [], seconds)[0])
