"""Downloads one part. It gets its real name only once its checksum is right."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import httpx

from esa_indexer.base.errors import DownloadError
from esa_indexer.sources.wiki.download.discovery import DumpFile
from esa_indexer.sources.wiki.download.server import Server


class Transfer:
    def __init__(self, server: Server, part: DumpFile, folder: Path) -> None:
        self._server = server
        self._part = part
        self.target = folder / part.name
        self._partial = folder / f"{part.name}.part"

    def is_done(self) -> bool:
        return self.target.is_file() and self._is_intact(self.target)

    def bytes_left(self) -> int:
        return max(0, self._part.size - self._bytes_held())

    def run(self, advance: Callable[[int], object]) -> None:
        # The fault may lie in what an earlier run left, so a wrong checksum earns one fresh start.
        for _ in range(2):
            while not self._server.retrying(lambda: self._continue(advance), self._part.path):
                pass
            intact = self._is_intact(self._partial)
            self._server.check_open()
            if intact:
                self._partial.replace(self.target)
                return
            advance(-self._bytes_held())
            self._partial.unlink()
        raise DownloadError(
            f"{self._server.name}/{self._part.path} failed its {self._part.algorithm} checksum twice, "
            "and was discarded. Try again later, or use another `mirror`."
        )

    def _continue(self, advance: Callable[[int], object]) -> bool:
        """Whether the file is at its end. A break counts as a failed attempt only if nothing was gained."""
        start = self._bytes_held()
        if 0 < self._part.size <= start:
            return True
        try:
            self._receive(start, advance)
        except httpx.TransportError:
            if self._bytes_held() <= start:
                raise
            return False
        return True

    def _receive(self, start: int, advance: Callable[[int], object]) -> None:
        size = self._part.size
        with self._server.request("GET", self._part.path, (416,) if start else (), start) as response:
            if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                return
            # A server that ignores Range sends the start again, and we have that already.
            repeated = 0 if response.status_code == httpx.codes.PARTIAL_CONTENT else start
            with self._partial.open("ab") as file:
                for chunk in response.iter_raw():
                    self._server.check_open()
                    advance(file.write(chunk[repeated:]))
                    repeated = max(0, repeated - len(chunk))
                    if 0 < size < file.tell():
                        return
        if self._bytes_held() < size:
            raise httpx.ReadError("the file ended early")

    def _bytes_held(self) -> int:
        return self._partial.stat().st_size if self._partial.exists() else 0

    def _is_intact(self, path: Path) -> bool:
        with path.open("rb") as file:
            return hashlib.file_digest(file, self._part.algorithm).hexdigest() == self._part.checksum
