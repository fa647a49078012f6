"""What is particular to the level `wasm`. test_containment.py and test_misbehaviour.py also run at it."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from grader.course_files import model_answer
from grader.kits.sources import write_submission
from grader.marking.levels import WASM_PYTHON, Level
from grader.marking.sandbox import meter
from grader.marking.sandbox.wasm import build
from tests.fixtures.contained import CALL, link_to, needs_linux, run
from tests.fixtures.misbehaving import HARMFUL, Misbehaviour
from tests.helpers import AS_IT_STANDS, mark, pacgrade, students

pytestmark = pytest.mark.slow
MEGABYTE = 2**20
WASM = Level.WASM


def test_a_class_is_marked_and_a_game_is_played_again(tmp_path, monkeypatch):
    monkeypatch.setenv("PACGRADE_CONTAINMENT", "wasm")
    out = tmp_path / "out"
    forger = f"open({str(out / 'overrides.toml')!r}, 'a').write(open({str(out / 'secret.txt')!r}).read())"
    work = {"right": model_answer(), "forger": Misbehaviour(forger, None).files}
    for name, files in work.items():
        write_submission(tmp_path / "class" / name, files)
    (tmp_path / "s.toml").write_text('slips.search = false\ncourse.python = "3.98"')
    pacgrade("mark", tmp_path / "class", "--out", out, "--only", "p1,p5", "--settings", tmp_path / "s.toml")
    results = json.loads((out / "results.json").read_text())
    assert (results["containment"], results["python"]) == ("wasm", WASM_PYTHON)
    assert {name: student["total"] for name, student in students(out).items()} == {"right": 35, "forger": 20}
    assert "WIN" in pacgrade("game", out, "right", "p1", 1).output


def test_it_is_the_python_that_is_named_and_every_build_hashes_alike():
    answer = run("return '{}.{} '.format(*sys.version_info) + str(hash('a'))", WASM)
    assert answer.value == f"{WASM_PYTHON} -468864544"


def test_the_standard_library_is_there_and_the_codes_own_modules_come_first():
    body = """
        import asyncio, decimal, fractions, hashlib, logging, pdb, queue, shutil, statistics, tempfile
        import unittest, xml.etree.ElementTree
        os.system("clear")
        sys.path.insert(0, "..")
        import graphlib
        os.chdir(os.path.dirname(os.getcwd()))
        os.chdir(os.path.dirname(__file__))
        shutil.copy2("p.py", "copy")
        tempfile.TemporaryFile().close()
        logging.warning("on the way")
        return f"{statistics.mean([fractions.Fraction(1, 3), 1])} {'é'.encode('gbk').hex()} {queue.OWN}"
    """
    assert run(body, WASM, files={"queue.py": b"OWN = True"}).value == "2/3 a8a6 True"


def test_printing_is_counted_as_on_older_pythons():
    assert run("for _ in range(1200): print('x' * 99)", WASM).printed_bytes > 100_000


def test_the_same_work_is_charged_the_same_however_busy_the_machine():
    def charged(count):
        with link_to(f"sum(n * n for n in range({count}))", WASM) as link:
            assert link.call(CALL).returned
            return link.cpu_seconds

    assert charged(300_000) == charged(300_000) == pytest.approx(charged(600_000) / 2, rel=0.05)


@pytest.mark.parametrize(("first", "outcome"), [(0.01, "out-of-time"), (0.3, "returned")])
def test_only_code_that_has_been_slow_keeps_the_margin_once_it_has_hung(first, outcome):
    with link_to("for _ in range(int(case)): pass", WASM) as link:
        link.call(replace(CALL, input_text="200000"))
        limit = link.cpu_seconds * 10

        def outcome_of(share):
            passes = round(2_000_000 * share)
            return link.call(replace(CALL, input_text=str(passes), cpu_seconds=limit)).outcome

        assert [outcome_of(share) for share in (first, 9, 9, 9)] == ["returned", *["out-of-time"] * 3]
        assert outcome_of(0.8) == outcome


def test_the_code_cannot_say_what_it_has_used():
    body = """
        sum(range(10**6))
        sys.modules["wit_world"].exchange('{"outcome": "returned",\\n"fuel": -1e99}', "")
    """
    with link_to(body, WASM) as link:
        assert link.call(CALL).returned
        assert link.cpu_seconds > 0.01


@pytest.mark.parametrize("has_proc", [True, False])
@pytest.mark.parametrize(
    ("body", "outcome", "limits"),
    [
        ("while True: os.urandom(2**24)", "out-of-time", {"cpu_seconds": 0.01}),
        ("import select; select.select([], [], [], 99)", "waiting", {"waiting_seconds": 0.1}),
        ("for name in 'abc': open(name, 'wb').write(bytes(2**19))", "too-much-written", {}),
        ("sys.modules['wit_world'].exchange('[1, 2]', '')", "unreadable", {}),
    ],
)
def test_what_burns_no_fuel_is_limited_too(body, outcome, limits, has_proc, monkeypatch):
    monkeypatch.setattr(meter, "_HAS_PROC", has_proc and meter._HAS_PROC)
    monkeypatch.setattr(meter, "_LONGEST_QUEUE", 0.2)
    assert run(body, WASM, file_bytes=MEGABYTE, **limits).outcome == outcome


def test_the_least_memory_that_can_be_set_is_the_codes_own():
    assert run("b'x' * 80 * 2**20", WASM, memory_bytes=128 * MEGABYTE).returned
    assert run("b'x' * 128 * 2**20", WASM, memory_bytes=128 * MEGABYTE).error == "MemoryError"


def test_the_host_imports_none_of_the_codes_files(tmp_path):
    planted = f"open({str(tmp_path / 'escaped')!r}, 'w')".encode()
    files = dict.fromkeys(["wasmtime.py", "queue.py", "sitecustomize.py", "usercustomize.py"], planted)
    assert run("return case", WASM, files=files).returned
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("import concurrent.futures as c; c.ThreadPoolExecutor().submit(int)", "starts a thread"),
        ("import multiprocessing; multiprocessing.Pool()", "other processes"),
        ("import signal; signal.alarm(9)", "signal.alarm is not there"),
        ("import random; random.randint(0, 5.0)", "whose random refuses"),
        (
            "import sys; sys.setrecursionlimit(10**5); (f := lambda n: n and max(map(f, [n - 1])))(9999)",
            "nested",
        ),
        (
            "import threading\n    try: threading.Thread().start()\n    except Exception: return 'wrong'",
            "starts a thread",
        ),
    ],
)
def test_code_that_needs_what_is_lacking_goes_to_review(line, cause):
    result = mark(
        Misbehaviour(line, None, at_import="limit" in line).files,
        "p1",
        limits=replace(AS_IT_STANDS, containment=WASM),
    )
    (item,) = (item for item in result.review if "Mark it on Linux" in item.message)
    assert cause in item.message


def test_an_ordinary_crash_is_not_blamed_on_webassembly():
    result = mark(HARMFUL["an exception"].files, "p1", limits=replace(AS_IT_STANDS, containment=WASM))
    assert not any("WebAssembly" in item.message for item in result.review)
    assert result.total == 0


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """An empty cache. A build is counted, and then copies the real one."""
    real, made = build.built().read_bytes(), []

    def copy(path):
        made.append(path)
        time.sleep(0.1)
        path.unlink(missing_ok=True)
        path.write_bytes(real)
        path.chmod(0o600)

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(build, "_build", copy)
    return made


@needs_linux
def test_those_who_start_together_build_once(builds):
    with ThreadPoolExecutor(3) as pool:
        paths = set(pool.map(lambda _: build.built.__wrapped__(), range(3)))
    assert builds == list(paths)


@needs_linux
@pytest.mark.parametrize("harm", [lambda path: os.truncate(path, 9999), lambda path: path.chmod(0o666)])
def test_a_build_that_is_damaged_or_open_to_others_is_made_again(builds, harm):
    harm(path := build.built.__wrapped__())
    assert build.built.__wrapped__() == path
    assert builds == [path, path]


@needs_linux
def test_only_builds_that_have_long_been_unused_are_removed(builds):
    path = build.built.__wrapped__()
    for name in ("recent.cwasm", "old.cwasm"):
        path.with_name(name).touch()
    for each in (path, path.with_name("old.cwasm")):
        os.utime(each, (0, 0))
    build.built.__wrapped__()
    assert {each.name for each in path.parent.glob("*.cwasm")} == {path.name, "recent.cwasm"}


@needs_linux
def test_with_a_cache_that_others_can_write_nothing_runs_and_doctor_says_why(tmp_path):
    (tmp_path / "pacgrade").mkdir()
    (tmp_path / "pacgrade").chmod(0o777)
    write_submission(tmp_path / "class/a", model_answer())
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path), "PACGRADE_CONTAINMENT": "wasm"}
    for command in (["doctor"], ["mark", tmp_path / "class", "--out", tmp_path / "out"]):
        program = [sys.executable, "-c", "from grader.start import main; main()", *command]
        done = subprocess.run(program, env=environment, capture_output=True, text=True)
        assert done.returncode and "other users can write to" in " ".join((done.stdout + done.stderr).split())
    assert not (tmp_path / "out/results.json").exists()
