"""A real scheduler and workers, on loopback. Each worker has a folder for temporary files of its own."""

import json
import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.cluster import worker
from grader.course_files import TEST_CASES, model_answer
from grader.kits.sources import write_submission
from grader.marking.levels import Level
from grader.marking.sandbox.containment import choose_level
from grader.marking.sandbox.pythons import installed
from tests.fixtures.contained import eventually, working_in
from tests.helpers import ROOT, model_with, pacgrade, students

distributed = pytest.importorskip("distributed")
client = pytest.importorskip("grader.cluster.client")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
SLIP = model_with("parse.py", "PACMAN_WIN_SCORE = 500", "PACMAN_WIN_SCORE = 499")
SLOW = model_with(
    "p1.py", "import parse\n", "import parse, time\nopen('begun', 'w').close()\ntime.sleep(0.1)\n"
)


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", folder / "address.json")
        assert eventually(lambda: self._address())
        self.address = self._address()
        self.client = distributed.Client(self.address, set_as_default=False)

    def add_worker(self, name, **environment):
        (self.folder / name).mkdir()
        options = ("--no-nanny", "--nthreads", "1", "--name", name)
        process = self._start("worker", self.address, *options, TMPDIR=str(self.folder / name), **environment)
        assert eventually(lambda: name in self.client.run(lambda dask_worker: dask_worker.name).values())
        return process

    def close(self):
        self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()

    def _address(self):
        text = (self.folder / "address.json").read_text() if (self.folder / "address.json").exists() else ""
        return json.loads(text)["address"] if text.endswith("}") else None

    def _start(self, role, *options, **environment):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *map(str, options)]
        environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment))
        return self.processes[-1]


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path)
    yield cluster
    cluster.close()


def mark(folder, out, *options):
    return pacgrade("mark", folder / "class", "--out", folder / out, "--secret", "test", *options)


def without_times(out):
    marked = students(out)
    for problem in (problem for student in marked.values() for problem in student["problems"].values()):
        del problem["cpu_seconds"]
    return marked


@pytest.mark.slow
def test_marks_equal_the_local_ones_though_a_worker_is_killed_mid_job(cluster, tmp_path):
    write_submission(tmp_path / "class/a", model_answer())
    write_submission(tmp_path / "class/b", SLIP)
    write_submission(tmp_path / "class/c", SLOW)
    shutil.copytree(TEST_CASES, tmp_path / "cases")
    for name in ("6.prob", "6.sol"):
        (tmp_path / "cases/p1" / name).unlink()
    newest = next(iter(installed()))
    (tmp_path / "settings.toml").write_text(f'course.python = "{newest}"\nslips.search = false')
    options = "--only", "p1,p2", "--cases", tmp_path / "cases", "--settings", tmp_path / "settings.toml"
    assert mark(tmp_path, "local", *options).exit_code == 0

    workers = {name: cluster.add_worker(name) for name in ("one", "two")}
    with ThreadPoolExecutor(1) as pool:
        marking = pool.submit(mark, tmp_path, "remote", *options, "--scheduler", cluster.address)
        busy = eventually(lambda: marking.done() or list(tmp_path.glob("*/*/begun")))[0].parents[1]
        workers[busy.name].kill()
        assert marking.result().exit_code == 0, marking.result().stderr
    assert without_times(tmp_path / "remote") == without_times(tmp_path / "local")
    assert students(tmp_path / "remote")["a"]["problems"]["p1"]["python"] == newest
    assert json.loads((tmp_path / "remote/results.json").read_text())["containment"] == choose_level()
    assert eventually(lambda: not working_in(tmp_path / "one") and not working_in(tmp_path / "two"))


@pytest.mark.slow
def test_unfit_workers_and_lost_clusters_are_named(cluster, tmp_path, monkeypatch):
    write_submission(tmp_path / "class/a", SLOW)
    monkeypatch.setattr(client, "SECONDS_TO_CONNECT", 3)

    def complaint():
        outcome = mark(tmp_path, "out", "--only", "p1", "--scheduler", cluster.address)
        assert outcome.exit_code == 2 and not (tmp_path / "out/results.json").exists()
        return outcome.stderr

    assert "has no worker" in complaint()
    cluster.add_worker("weak", PACGRADE_CONTAINMENT="wasm")
    if choose_level() != Level.WASM:
        assert f"its containment is 'wasm', and '{choose_level()}' is required" in complaint()
    with monkeypatch.context() as patch:
        patch.setattr(worker, "pacman_fingerprint", lambda: "newer")
        assert "another version of pacgrade" in complaint()

    monkeypatch.setenv("PACGRADE_CONTAINMENT", "wasm")
    with ThreadPoolExecutor(1) as pool:
        interrupted = pool.submit(complaint)
        assert eventually(lambda: list(tmp_path.glob("weak/*/begun")))
        cluster.scheduler.kill()
        assert "has gone. Finished work is kept" in interrupted.result()
    assert eventually(lambda: not working_in(tmp_path / "weak"))
    assert "No Dask scheduler answers" in complaint()


@pytest.mark.slow
def test_if_one_worker_has_only_webassembly_all_use_it(cluster, tmp_path, monkeypatch):
    cluster.add_worker("strong")
    cluster.add_worker("weak", PACGRADE_CONTAINMENT="wasm")
    monkeypatch.setenv("PACGRADE_CONTAINMENT", "wasm")
    for name in "abcd":
        checking = f"import parse, sys\nassert sys.platform == 'wasi', '{name}'\n"
        write_submission(tmp_path / "class" / name, model_with("p1.py", "import parse\n", checking))
    assert mark(tmp_path, "out", "--only", "p1", "--scheduler", cluster.address).exit_code == 0
    assert [student["total"] for student in students(tmp_path / "out").values()] == [15] * 4
    assert json.loads((tmp_path / "out/results.json").read_text())["containment"] == "wasm"


@pytest.mark.slow
def test_a_port_on_which_another_program_listens_is_given_up(tmp_path, monkeypatch):
    write_submission(tmp_path / "class/a", SLIP)
    monkeypatch.setattr(client, "SECONDS_TO_CONNECT", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        outcome = mark(tmp_path, "out", "--only", "p1", "--scheduler", address)
    assert outcome.exit_code == 2 and f"No Dask scheduler answers at {address}: no reply" in outcome.stderr


def test_another_python_is_refused():
    marker = worker.profile()
    assert worker.objection(marker, marker) is None
    assert "it runs CPython 3.99" in worker.objection(marker | {"python": "CPython 3.99"}, marker)
    assert "it has no Python 3.99" in worker.objection(marker, marker | {"pythons": "3.99"})
    in_wasm = marker | {"containment": "wasm"}
    assert worker.objection(in_wasm, in_wasm | {"pythons": "3.99"}) is None
