"""A stored verdict is reused unless code that could change it has changed."""

import shutil

import pytest

from grader.course_files import LAB_VERDICT, PACMAN_VERDICT, files_matching
from tests.helpers import ROOT, run_python
from tests.test_architecture import SOURCES, is_in, own_imports

# The judges import these, but they decide no verdict. Settings and limits are in a job's key as values, and a
# stored replay has a format of its own.
DECIDE_NOTHING = """
marking.errors marking.levels marking.limits marking.settings marking.verdict marking.results
marking.submission marking.saved_text marking.writing marking.kit_record marking.store course_files
student.watch student.home kits.building lab.derived marking.marks.editions student.lab.__init__
"""


@pytest.mark.parametrize("patterns", [PACMAN_VERDICT, LAB_VERDICT], ids=["pacman", "lab"])
def test_all_that_a_judge_imports_counts(patterns):
    paths = files_matching(patterns)
    counted = {module for module, path in SOURCES.items() if path in paths}
    imported = {name for module in counted for name in own_imports(module)}
    assert "marking.judging.problem" in counted
    assert [name for name in imported - counted if not is_in(name, DECIDE_NOTHING)] == []


def test_a_change_runs_again_only_what_it_could_affect(tmp_path):
    for name in ("grader", "test_cases"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))

    def fingerprints():
        code = "from grader.course_files import *; print(pacman_fingerprint(), lab_fingerprint())"
        return dict(zip(["pacman", "lab"], run_python("-c", code, cwd=tmp_path).stdout.split(), strict=True))

    def affected_by(*patterns):
        before = fingerprints()
        for pattern in patterns:
            paths = list(tmp_path.glob(pattern))
            assert paths, pattern
            for path in paths:
                path.write_bytes(path.read_bytes() + b"\n")
        return [name for name, now in fingerprints().items() if now != before[name]]

    folders = "student/tutor student/home student/watch student/lab/play marking/marks marking/intake"
    assert affected_by(*(f"grader/{folder}/*.py" for folder in folders.split()), "grader/**/*.html") == []
    assert affected_by("grader/student/runner/main.py") == ["pacman", "lab"]
    assert affected_by("grader/lab/judge.py") == ["lab"]
    for pattern in ("grader/pacman/game/rules.py", "grader/pacman/stored_lines.json", "test_cases/p1/1.prob"):
        assert affected_by(pattern) == ["pacman"]
