import re
import zipfile
from dataclasses import replace

import pytest

from grader.course_files import SUBMITTED_FILES, TEST_CASES, model_answer
from grader.kits.sources import edited, write_submission
from grader.pacman.course import example
from grader.pacman.course.files import starters
from grader.student.core.check import check
from grader.student.core.sources import source_warnings
from grader.student.pacman.diagnosis.mistakes import TranscriptMistake
from grader.student.pacman.plan import pacman_kit
from grader.student.text import read_files
from tests.fixtures.mistaken import submission_with
from tests.helpers import ROOT, mark, model_with, run_python


@pytest.fixture
def command(tmp_path):
    """Runs a student's command in a folder of these files, far from the grader."""

    def run_there(files, *words):
        write_submission(tmp_path, files)
        return run_python(ROOT / "grader", *words, cwd=tmp_path)

    return run_there


def estimate(stdout, problem):
    ends = re.search(rf"^{problem} +(?:PASSED|FAILED)? +([\d.]+)(?: to ([\d.]+))? /", stdout, re.M)
    return float(ends[1]), float(ends[2] or ends[1])


def test_a_fresh_clone_checks_its_blank_starters():
    result = run_python("-m", "grader", "check")
    assert result.returncode == 1
    assert estimate(result.stdout, "Total") == (0, 0)
    assert result.stdout.count("is still blank") == 7


@pytest.mark.parametrize(
    ("problem", "files", "says"),
    [
        ("p1", submission_with(TranscriptMistake.FINAL_NEWLINE), "a newline after the WIN line"),
        ("p1", submission_with(TranscriptMistake.DRAW_WHEN_STUCK), "That costs nothing here"),
        ("p1", model_with("p1.py", "return transcript\n", "verbose\n    return transcript\n"), "as a global"),
        ("p3", model_with("p3.py", "return transcript\n", "return xrange(1)\n"), "That is Python 2"),
        ("p4", model_with("p4.py", "pacman=reflex_move", "pacman=parse.random_move"), "marks start above"),
        (
            "p5",
            edited(model_answer(), example.MINIMAX_COUNTS_TURNS),
            "Likely cause: k is counted in single turns",
        ),
        ("p6", edited(model_answer(), example.MISSING_COLON), "SyntaxError"),
    ],
)
def test_the_printed_estimate_holds_the_mark_under_another_secret(command, problem, files, says):
    result, marked = command(files, "check", problem), mark(files, problem).problems[problem]
    least, most = estimate(result.stdout, problem)
    assert least - 0.05 <= marked.points <= most + 0.05
    assert (result.returncode == 0) == (marked.points == marked.out_of)
    assert says in result.stdout
    assert "To decide" not in result.stdout


def test_answers_that_fit_the_public_cases_alone_fail_the_extra_ones(command):
    known = {path.read_text(): path.with_suffix(".sol").read_text() for path in TEST_CASES.glob("p1/*.prob")}
    files = model_with("p1.py", "return transcript\n", f"return {known!r}.get(str(problem), '')\n")
    stdout = command(files, "check", "1").stdout
    assert "6 of 6 public and 0 of 40 extra" in stdout
    assert "It happens on this small case" in stdout


def test_an_endless_loop_is_stopped(tmp_path, capsys):
    write_submission(tmp_path, model_with("p1.py", "return transcript\n", "while True: pass\n"))
    kit = pacman_kit()
    kit = replace(kit, plan=replace(kit.plan, cpu_factor=0.1))
    assert not check(read_files(str(tmp_path), kit.plan.files), kit, str(tmp_path), ["p1"])
    assert re.search("stopped by the limit of .*\n.*while True: pass", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("import numpy as np", "numpy is not in the standard library"),
        ("from shared_code import step", "shared_code is not one of the files that you submit"),
        (
            "from grader.student.pacman.moves import check_moves",
            "grader.student.pacman.moves is part of the kit",
        ),
        ("from grader import student", "grader.student is part of the kit"),
        ("from turtle import pos", "turtle may not be there"),
        ("from . import p3", "a relative import"),
        ("import heapq, math, os.path, p3", None),
    ],
)
def test_imports_that_will_fail_at_marking(tmp_path, line, warning):
    files = model_with("p1.py", "import parse\n", f"import parse\n{line}\n")
    write_submission(tmp_path, files | {"shared_code.py": "step = 1"})
    plan = pacman_kit().plan
    warnings = list(source_warnings(read_files(str(tmp_path), plan.files), plan, str(tmp_path)))
    assert [text.startswith("p1.py, line ") and warning in text for text in warnings] == [True] * bool(
        warning
    )


def test_pack_tests_the_zip_without_the_files_beside_it(command, tmp_path):
    model = model_answer()
    files = starters() | {
        "parse.py": "from mine import *\n",
        "mine.py": model["parse.py"],
        "p1.py": model["p1.py"],
    }
    result = command(files, "pack")
    assert result.returncode == 0
    assert "mine is not one of the files that you submit" in result.stdout
    assert "p2.py is still blank" in result.stdout
    assert estimate(result.stdout, "p1") == (0, 0)
    with zipfile.ZipFile(tmp_path / "submission.zip") as archive:
        assert {name: archive.read(name).decode() for name in archive.namelist()} == {
            name: files[name] for name in SUBMITTED_FILES
        }


def test_pack_keeps_the_last_zip_when_a_file_is_missing(command, tmp_path):
    result = command({"p1.py": "", "submission.zip": "the last one"}, "pack")
    assert result.returncode == 2
    assert "has no parse.py, p2.py" in result.stderr
    assert (tmp_path / "submission.zip").read_text() == "the last one"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "usage: python -m grader"),
        ("check p9", "no problem 'p9'"),
        ("check --folder nowhere", "holds none of"),
    ],
)
def test_a_wrong_command_is_explained(command, words, message):
    result = command(starters(), *words.split())
    assert result.returncode == 2
    assert message in result.stderr


def test_a_damaged_layout_is_named(command):
    result = command(
        model_answer() | {"test_cases/p1/1.prob": "seed: x", "test_cases/p1/1.sol": "seed: 1"}, "check", "p1"
    )
    assert result.returncode == 2
    assert "1.prob, line 1" in result.stderr
