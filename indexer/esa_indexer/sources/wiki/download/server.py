"""Polite requests to a dump server."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar

import httpx
import socksio
import tenacity

from esa_indexer.base.errors import DownloadError, InputError
from esa_indexer.sources.wiki.download.contact import ADVICE, find_contact, user_agent

CONNECTIONS = 2
TIMEOUT_SECONDS = 30.0
ATTEMPTS = 8
ATTEMPTS_BEFORE_FIRST_ANSWER = 3
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 900
MAX_TEXT_BYTES = 8 << 20
_PROXY_ADVICE = "Check ALL_PROXY, HTTPS_PROXY and HTTP_PROXY"

T = TypeVar("T")


class BusyError(httpx.TransportError):
    """The server asks us to come back later."""

    def __init__(self, response: httpx.Response) -> None:
        super().__init__(f"HTTP {response.status_code} {response.reason_phrase}")
        self.is_rate_limit = response.status_code == httpx.codes.TOO_MANY_REQUESTS
        self.seconds = _retry_after(response)


class Server:
    """Wikimedia's server or a mirror. Threads may share it."""

    def __init__(self, mirror: str, notify: Callable[[str], None], may_ask: bool) -> None:
        url = _mirror_url(mirror)
        self.name = str(url.copy_with(userinfo=b"")).rstrip("/")
        self._notify = notify
        self._has_answered = False
        self._closed = threading.Event()
        contact = find_contact(may_ask)
        self._has_contact = bool(contact)
        self._client = _open_client(url, contact)

    def close(self) -> None:
        """Also ends the transfers and waits of other threads."""
        self._closed.set()
        self._client.close()

    def check_open(self) -> None:
        if self._closed.is_set():
            raise DownloadError("The download was stopped.")

    def text(self, path: str) -> str:
        """A folder's listing or a list of checksums; empty if there is none."""
        # Many servers forbid listings and still serve the files.
        absent = (403, 404) if path.endswith("/") else (404,)

        def read() -> str:
            data = bytearray()
            with self.request("GET", path, absent) as response:
                for chunk in response.iter_bytes() if response.is_success else ():
                    data += chunk
                    if len(data) > MAX_TEXT_BYTES:
                        raise DownloadError(f"{self.name}/{path} is too long for a list of dumps. Check `mirror`.")
            return data.decode(errors="replace")

        return self.retrying(read, path)

    def size(self, path: str) -> int | None:
        """None if there is no such file, and 0 if the server does not say."""

        def ask() -> int | None:
            with self.request("HEAD", path, (404,)) as response:
                return int(response.headers.get("Content-Length", 0)) if response.is_success else None

        return self.retrying(ask, path)

    @contextmanager
    def request(self, method: str, path: str, expected: tuple[int, ...], start: int = 0) -> Iterator[httpx.Response]:
        """One try, from byte `start`. A failure raises unless its status is `expected`."""
        with self._client.stream(method, path, headers={"Range": f"bytes={start}-"} if start else {}) as response:
            self._has_answered = True
            status = response.status_code
            if status in (408, 429) or response.is_server_error:
                raise BusyError(response)
            if not response.is_success and status not in expected:
                remedy = "Set ESA_CONTACT to your email address, or" if status == 403 else "Try again, or"
                raise DownloadError(
                    f"{self.name}/{path} answered HTTP {status} {response.reason_phrase}. "
                    f"{remedy} use another `mirror`."
                )
            yield response

    def retrying(self, action: Callable[[], T], path: str) -> T:
        """Repeat `action`, with growing pauses, while the network or the server fails."""
        try:
            return tenacity.Retrying(
                retry=tenacity.retry_if_exception_type(httpx.TransportError),
                stop=self._gives_up,
                wait=_pause,
                before_sleep=self._announce,
                sleep=self._sleep,
                reraise=True,
            )(action)
        except socksio.SOCKSError as error:
            raise DownloadError(f"The proxy does not answer as SOCKS5 ({error}). {_PROXY_ADVICE}.") from error
        except httpx.HTTPError as error:
            remedy = "Check the network or `mirror`, and any proxy, then run the command again; it will resume."
            if isinstance(error, BusyError):
                remedy = "Run the command again later, or with another `mirror`; it will resume."
            raise DownloadError(
                f"{self.name}/{path} could not be fetched ({_cause(error)}). {remedy}{self._on_contact(error)}"
            ) from error

    def _on_contact(self, error: BaseException | None) -> str:
        return f" {ADVICE}." if isinstance(error, BusyError) and error.is_rate_limit and not self._has_contact else ""

    def _gives_up(self, state: tenacity.RetryCallState) -> bool:
        # With no network or a mistyped mirror, minutes of patience would only delay the message.
        attempts = ATTEMPTS if self._has_answered else ATTEMPTS_BEFORE_FIRST_ANSWER
        return self._closed.is_set() or state.attempt_number >= attempts or _pause(state) > LONGEST_WAIT_SECONDS

    def _announce(self, state: tenacity.RetryCallState) -> None:
        error = _failure(state)
        self._notify(f"{self.name}: {_cause(error)}. Trying again in {_pause(state):.0f} s.{self._on_contact(error)}")

    def _sleep(self, seconds: float) -> None:
        self._closed.wait(seconds)
        self.check_open()


def _pause(state: tenacity.RetryCallState) -> float:
    error = _failure(state)
    asked = error.seconds if isinstance(error, BusyError) else 0
    return max(asked, tenacity.wait_exponential(FIRST_WAIT_SECONDS)(state))


def _failure(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _cause(error: BaseException | None) -> str:
    return str(error).rstrip(".") or type(error).__name__


def _retry_after(response: httpx.Response) -> float:
    """The header holds either seconds or a date."""
    value = response.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return mktime_tz(date) - time.time() if date else 0


def _mirror_url(mirror: str) -> httpx.URL:
    advice = "`mirror` must be a web address that starts with https:// or http://."
    try:
        url = httpx.URL(mirror.strip())
    except httpx.InvalidURL as error:
        raise InputError(f"{advice} {error}.") from error
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError(f"{advice} To build from files on disk, give their paths as the source.")
    return url


def _open_client(url: httpx.URL, contact: str) -> httpx.Client:
    try:
        return httpx.Client(
            base_url=url,
            # Ranges and checksums refer to the bytes as they are stored.
            headers={"User-Agent": user_agent(contact), "Accept-Encoding": "identity"},
            limits=httpx.Limits(max_connections=CONNECTIONS),
            timeout=TIMEOUT_SECONDS,
            follow_redirects=True,
        )
    except OSError as error:
        raise DownloadError(f"The certificates cannot be loaded ({error}). Check SSL_CERT_FILE.") from error
    except (ValueError, httpx.InvalidURL):
        # The cause is left out, as it may quote a password.
        raise DownloadError(
            f"The proxy cannot be used. {_PROXY_ADVICE}: it must start with http://, https://, socks5:// or socks5h://."
        ) from None
