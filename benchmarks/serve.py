"""Look-ups a second through `esa serve` on loopback, alone and beside large batches.

python -m benchmarks.serve
"""

import asyncio
import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlencode

import aiohttp
import numpy as np
from yarl import URL

from benchmarks.data import news, posts, reference_index
from benchmarks.harness import ESA_COMMAND, print_table
from esa_search import ESA
from esa_search.results.display import web_address

CONNECTIONS = 32
K = 10
BATCH_TEXTS = 5_000
TIMEOUT = aiohttp.ClientTimeout(total=120)


class Answer(NamedTuple):
    seconds: float
    status: int
    body: bytes


class Round(NamedTuple):
    texts: Sequence[str]
    answers: list[Answer]
    seconds: float
    batch_statuses: list[int]


@contextmanager
def running_server() -> Iterator[str]:
    command = [ESA_COMMAND, "serve", "--index", str(reference_index()), "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()


async def measure(address: str, texts: Sequence[str], batch: bytes | None = None) -> Round:
    """Each connection sends its next look-up when it has an answer. `batch` is sent over and over."""
    urls = [URL(f"{address}api/concepts?{urlencode({'text': text, 'k': K})}", encoded=True) for text in texts]
    waiting, answers, batch_statuses = enumerate(urls), {}, []

    async def look_up(session: aiohttp.ClientSession) -> None:
        for number, url in waiting:
            started = time.perf_counter()
            async with session.get(url) as response:
                body = await response.read()
            answers[number] = Answer(time.perf_counter() - started, response.status, body)

    async def send_batches(session: aiohttp.ClientSession) -> None:
        while batch and len(answers) < len(urls):
            headers = {"Content-Type": "application/json"}
            body = aiohttp.BytesPayload(batch)
            async with session.post(f"{address}api/batch/concepts", data=body, headers=headers) as response:
                await response.read()
            batch_statuses.append(response.status)

    async with aiohttp.ClientSession(timeout=TIMEOUT) as session:
        batches = asyncio.create_task(send_batches(session))
        started = time.perf_counter()
        await asyncio.gather(*(look_up(session) for _ in range(CONNECTIONS)))
        seconds = time.perf_counter() - started
        await batches
    return Round(texts, [answers[number] for number in range(len(urls))], seconds, batch_statuses)


def differing(esa: ESA, measured: Round) -> int:
    expected = (
        {
            "concepts": [one._replace(url=web_address(one.url))._asdict() for one in concepts],
            "unknown": esa.unknown_words(text),
        }
        for text, concepts in zip(measured.texts, esa.concepts_batch(measured.texts, K), strict=True)
    )
    pairs = zip(measured.answers, expected, strict=True)
    return sum(answer.status != 200 or json.loads(answer.body) != wanted for answer, wanted in pairs)


def main() -> None:
    texts = [item["text"] for item in news()]
    first, second = texts[: len(texts) // 2], texts[len(texts) // 2 :]
    batch = json.dumps({"texts": [post["text"] for post in posts()[:BATCH_TEXTS]], "k": K}).encode()
    with running_server() as address:
        rounds = {
            "News texts, first sight": asyncio.run(measure(address, first)),
            "The same again": asyncio.run(measure(address, first)),
            f"New texts, beside batches of {BATCH_TEXTS:,} posts ({len(batch) / 1e6:.0f} MB)": asyncio.run(
                measure(address, second, batch)
            ),
        }
    esa, rows = ESA(reference_index()), []
    for name, measured in rounds.items():
        milliseconds = 1000 * np.quantile([answer.seconds for answer in measured.answers], [0.5, 0.99, 1])
        statuses = [*(answer.status for answer in measured.answers), *measured.batch_statuses]
        rate = len(measured.answers) / measured.seconds
        errors = len(statuses) - statuses.count(200)
        rows.append((name, f"{rate:,.0f}", *(f"{ms:.0f}" for ms in milliseconds), errors, differing(esa, measured)))
    header = ("Look-ups/s", "Median ms", "99% ms", "Slowest ms", "Errors", "Unlike the library")
    print_table((f"{CONNECTIONS} connections", *header), rows)


if __name__ == "__main__":
    main()
