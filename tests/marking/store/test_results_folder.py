"""Resuming, re-marking, overrides and appeals."""

import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys

import pytest

from grader.course_files import TEST_CASES, model_answer
from grader.kits.sources import write_submission
from grader.marking.judging import jobs
from grader.marking.store.database import Store
from grader.marking.store.locks import locked
from grader.pacman import assignment
from tests.helpers import ROOT, model_with, pacgrade, students

SLIP = model_with("parse.py", "PACMAN_WIN_SCORE = 500", "PACMAN_WIN_SCORE = 499")
STUB = model_with("p2.py", "    return parse.play(", "    return '', 'Pacman'\n    return parse.play(")


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A marked class of two. `run()` gives the command again, and returns how many jobs that took."""
    monkeypatch.chdir(tmp_path)
    write_submission(tmp_path / "class/a", model_answer())
    write_submission(tmp_path / "class/b", SLIP)
    ran = []
    mark_problem = jobs.mark_problem
    monkeypatch.setattr(jobs, "mark_problem", lambda *job: ran.append(job) or mark_problem(*job))

    def run(*options, settings="", only="p1"):
        ran.clear()
        if settings is not None:
            (tmp_path / "settings.toml").write_text(f"slips.search = false\n{settings}")
            options += ("--settings", "settings.toml")
        outcome = pacgrade("mark", "class", "--out", "out", "--only", only, "--secret", "test", *options)
        assert outcome.exit_code == 0, outcome.stderr
        return len(ran)

    assert run() == 2
    return run


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_nothing_is_prepared_when_every_verdict_is_stored(course, monkeypatch):
    monkeypatch.setattr(assignment, "_prepare", lambda *_: pytest.fail("prepared again"))
    assert course() == 0


def test_only_what_changed_is_run_again(course, tmp_path, out, monkeypatch):
    before = (out / "results.json").read_bytes()
    assert course() == 0
    assert (out / "results.json").read_bytes() == before
    assert course(settings="weights.p1 = 30") == 0
    assert students(out)["a"]["total"] == 30
    write_submission(tmp_path / "class/b", {"p1.py": SLIP["p1.py"] + "\n"})
    assert course() == 1
    assert course(settings="limits.cpu_factor = 2") == 2
    shutil.copytree(TEST_CASES, tmp_path / "cases", ignore=shutil.ignore_patterns("3.*"))
    assert course("--cases", "cases") == 2
    monkeypatch.setattr(assignment, "pacman_fingerprint", lambda: "another version")
    assert course() == 2


@pytest.mark.slow
def test_an_override_survives_remarking_and_scales_with_the_weight(course, out):
    reason = 'Seen in the lab: "ok" \\ 好'
    pacgrade("override", out, "b", "--problem", "P1", "--points", 12, "--reason", reason)
    course(settings="weights.p1 = 30")
    problem = students(out)["b"]["problems"]["p1"]
    assert problem["points"] == 24
    assert sum(finding["points_lost"] for finding in problem["findings"]) == pytest.approx(6)
    assert reason in (out / "feedback/b.txt").read_text(encoding="utf-8")


@pytest.mark.slow
def test_keeping_a_mark_closes_its_review_until_the_files_change(course, tmp_path, out):
    write_submission(tmp_path / "class/b", STUB)
    course(only="p2")
    assert "p2, 0 of 15: could-not-verify" in pacgrade("review", out).stdout
    pacgrade("override", out, "b", "--keep", "--reason", "This is not about any one problem.")
    assert students(out)["b"]["review"]
    pacgrade("override", out, "b", "--problem", "p2", "--keep", "--reason", "No moves.")
    assert (students(out)["b"]["total"], pacgrade("review", out).stdout) == (0, "Nothing to review.\n")
    write_submission(tmp_path / "class/b", {"extra.py": ""})
    course(only="p2")
    assert {item["code"] for item in students(out)["b"]["review"]} == {
        "could-not-verify",
        "override-is-older",
    }


def test_keeping_a_mark_keeps_an_earlier_override(course, out):
    pacgrade("override", out, "b", "--problem", "p1", "--points", 2, "--reason", "First.")
    pacgrade("override", out, "b", "--problem", "p1", "--keep", "--reason", "It stands. \udcff")
    assert students(out)["b"]["total"] == 2


@pytest.mark.slow
def test_a_lost_secret_file_changes_nothing(course, out):
    (out / "secret.txt").unlink()
    pacgrade("remark", out, "b")
    assert (course(), (out / "secret.txt").read_text()) == (0, "test\n")


def test_an_earlier_results_folder_is_not_a_student(course, tmp_path, out):
    shutil.copytree(out, tmp_path / "class/old results")
    course()
    assert list(students(out)) == ["a", "b"]


def test_overrides_typed_by_hand(course, out):
    text = '[[override]] \r\n\r\nstudent = "b"\r\nproblem = "p1"\r\npoints = 3.5\r\nreason = "Typed."\r\n'
    (out / "overrides.toml").write_bytes((text + text.replace('"b"', "404")).encode("utf-16"))
    assert "the entry for 404 (p1) matches nothing" in pacgrade("review", out).stdout
    assert students(out)["b"]["total"] == 3.5


def test_overrides_in_a_code_page_are_pointed_out_until_they_are_saved_as_unicode(course, out):
    text = '[[override]]\nstudent = "b"\nproblem = "p1"\npoints = 3\nreason = "Geprüft."\n'
    (out / "overrides.toml").write_bytes(text.encode("cp1252"))
    assert 'read as cp1252. Line 5 then has: reason = "Geprüft."' in pacgrade("review", out).stdout
    (out / "overrides.toml").write_bytes(text.encode())
    assert "not Unicode" not in pacgrade("review", out).stdout


def test_overrides_in_an_asian_code_page_reach_the_student_and_are_not_rewritten(course, out):
    reasons = {"gbk": "已复核，同意加分。", "big5": "已複核，同意這次加分。", "shift_jis": "再確認しました。"}  # noqa: RUF001
    for encoding, reason in reasons.items():
        typed = f'[[override]]\nstudent = "b"\nproblem = "p1"\npoints = 3\nreason = "{reason}"\n'.encode(
            encoding
        )
        (out / "overrides.toml").write_bytes(typed)
        assert "overrides.toml is not Unicode" in pacgrade("review", out, "--accept-edits").stdout
        said = pacgrade("override", out, "a", "--problem", "p1", "--keep", "--reason", "好").stderr
        assert "Save it as UTF-8" in said
        assert reason in (out / "feedback/b.txt").read_text(encoding="utf-8")
        assert (out / "overrides.toml").read_bytes() == typed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["z", "--keep"], "no student 'z'"),
        (["b"], "either --points or --keep"),
        (["b", "--problem", "p1", "--points", 16], "between 0 and 15"),
        (["b", "--problem", "p2", "--points", 1], "No problem 'p2' was marked"),
        (["b", "--points", 1], "no total to set"),
    ],
)
def test_a_wrong_override_is_refused(course, out, arguments, message):
    assert message in pacgrade("override", out, *arguments, "--reason", "x").stderr
    assert not (out / "overrides.toml").exists()


def test_a_resubmission_stands_until_the_download_changes(course, tmp_path, out):
    write_submission(tmp_path / "again", {"parse.py": model_answer()["parse.py"]})
    pacgrade("remark", out, "b", "--files", "again")
    assert students(out)["b"]["total"] == 15
    assert (course(), students(out)["b"]["total"]) == (0, 15)
    write_submission(tmp_path / "class/b", {"extra.py": ""})
    assert (course(), students(out)["b"]["total"] < 15) == (1, True)


@pytest.mark.slow
def test_any_game_can_be_played_again_without_the_download(course, tmp_path, out):
    course(only="p2")
    shutil.rmtree(tmp_path / "class")
    assert "seed: -1/%%%%%/% . %" in pacgrade("game", out, "a", "p2").stdout
    games = [pacgrade("game", out, "a", "p2", number) for number in (2, 6)]
    assert games[0].stdout != games[1].stdout
    for game in games:
        assert game.stdout.startswith("seed: -1\n0\n%%%%%\n% . %")
        assert game.stderr.startswith("This is the same as the result on record")


def test_a_second_run_at_the_same_time_is_refused(course, out):
    with locked(out, "marking"):
        assert "is busy with marking" in pacgrade("mark", "class", "--out", out).stderr


def test_a_newer_format_is_refused(course, out):
    database = sqlite3.connect(out / "store.sqlite")
    database.execute("PRAGMA user_version = 99")
    database.close()
    assert "newer pacgrade" in pacgrade("review", out).stderr


@pytest.mark.slow
def test_a_full_disk_loses_nothing(course, tmp_path, out, monkeypatch):
    before = (out / "results.json").read_bytes()
    write_submission(
        tmp_path / "class/c", model_answer() | {"big.py": f"# {random.Random(0).randbytes(50_000).hex()}"}
    )
    with monkeypatch.context() as patch:
        enter = Store.__enter__
        patch.setattr(
            Store, "__enter__", lambda store: enter(store)._execute("PRAGMA max_page_count = 1") and store
        )
        assert "disk is full" in pacgrade("mark", "class", "--out", out, "--only", "p1").stderr
    assert (out / "results.json").read_bytes() == before
    assert course() == 1


def without_timings(folder):
    results = json.loads((folder / "results.json").read_text(encoding="utf-8"))
    for student in results["students"]:
        for problem in student["problems"].values():
            del problem["cpu_seconds"]
    return results


# pacgrade, which sends itself a signal just before the nth call of a function whose arguments hold a text.
STOPPING = """
import itertools, os, pkgutil, sys
from grader.cli import app

