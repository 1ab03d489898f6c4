"""The build as a process of its own, with workers, signals and a real cluster."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from esa_indexer.base.errors import BuildError
from esa_indexer.building import counting, executors
from esa_search import ESA, build
from support.wikis import contents

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses process groups")

# A user's script with no __main__ guard. It stops at `step` of the build until its standard input closes.
SCRIPT = """
import sys
from esa_indexer.building import counting
from esa_indexer.sources.wiki import mediawiki, mediawiki_chunks
from esa_indexer.index.whoosh_format import toc
from esa_search.cli import main
import loky

mediawiki.XML_BYTES, mediawiki_chunks._READ_BYTES, counting._WORTH_PROCESSES = 1000, 500, 1
owner, name, turn = {
    "start": (loky.ProcessPoolExecutor, "submit", 2),
    "counting": (counting, "write_arrays", 3),
    "commit": (toc, "_flush", 1),
}[sys.argv.pop(1)]
real, calls = getattr(owner, name), []

def pausing(*arguments):
    calls.append(real(*arguments))
    if len(calls) == turn:
        print("paused", flush=True)
        sys.stdin.read()
    return calls[-1]

setattr(owner, name, pausing)
main()
"""


@pytest.fixture
def paused(tmp_path, dump, index):
    """Starts a build over an earlier index. Gives its process and that one's children, once it has paused."""
    started = []

    def start(step, jobs=2):
        build([("Old", "earlier words")], index)
        (script := tmp_path / "script.py").write_text(SCRIPT)
        options = ["--index", index, "--select", "all", "--overwrite", "--jobs", str(jobs)]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, script, step, "build", dump, *options]
        process = psutil.Popen(command, text=True, start_new_session=True, **pipes)
        started.append(process)
        assert process.stdout.readline() == "paused\n"
        return process, process.children(recursive=True)

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def finish(process, children):
    """Its standard error, which closes only when no child is left."""
    errors = process.communicate(timeout=60)[1]
    for child in children:
        with suppress(psutil.NoSuchProcess):
            assert not child.open_files()
    assert "Traceback" not in errors
    return errors


def test_an_unguarded_script_builds_the_same_index_on_processes(paused, index, whole):
    process, children = paused("counting")
    assert len(children) >= 2
    assert finish(process, children) == ""
    assert process.returncode == 0
    assert contents(index) == whole


@pytest.mark.parametrize("step", ["start", "counting"])
def test_ctrl_c(paused, step, index):
    process, children = paused(step)
    if step == "start":
        # Until Python has set up its handler, a signal ends a worker quietly.
        workers = [child for child in children if "popen_loky" in " ".join(child.cmdline())]
        for _ in range(300):
            if all(worker.cpu_times().user > 0.02 for worker in workers):
                break
            time.sleep(0.01)
    os.killpg(process.pid, signal.SIGINT)
    assert finish(process, children).strip() == "Interrupted."
    assert process.returncode == 130
    assert list(ESA(index).titles) == ["Old"]


@pytest.mark.parametrize(("step", "jobs"), [("counting", 2), ("commit", 1)])
def test_a_killed_build_leaves_no_worker_and_resumes(paused, step, jobs, dump, index, whole, small_batches):
    process, children = paused(step, jobs)
    with pytest.raises(BuildError, match="Another build"):
        build(dump, index, overwrite=True)
    process.kill()
    finish(process, children)
    assert list(ESA(index).titles) == ["Old"]
    assert build(dump, index, select="all", overwrite=True).resumed_shards >= 3
    assert contents(index) == whole


def test_a_dead_worker_is_reported(paused, index):
    process, children = paused("counting")
    worker = next(child for child in children if "popen_loky" in " ".join(child.cmdline()))
    worker.kill()
    worker.wait(30)
    assert "A worker died" in finish(process, children)
    assert process.returncode == 1
    assert list(ESA(index).titles) == ["Old"]


def local_cluster(**options):
    distributed = pytest.importorskip("distributed")
    return distributed.LocalCluster(
        host="127.0.0.1", dashboard_address="127.0.0.1:0", threads_per_worker=1, silence_logs=50, **options
    )


def after_third_shard(monkeypatch, action):
    write = counting.write_arrays

    def write_and_act(path, arrays):
        write(path, arrays)
        if path.name == "2":
            action()

    monkeypatch.setattr(counting, "write_arrays", write_and_act)


def test_a_cluster_that_loses_a_worker_builds_the_same_index(dump, whole, index, small_batches, monkeypatch, esa_build):
    with local_cluster(n_workers=2) as cluster:
        victim = psutil.Process(cluster.workers[0].pid)
        after_third_shard(monkeypatch, victim.kill)
        esa_build(dump, "--index", index, "--select", "all", "--scheduler", cluster.scheduler_address)
        assert not victim.is_running() or victim.status() == psutil.STATUS_ZOMBIE
    assert contents(index) == whole


def test_a_lost_scheduler_is_reported_and_the_build_resumes(dump, whole, index, small_batches, monkeypatch):
    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 1)
    with local_cluster(n_workers=1, processes=False, protocol="tcp") as cluster, monkeypatch.context() as patch:
        after_third_shard(patch, cluster.close)
        with pytest.raises(BuildError, match="has gone"):
            build(dump, index, select="all", scheduler=cluster.scheduler_address)
    assert build(dump, index, select="all").resumed_shards >= 3
    assert contents(index) == whole


def test_an_absent_scheduler_is_reported(dump, index, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as unused, pytest.raises(BuildError, match="`scheduler`"):
        unused.bind(("127.0.0.1", 0))
        build(dump, index, scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
