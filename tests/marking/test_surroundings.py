"""What works under `check` either works at marking, or goes to review with the true cause."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import replace

import pytest

from grader.course_files import model_answer
from grader.kits.sources import write_submission
from grader.marking.kit_record import ask_if_passed_at_home
from grader.marking.levels import Level
from grader.marking.sandbox import meter, scratch
from grader.marking.sandbox.pythons import installed
from grader.marking.submission import Submission
from grader.marking.verdict import Verdict
from grader.student.core.finding import Change, Finding
from tests.fixtures.contained import CALL, link_to, needs_linux, require, run
from tests.helpers import AS_IT_STANDS, ROOT, mark, pacgrade, run_python, students
from tests.marking.test_pythons import p1_with

pytestmark = needs_linux
POOLS = """
    import multiprocessing as mp
    from concurrent.futures import ProcessPoolExecutor
    mp.set_start_method("spawn")
    cores = getattr(os, "process_cpu_count", os.cpu_count)(), len(os.sched_getaffinity(0))
    count, cells = mp.Value("i", 0), mp.Array("d", 3)
    worker = mp.Process(target=lambda: setattr(count, "value", 7))
    worker.start()
    worker.join()
    with mp.Pool() as one, mp.get_context("forkserver").Pool(2) as two, ProcessPoolExecutor() as three:
        return repr([cores, count.value, *(list(pool.map(abs, [-1])) for pool in (one, two, three))])
"""


def test_pools_and_shared_values_work_on_the_oldest_and_newest_python():
    newest, *_, oldest = [*installed()] * 2
    for python in {newest, oldest}:
        with link_to(POOLS, require(Level.BUBBLEWRAP), python=python) as link:
            assert [link.call(CALL).value for _ in range(2)] == ["[(2, 2), 7, [1], [1], [1]]"] * 2


def test_another_python_is_contained_alike():
    answer = run(f"open({__file__!r})", require(Level.BUBBLEWRAP), python=next(iter(installed())))
    assert answer.error in ("PermissionError", "FileNotFoundError")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("import multiprocessing; multiprocessing.Manager()", "no other file, screen, network"),
        ("from multiprocessing import shared_memory as m; m.SharedMemory(None, 1, 9)", "no other file"),
        (f"open({__file__!r})", "no other file"),
        ("import os; os.environ['USERNAME']", "environment variable"),
        ("import sqlite3; sqlite3.connect('/home/student/memo.db')", "no other file"),
        ("import concurrent.futures as f; f.ProcessPoolExecutor(max_tasks_per_child=5)", "started by fork"),
        ("import msvcrt", "msvcrt is not there on the machine"),
        ("import os; os.startfile", "os.startfile is not there on the machine"),
    ],
)
def test_what_the_markers_machine_lacks_goes_to_review_with_that_cause(line, cause):
    limits = replace(AS_IT_STANDS, containment=require(Level.BUBBLEWRAP))
    result = mark(p1_with(line), "p1", limits=replace(limits, other_pythons=()))
    (item,) = result.review
    assert cause in item.message
    told = "".join(finding.message for finding in result.problems["p1"].findings)
    assert cause in told and "input()" not in told and "Import only the standard library" not in told


def test_check_warns_of_a_manager_and_not_of_a_shared_value(tmp_path):
    write_submission(tmp_path, p1_with("import multiprocessing as mp; mp.Value('i'); False and mp.Manager()"))
    said = run_python(ROOT / "grader", "check", "p1", cwd=tmp_path).stdout
    assert said.count("warning") == 1 and "Manager of multiprocessing fails at marking" in said


@pytest.mark.slow
def test_a_problem_that_passed_in_pack_and_fails_at_marking_goes_to_review(tmp_path, monkeypatch):
    """The code hides its error, so the marker sees only a wrong answer."""
    kit = {
        **model_answer(),
        **p1_with("import os; transcript = transcript.replace('1', os.getenv('ONE', ''))"),
    }
    write_submission(tmp_path, {name: kit[name] if name in ("parse.py", "p1.py") else "" for name in kit})
    monkeypatch.setenv("ONE", "1")
    run_python(ROOT / "grader", "pack", cwd=tmp_path)
    (tmp_path / "settings.toml").write_text("slips.search = false")
    options = "--out", tmp_path / "out", "--only", "p1", "--settings", tmp_path / "settings.toml"

    def review():
        pacgrade("mark", tmp_path / "submission.zip", *options)
        (student,) = students(tmp_path / "out").values()
        assert student["total"] == 0
        return " ".join(item["message"] for item in student["review"])

    assert "this problem passed `pack`, on Python 3." in review()
    with zipfile.ZipFile(tmp_path / "submission.zip", "a") as archive:
        archive.comment = b"pacgrade kit " + json.dumps({"trial": "<b> linux p1"}).encode()
    assert "passed `pack`" not in review()


@pytest.mark.parametrize(
    "fault",
    [
        Finding("crashed", "", 1, question="Is the rest worth some?"),
        Finding("slip", "", 1, edits=(Change("p1.py", 1, "a", "b"),)),
    ],
)
def test_a_pass_at_home_is_told_beside_another_question_or_a_slip(fault):
    packed = Submission("a", "A", {}, zip_comment="3.13 win32 p1")
    (asked,) = ask_if_passed_at_home(Verdict([fault]), "p1", packed).findings
    assert "on Python 3.13 (win32)" in asked.question and asked.question.endswith(fault.question or "?")
    assert ask_if_passed_at_home(Verdict([fault]), "p2", packed).findings == [fault]


@pytest.mark.parametrize("seconds_between_turns", [0.5, 1.4])
def test_off_linux_code_that_queues_for_a_core_is_not_asleep(monkeypatch, seconds_between_turns):
    """Seen from outside, without /proc, this is a loop that gets 30 ms of a core at a time."""
    monkeypatch.setattr(meter, "_HAS_PROC", False)
    body = f"""
        while True:
            turn_ends = time.process_time() + 0.03
            while time.process_time() < turn_ends: pass
            time.sleep({seconds_between_turns})
    """
    assert (
        run(body, require(Level.BUBBLEWRAP), cpu_seconds=0.07, waiting_seconds=0.4).outcome == "out-of-time"
    )


def test_the_next_run_sweeps_a_killed_markers_folders_and_no_others(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    make = """from grader.marking.sandbox.scratch import Scratch
input(f"{Scratch({'a/b': b''}, 1).path}{chr(10)}")"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    killed, living = (subprocess.Popen([sys.executable, "-c", make], cwd=ROOT, **pipes) for _ in range(2))
    folders = [process.stdout.readline().strip() for process in (killed, living)]
    killed.kill()
    killed.communicate()
    (tmp_path / f"pacgrade-00000000-{killed.pid}-of-another-machine").mkdir()
    scratch.Scratch({}, 1).remove()
    living.communicate("\n")
    assert list(map(os.path.exists, folders)) == [False, True] and len(os.listdir(tmp_path)) == 2


@pytest.mark.slow
@pytest.mark.parametrize("module", ["typer", "pydantic", "grader.workflow"])
def test_ctrl_c_during_start_up_is_quiet(module):
    start = f"""if True:
        import os, sys
        def interrupt(event, what):
            if event == "import" and what[0] == {module!r}:
                os.kill(os.getpid(), {signal.SIGINT:d})
        sys.addaudithook(interrupt)
        from grader.start import main
        main()"""
    command = [sys.executable, "-c", start, "mark", "--help"]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert ended.returncode == 130
    assert ended.stderr in ("", "Stopped. Any finished marking is kept, and the same command resumes.\n")
