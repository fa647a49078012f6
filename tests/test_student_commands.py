import re
import shutil
import subprocess
import sys

import pytest

from benchmarks.catalogue.correct import PLAIN
from grader.authoring.edits import write_submission
from tests.helpers import ROOT, SHARED, model_with, needs_shared, run_python

TIME_AND_WINS = r"time:  \d\S*\nwin % \d+\.\d+\n"


def all_passed(problem, cases):
    lines = [f"----------> Test case {case} PASSED <----------\n" for case in cases]
    return f"Grading Problem {problem} :\n" + "".join(lines)


@pytest.fixture
def kit(tmp_path):
    folder = tmp_path / "my café work"
    shutil.copytree(ROOT / "test_cases", folder / "test_cases")
    shutil.copytree(ROOT / "grader/student", folder / "grader/student")
    shutil.copy(ROOT / "grader/__init__.py", folder / "grader")
    return folder


@pytest.mark.parametrize("version", ["3.9", "3.10", "3.11", "3.12", "3.13"])
def test_every_command_of_the_handout(version):
    python = (
        sys.executable if version == "{}.{}".format(*sys.version_info) else shutil.which(f"python{version}")
    )
    if not python or subprocess.run([python, "-V"], capture_output=True).returncode:
        pytest.skip(f"python{version} is not on PATH")

    def output(command):
        return run_python(*command.split(), python=python).stdout

    assert output("solutions/parse.py 1 1") == (ROOT / "test_cases/p1/1.prob").read_text() + "\n"
    assert output("solutions/p1.py -6") == all_passed(1, range(1, 7))
    assert output("solutions/p3.py -7") == all_passed(3, range(1, 8))
    assert output("solutions/p1.py 2") == all_passed(1, [2])
    for problem in ("p2", "p4"):
        heading = "test_case_id: 1\nnum_trials: 10\nverbose: False\n"
        assert re.fullmatch(heading + TIME_AND_WINS, output(f"solutions/{problem}.py 1 10 0"))
    for problem in ("p5", "p6"):
        heading = "test_case_id: 1\nk: 4\nnum_trials: 10\nverbose: False\n"
        assert re.fullmatch(heading + TIME_AND_WINS, output(f"solutions/{problem}.py 1 4 10 0"))
    assert "isn't written yet" in output("p6.py 1 4 10 0")
    assert not run_python(
        "-c", "import grader.student.moves, grader.student.difference", python=python
    ).stderr


def test_the_model_answer_runs_from_inside_its_folder():
    assert run_python("p1.py", -7, cwd=ROOT / "solutions").stdout == all_passed(1, range(1, 8))


def test_verbose_prints_each_transcript_before_the_time():
    stdout = run_python("solutions/p2.py", 1, 2, 1).stdout
    game = r"seed: -1\n0\n[^I]+WIN: \w+\n"
    assert re.fullmatch("test_case_id: 1\nnum_trials: 2\nverbose: True\n" + game * 2 + TIME_AND_WINS, stdout)


@pytest.mark.parametrize("command", ["parse.py 1 1", "p1.py -6", "p2.py 1 10 0", "p3.py 1", "p5.py 1 4 10 0"])
def test_a_blank_starter_says_so(command):
    run = run_python(*command.split())
    assert "Test case 1 FAILED" in run.stdout
    assert "isn't written yet" in run.stdout
    assert not run.stderr


@pytest.mark.parametrize(
    "command", ["p1.py", "p1.py x", "p1.py 0", "p2.py 1 0 0", "p5.py 1 10 0", "parse.py 1"]
)
def test_bad_arguments_get_a_usage_line(command):
    run = run_python(*command.split())
    assert run.stderr.startswith(f"usage: python {command.split()[0]} ")
    assert run.returncode == 2


@pytest.mark.parametrize("command", ["p1.py 99", "p1.py -99", "p2.py 99 1 0", "parse.py 3 99"])
def test_a_missing_case_lists_those_that_exist(command):
    assert "Its cases are: 1, 2, 3, 4, 5, 6" in run_python(*command.split()).stderr


def test_a_failed_case_shows_the_first_wrong_turn_only(kit):
    write_submission(kit, model_with("parse.py", "EAT_FOOD_SCORE = 10", "EAT_FOOD_SCORE = 9"))
    stdout = run_python("p1.py", 2, cwd=kit).stdout
    assert "Test case 2 FAILED <----------\nThe first difference is at turn 1, in the score." in stdout
    assert re.search(r"> +score: 9 +score: 8", stdout)
    assert len(stdout.splitlines()) < 15


def test_a_crash_shows_the_students_line_and_not_the_graders(kit):
    write_submission(kit, model_with("p1.py", "return transcript\n", "return 1 / 0\n"))
    stdout = run_python("p1.py", -2, cwd=kit).stdout
    assert stdout.count("return 1 / 0") == 2
    assert "exact.py" not in stdout


@needs_shared
def test_files_written_for_the_original_course_drop_in(kit):
    shutil.rmtree(kit / "test_cases")
    shutil.copytree(SHARED / "course-cases", kit / "test_cases")
    main = "\nimport sys, grader, parse\n"
    main += "grader.grade(3, int(sys.argv[1]), random_play_multiple_ghosts, parse.read_layout_problem)"
    write_submission(kit, PLAIN | {"p3.py": PLAIN["p3.py"] + main})
    assert run_python("p3.py", -7, cwd=kit).stdout == all_passed(3, range(1, 8))
