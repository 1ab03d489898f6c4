import json
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import httpx
import psutil
import pytest
from click.testing import CliRunner

from esa_search.cli import main


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_it_serves_on_loopback_until_interrupted(small_index):
    command = [sys.executable, "-m", "esa_search", "serve", "--index", small_index, "--port", "0", "--json"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            answer = httpx.get(f"{url}api/concepts?text=purrs", trust_env=False).json()
            server.send_signal(signal.SIGINT)
            output, notices = server.communicate(timeout=30)
        finally:
            server.kill()
    assert url.startswith("http://127.0.0.1:")
    assert answer["concepts"][0]["title"] == "Cat"
    assert server.returncode == 130
    assert "purrs" not in output + notices
    assert "Traceback" not in notices


@pytest.mark.skipif(sys.platform == "win32", reason="limits open files")
def test_more_stalled_clients_than_open_files_lock_no_one_out(small_index):
    program = """
import resource
from esa_search.cli import main
from esa_search.web import limits
resource.setrlimit(resource.RLIMIT_NOFILE, (64, 200))
limits.STALL_SECONDS = 3600
main()
"""
    command = [sys.executable, "-c", program, "serve", "--index", small_index, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server, ExitStack() as cleanup:
        cleanup.callback(server.kill)
        url = httpx.URL(json.loads(server.stdout.readline())["url"])
        for _ in range(220):
            cleanup.enter_context(socket.create_connection((url.host, url.port), 30)).sendall(b"GET / HTTP/1.1\r\n")
        with httpx.Client(base_url=url, trust_env=False, timeout=30) as client:
            assert client.get("/api/concepts?text=purrs").json()["concepts"][0]["title"] == "Cat"
            assert client.get("/static/main.js").status_code == 200
        assert psutil.Process(server.pid).num_fds() > 64


def test_a_taken_port_is_named(small_index):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(main, ["serve", "--index", str(small_index), "--port", port])
    assert result.exit_code == 1
    assert f"Port {port} is taken" in result.stderr


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert ".[serve]" in CliRunner().invoke(main, ["serve"]).stderr