how, function, nth, text, *command = sys.argv[1:]
path, _, name = function.rpartition(".")
owner, calls = pkgutil.resolve_name(path), itertools.count(1)
original = getattr(owner, name)

def stopping(*arguments):
    if text in str(arguments) and next(calls) == int(nth):
        os.kill(os.getpid(), int(how))
    return original(*arguments)

setattr(owner, name, stopping)
app(command)
"""


@pytest.mark.slow
def test_a_run_stopped_at_each_stage_ends_like_an_unbroken_one(tmp_path):
    for number in range(6):
        write_submission(
            tmp_path / f"class/{number}", (SLIP if number % 2 else model_answer()) | {"id.py": f"#{number}"}
        )
    (tmp_path / "settings.toml").write_text("slips.search = false")
    command = ["mark", tmp_path / "class", "--only", "p1", "--secret", "test", "--jobs", 1]
    command += ["--settings", tmp_path / "settings.toml", "--out"]
    broken, unbroken = tmp_path / "broken", tmp_path / "unbroken"

    def stop(how, function, nth=1, text=""):
        arguments = map(str, [int(how), function, nth, text, *command, broken])
        environment = os.environ | {"TMPDIR": str(tmp_path)}  # a killed run leaves its scratch folders
        run = subprocess.run([sys.executable, "-c", STOPPING, *arguments], cwd=ROOT, env=environment)
        assert run.returncode == (130 if how == signal.SIGINT else -how)
        assert not (broken / "results.json").exists()

    stop(signal.SIGKILL, "grader.marking.store.database.Store.put", text="'verdict'")  # half a job is stored
    stop(signal.SIGKILL, "grader.marking.judging.jobs.mark_problem", nth=3)
    stop(signal.SIGINT, "grader.marking.judging.jobs.mark_problem", nth=2)
    stop(signal.SIGKILL, "os.replace", text="results.json")  # it is written, but not yet in place
    assert pacgrade(*command, broken).exit_code == pacgrade(*command, unbroken).exit_code == 0
    assert without_timings(broken) == without_timings(unbroken)
    assert set(os.listdir(broken)) == set(os.listdir(unbroken))
