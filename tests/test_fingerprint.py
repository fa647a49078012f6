"""The marker's fingerprint follows what decides a verdict, and nothing else."""

import shutil

import pytest

from tests.helpers import ROOT, run_python


@pytest.fixture
def changes_it(tmp_path):
    for name in ("grader", "test_cases"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))

    def fingerprint():
        run = run_python("-c", "from grader.course_files import *; print(marker_fingerprint())", cwd=tmp_path)
        assert run.returncode == 0, run.stderr
        return run.stdout

    def changes_it(pattern):
        before, paths = fingerprint(), list(tmp_path.glob(pattern))
        assert paths, pattern
        for path in paths:
            path.write_bytes(path.read_bytes() + b"\n")
        return fingerprint() != before

    return changes_it


def test_what_is_only_shown_or_handed_out_does_not_count(changes_it):
    shown = ["**/*.css", "**/*.js", "**/*.html", "**/*.md", "student/watch/*.py", "student/chart*.py"]
    assert [each for each in (*shown, "pacman/course/*.py") if changes_it(f"grader/{each}")] == []


def test_rules_checks_and_their_data_count(changes_it):
    code = ["pacman/rules.py", "marking/jobs.py", "lab/judge.py", "student/runner/main.py"]
    data = ["grader/pacman/probes/bank.txt", "grader/pacman/stored_lines.json", "test_cases/p1/1.prob"]
    assert [each for each in (*(f"grader/{name}" for name in code), *data) if not changes_it(each)] == []


def test_nothing_that_counts_depends_on_pac_mans_course_files():
    paths = (path for path in (ROOT / "grader/pacman").rglob("*.py") if path.parent.name != "course")
    assert [path for path in paths if b"from grader.pacman.course" in path.read_bytes()] == []
