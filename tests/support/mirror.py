"""A dump server on the loopback interface, with Wikimedia's layout and faults on demand."""

import hashlib
import re
import socket
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler, ThreadingTCPServer


@dataclass
class Fault:
    """What goes wrong with one GET."""

    status: int | None = None
    headers: dict = field(default_factory=dict)
    cut_after: int | None = None
    """Bytes of the body to send before hanging up."""
    stall: bool = False
    """At the cut, stay silent in place of hanging up."""
    body: bytes | None = None
    """Sent in place of the file."""


@dataclass
class Request:
    method: str
    path: str
    headers: dict


class Mirror(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.faults = defaultdict(list)
        """By path; each is used once, in order."""
        self.requests = []
        self.has_listings = self.has_ranges = self.has_sizes = True
        self.seconds_per_file = 0
        self.most_at_once = self.at_once = 0
        self.lock = threading.Lock()
        self.stalled = threading.Event()
        self.closing = threading.Event()

    def add_export(self, wiki, date, parts, complete=True):
        """`parts` maps page ranges, such as "p1p99", to bytes. Returns the parts' paths."""
        folder = f"other/mediawiki_content_current/{wiki}/{date}/xml/bzip2/"
        named = {f"{wiki}-{date}-{pages}.xml.bz2": data for pages, data in parts.items()}
        self.files |= {folder + name: data for name, data in named.items()}
        if complete:
            self.files[f"{folder}SHA256SUMS"] = _checksums("sha256", named)
        return [folder + name for name in named]

    def add_legacy(self, wiki, date, files, run=None):
        """`files` maps endings, such as "pages-articles.xml.bz2", to bytes. `run` may be "latest"."""
        prefix = f"{wiki}/{run or date}/{wiki}-{run or date}-"
        self.files |= {prefix + ending: data for ending, data in files.items()}
        dated = {f"{wiki}-{date}-{ending}": data for ending, data in files.items()}
        self.files[f"{prefix}sha1sums.txt"] = _checksums("sha1", dated)
        return [prefix + ending for ending in files]

    def downloads(self, path=".bz2"):
        return [each for each in self.requests if each.method == "GET" and each.path.endswith(path)]

    def content(self, path):
        if not path.endswith("/"):
            return self.files.get(path)
        names = {re.match("[^/]*/?", name[len(path) :])[0] for name in self.files if name.startswith(path)}
        links = "".join(f'<a href="{name}">{name}</a>\n' for name in ["../", *sorted(names)])
        return f"<html><body><pre>{links}</pre></body></html>".encode() if names else None


@contextmanager
def serve_mirror():
    with Mirror() as mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.closing.set()
            mirror.shutdown()


def _checksums(algorithm, files):
    return "".join(f"{hashlib.new(algorithm, files[name]).hexdigest()}  {name}\n" for name in sorted(files)).encode()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        mirror, path = self.server, self.path[1:]
        mirror.requests.append(Request(self.command, path, dict(self.headers)))
        fault = mirror.faults[path].pop(0) if self.command == "GET" and mirror.faults[path] else Fault()
        body = mirror.content(path) if fault.body is None else fault.body
        if fault.status or body is None:
            self._answer(fault.status or 404, b"", fault)
        elif path.endswith("/") and not mirror.has_listings:
            self._answer(403, b"", fault)
        elif mirror.has_ranges and (wanted := re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))):
            start = int(wanted[1])
            fault.headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
            self._answer(206 if start < len(body) else 416, body[start:], fault)
        else:
            self._answer(200, body, fault)

    do_HEAD = do_GET

    def _answer(self, status, body, fault):
        mirror = self.server
        self.send_response(status)
        sizes = {"Content-Length": str(len(body))} if mirror.has_sizes else {"Connection": "close"}
        for name, value in (sizes | fault.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "HEAD":
            return
        with mirror.lock:
            mirror.at_once += 1
            mirror.most_at_once = max(mirror.most_at_once, mirror.at_once)
        time.sleep(mirror.seconds_per_file)
        with mirror.lock:
            mirror.at_once -= 1
        self.wfile.write(body[: fault.cut_after])
        if fault.stall:
            mirror.stalled.set()
            mirror.closing.wait()
        self.close_connection |= fault.cut_after is not None

    def log_message(self, *arguments):
        pass


@contextmanager
def serve_socks_proxy(mirror, greeting=b"\5\0"):
    """A SOCKS5 proxy that hands every connection to `mirror`. Yields its port and the hosts that were asked for."""
    hosts = []

    class Handler(BaseRequestHandler):
        def handle(self):
            self.request.recv(257)
            self.request.sendall(greeting)
            if connect := self.request.recv(262):
                hosts.append(socket.inet_ntoa(connect[4:8]))
                self.request.sendall(b"\5\0\0\1" + bytes(6))
                _Handler(self.request, self.client_address, mirror)

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield proxy.server_address[1], hosts
        finally:
            proxy.shutdown()
