"""Clients that stall are dropped, clients that keep up are not, and no work is done for one that has gone."""

import asyncio
import json
import select
import socket
import threading
import time
from contextlib import ExitStack, suppress
from http.client import HTTPResponse, IncompleteRead

import pytest

from esa_search.tasks.classification import refinement
from esa_search.web import connections, lanes, limits, server, stoppable

GET = b"GET /api/concepts?text=purrs HTTP/1.1\r\nHost: localhost\r\n\r\n"
STALL_SECONDS = 0.5
LARGE_ANSWER = {"texts": ["cat dog mouse bank"] * 300}
"""For the matrix: 90,000 scores."""


def post(path, **body):
    content = json.dumps(body).encode()
    head = f"POST /api/{path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content


def response_of(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("It never happened.")


def is_closed(connection):
    with suppress(ConnectionError):
        return bool(select.select([connection], [], [], 0)[0]) and not connection.recv(1, socket.MSG_PEEK)
    return True


@pytest.fixture
def connect():
    with ExitStack() as open_connections:

        def connect(client, request=b""):
            connection = open_connections.enter_context(socket.socket())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
            connection.settimeout(30)
            connection.connect((client.base_url.host, client.base_url.port))
            connection.sendall(request)
            return connection

        yield connect


@pytest.fixture
def impatient(serving, service, monkeypatch):
    monkeypatch.setattr(connections, "CHECK_SECONDS", 0.05)
    monkeypatch.setattr(limits, "STALL_SECONDS", STALL_SECONDS)
    with serving(service) as client:
        yield client


class Gate:
    """Holds up each call of one of the bulk lane's methods until it is opened."""

    def __init__(self, monkeypatch, service, method):
        self.calls, self.opened = [], threading.Event()
        original = getattr(service.lanes.bulk, method)

        def held(items, *arguments, **options):
            self.calls.append(items)
            assert self.opened.wait(30)
            return original(items, *arguments, **options)

        monkeypatch.setattr(lanes, "_LARGE", 0)
        monkeypatch.setattr(service.lanes.bulk, method, held)


@pytest.mark.parametrize("sent", [b"", GET[:30], post("concepts", text="cat")[:-3]], ids=["nothing", "head", "body"])
@pytest.mark.parametrize("earlier_requests", [0, 1])
def test_a_client_that_stops_sending_is_dropped(impatient, connect, sent, earlier_requests):
    connection = connect(impatient, GET * earlier_requests)
    for _ in range(earlier_requests):
        assert b"Cat" in response_of(connection).read()
    connection.sendall(sent)
    wait_until(lambda: is_closed(connection))


@pytest.mark.parametrize("start", [GET[:-2] + b"Padding: ", post("concepts", text="a" * 9000)[:200]], ids=len)
def test_a_client_that_trickles_is_dropped(impatient, connect, start):
    connection = connect(impatient, start)
    with pytest.raises(ConnectionError):
        wait_until(lambda: not connection.send(b"a"))


def test_a_client_that_never_reads_is_dropped(impatient, connect, monkeypatch):
    dropped, drop = [], connections.TimedConnection.drop
    monkeypatch.setattr(connections.TimedConnection, "drop", lambda self: (dropped.append(self.client), drop(self)))
    connection = connect(impatient, post("batch/matrix", **LARGE_ANSWER))
    wait_until(lambda: connection.getsockname() in dropped)
    response = response_of(connection)
    with pytest.raises((ConnectionError, IncompleteRead)):
        response.read()


def test_a_slow_client_that_keeps_up_is_served(impatient, connect, esa):
    """Sending and reading each take three times as long as a stall may."""
    connection, steps = connect(impatient), 30
    request = post("batch/matrix", texts=[text + " " * 200 for text in LARGE_ANSWER["texts"]])
    size = len(request) // steps + 1
    for step in range(steps):
        connection.sendall(request[step * size : (step + 1) * size])
        time.sleep(STALL_SECONDS / 10)
    response, answer = response_of(connection), b""
    size = response.length // steps + 1
    for _ in range(steps):
        answer += response.read(size)
        time.sleep(STALL_SECONDS / 10)
    assert json.loads(answer)["scores"] == esa.relatedness_matrix(LARGE_ANSWER["texts"]).tolist()


def test_waiting_for_an_answer_is_no_stall(impatient, connect, service, monkeypatch):
    gate = Gate(monkeypatch, service, "concepts_batch")
    waiting = connect(impatient, post("batch/concepts", texts=["purrs"]))
    wait_until(lambda: gate.calls)
    idle = connect(impatient)
    wait_until(lambda: is_closed(idle))
    gate.opened.set()
    assert b"Cat" in response_of(waiting).read()


def test_a_full_server_drops_the_longest_stalled_client_and_none_that_waits(serving, service, connect, monkeypatch):
    monkeypatch.setattr(limits, "STALL_SECONDS", 3600)
    gate = Gate(monkeypatch, service, "concepts_batch")
    with serving(service, connections=4) as client:
        waiting = connect(client, post("batch/concepts", texts=["purrs"]))
        wait_until(lambda: gate.calls)
        stalled = [connect(client) for _ in range(6)]
        assert b"Cat" in response_of(connect(client, GET)).read()
        wait_until(lambda: [*map(is_closed, stalled)] == [True] * 4 + [False] * 2)
        gate.opened.set()
        assert b"Cat" in response_of(waiting).read()


def leave(connection):
    """Returns once the server has noticed."""
    connection.shutdown(socket.SHUT_WR)
    wait_until(lambda: is_closed(connection))


def test_queued_work_never_starts_once_its_client_has_gone(client, connect, service, monkeypatch):
    gate = Gate(monkeypatch, service, "concepts_batch")
    connect(client, post("batch/concepts", texts=["first"]))
    wait_until(lambda: gate.calls)
    impatient = connect(client, post("batch/concepts", texts=["unwanted"]))
    queue = service.lanes._bulk_turns.statistics
    wait_until(lambda: queue().tasks_waiting == 1)
    leave(impatient)
    wait_until(lambda: queue().tasks_waiting == 0)
    gate.opened.set()
    assert client.post("/api/batch/concepts", json={"texts": ["last"]}).status_code == 200
    assert gate.calls == [["first"], ["last"]]


TEXTS = ["cats chase a mouse", "the bank gives loans", "", "zzqx", "jaguar cars", "a dog barks"]
BATCHES = [
    ("batch/concepts", "concepts_batch", {"texts": TEXTS}),
    ("batch/relatedness", "relatedness_pairs", {"pairs": [[text, "cat"] for text in TEXTS]}),
    ("batch/matrix", "relatedness_matrix", {"texts": TEXTS, "others": TEXTS[::-1] * 2}),
    ("classify", "classify", {"texts": TEXTS, "labels": ["cat", "bank"]}),
]


def use_tiny_chunks(monkeypatch):
    monkeypatch.setattr(stoppable, "CHARACTERS_PER_THREAD", 1)
    monkeypatch.setattr(stoppable, "MATRIX_CHARACTERS", 20)


@pytest.mark.parametrize(("path", "method", "body"), BATCHES, ids=[batch[0] for batch in BATCHES])
def test_a_running_batch_stops_once_its_client_has_gone(client, connect, service, monkeypatch, path, method, body):
    use_tiny_chunks(monkeypatch)
    gate = Gate(monkeypatch, service, method)
    connection = connect(client, post(path, **body))
    wait_until(lambda: gate.calls)
    leave(connection)
    client.get("/api/info")  # the event loop has now handled all that came before
    gate.opened.set()
    assert client.post("/api/relatedness", json={"a": "cat", "b": "dog"}).status_code == 200  # next in the lane
    assert len(gate.calls) == 1


def test_refining_stops_once_its_client_has_gone(client, connect, service, monkeypatch):
    rounds, most_confident = [], refinement._most_confident
    monkeypatch.setattr(refinement, "_most_confident", lambda scores: rounds.append(1) or most_confident(scores))
    gate = Gate(monkeypatch, service, "classify")
    body = {"texts": TEXTS, "labels": ["cat", "bank"], "refine": True}
    connection = connect(client, post("classify", **body))
    wait_until(lambda: gate.calls)
    leave(connection)
    client.get("/api/info")
    gate.opened.set()
    assert client.post("/api/classify", json=body).status_code == 200
    assert len(rounds) == refinement._ROUNDS  # those of the second request alone


def test_a_running_batch_stops_with_the_server(serving, connect, service, monkeypatch):
    started, stopped = threading.Event(), threading.Event()

    def endless(texts, k):
        started.set()
        with pytest.raises(asyncio.CancelledError):
            wait_until(stoppable.check_cancelled)
        stopped.set()
        return []

    monkeypatch.setattr(server, "_SHUTDOWN_SECONDS", 0.01)
    monkeypatch.setattr(service.lanes.main, "concepts_batch", endless)
    with serving(service) as client:
        connection = connect(client, post("batch/concepts", texts=TEXTS))
        assert started.wait(30)
    assert stopped.wait(30)
    assert response_of(connection).status == 503


@pytest.mark.parametrize(
    ("path", "body"), [*(batch[::2] for batch in BATCHES), ("classify", BATCHES[-1][2] | {"refine": True})]
)
def test_chunks_change_no_answer(client, monkeypatch, path, body):
    whole = client.post(f"/api/{path}", json=body).raise_for_status().json()
    use_tiny_chunks(monkeypatch)
    assert client.post(f"/api/{path}", json=body).json() == whole
