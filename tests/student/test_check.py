import re
import zipfile
from dataclasses import replace

import pytest

from grader.course_files import SUBMITTED_FILES, TEST_CASES, model_answer
from grader.kits.sources import edited, write_submission
from grader.pacman.course import example
from grader.pacman.course.model import starters
from grader.student.home.check import check
from grader.student.home.sources import read_submission, source_warnings
from grader.student.pacman.diagnosis.mistakes import Mistake
from grader.student.pacman.outcome import Ending, Outcome, judge_game
from grader.student.text import read_files
from grader.student.tutor.plan import pacman_kit
from tests.fixtures.mistaken import submission_with
from tests.helpers import ROOT, board, mark, model_with, run_python


@pytest.fixture
def command(tmp_path):
    """Runs a student's command in a folder of these files, far from the grader."""

    def run_there(files, *words):
        write_submission(tmp_path, files)
        return run_python(ROOT / "grader", *words, cwd=tmp_path)

    return run_there


def estimate(stdout, problem):
    ends = re.search(rf"^{problem} +(?:PASSED|PARTLY|FAILED)? +([\d.]+)(?: to ([\d.]+))? /", stdout, re.M)
    return float(ends[1]), float(ends[2] or ends[1])


def test_a_fresh_clone_checks_its_blank_starters():
    result = run_python("-m", "grader", "check")
    assert result.returncode == 1
    assert estimate(result.stdout, "Total") == (0, 0)
    assert result.stdout.count("is still blank") == 7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "files", "says"),
    [
        ("p1", submission_with(Mistake.FINAL_NEWLINE), "a newline after the WIN line"),
        ("p1", submission_with(Mistake.DRAW_WHEN_STUCK), "passed 6 of 6 public"),
        ("p1", model_with("p1.py", "return transcript\n", "verbose\n    return transcript\n"), "as a global"),
        ("p3", submission_with(Mistake.STUCK_LINE), "PARTLY"),
        ("p3", model_with("p3.py", "return transcript\n", "return xrange(1)\n"), "That is Python 2"),
        ("p4", model_with("p4.py", "pacman=reflex_move", "pacman=parse.random_move"), "Full marks need"),
        (
            "p5",
            edited(model_answer(), example.MINIMAX_COUNTS_TURNS),
            "k rounds of",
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
    assert "happens on this small case" in stdout


@pytest.mark.slow
def test_an_endless_loop_is_stopped(tmp_path, capsys):
    write_submission(tmp_path, model_with("p1.py", "return transcript\n", "while True: pass\n"))
    kit = pacman_kit()
    kit = replace(kit, plan=replace(kit.plan, cpu_factor=0.1))
    assert check(read_files(str(tmp_path), kit.plan.files), kit, str(tmp_path), ["p1"]) == {"p1": False}
    assert re.search("too slow. The limit is .*\n.*while True: pass", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("import numpy as np", "numpy is not in the standard library"),
        ("from shared_code import step", None),
        ("from grader.student.pacman.moves import check_moves", "grader.student is part of the kit"),
        ("from grader import student", "grader.student is part of the kit"),
        ("from turtle import pos", "turtle may not be there"),
        ("from numpy import array, zeros", "numpy is not in the standard library"),
        ("from . import p3", "a relative import"),
        ("import heapq, math, os.path, p3", None),
    ],
)
def test_imports_that_will_fail_at_marking(tmp_path, line, warning):
    files = model_with("p1.py", "import parse\n", f"import parse\n{line}\n")
    write_submission(tmp_path, files | {"shared_code.py": "step = 1"})
    plan = pacman_kit().plan
    warnings = list(source_warnings(read_submission(str(tmp_path), plan), plan, str(tmp_path)))
    assert [text.startswith("p1.py, line ") and warning in text for text in warnings] == [True] * bool(
        warning
    )


def test_pack_takes_the_modules_that_are_imported_and_no_others(command, tmp_path):
    model = model_answer()
    files = starters() | {
        "parse.py": "from mine import *\n",
        "mine.py": model["parse.py"],
        "p1.py": model["p1.py"],
        "notes.py": "",
    }
    result = command(files, "pack")
    assert result.returncode == 0
    assert "with your mine.py" in result.stdout
    assert "p2.py is still blank" in result.stdout
    assert estimate(result.stdout, "p1") == (15, 15)
    with zipfile.ZipFile(tmp_path / "submission.zip") as archive:
        assert {name: archive.read(name).decode() for name in archive.namelist()} == {
            name: files[name] for name in (*SUBMITTED_FILES, "mine.py")
        }


def test_pack_keeps_the_last_zip_when_a_file_is_missing(command, tmp_path):
    result = command({"p1.py": "", "submission.zip": "the last one"}, "pack")
    assert result.returncode == 2
    assert "has no parse.py, p2.py" in result.stderr
    assert (tmp_path / "submission.zip").read_text() == "the last one"


@pytest.mark.parametrize(
    ("misnamed", "advice"),
    [("p1.py.txt", "a second extension, not a Python file."), ("p1 (1).py", "You have p1 (1).py.")],
)
def test_pack_names_a_file_that_is_there_under_another_name(command, misnamed, advice):
    files = starters()
    files[misnamed] = files.pop("p1.py")
    assert f"{advice} Rename it to p1.py." in command(files, "pack").stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("clash", "words"),
    [("json.py", "-m grader check p1"), ("random.py", "-m grader check p1"), ("json.py", "p1.py 1")],
)
def test_a_file_that_hides_a_standard_module_is_named(tmp_path, clash, words):
    write_submission(tmp_path, model_answer() | {clash: ""})
    (tmp_path / "grader").symlink_to(ROOT / "grader")
    (tmp_path / "test_cases").symlink_to(TEST_CASES)
    result = run_python(*words.split(), cwd=tmp_path)
    assert f"your {clash} has the name of a standard module" in result.stderr
    assert "PASSED" in result.stdout


def test_an_old_python_is_told_the_version_in_one_line():
    result = run_python("-c", "import sys; sys.version_info = (3, 8); import grader")
    assert re.fullmatch(r"This needs Python 3\.9 or later.*\n", result.stderr)


def test_a_public_case_that_earns_nothing_is_not_in_feedback():
    findings = mark(submission_with(Mistake.DRAW_WHEN_STUCK), "p1").problems["p1"].findings
    assert [finding.code for finding in findings] == ["cases-passed"]


def test_a_rate_just_under_the_line_is_shown_under_it_with_the_wins_that_were_needed():
    wins = pacman_kit().plan.problems[3].checks[0]
    wins = replace(wins, test=replace(wins.test, line=0.53))
    endings = [Ending.WON] * 158 + [Ending.LOST] * 142
    told = wins._describe([Outcome(wins.arenas[0].layout, ending) for ending in endings], 158)
    assert wins._rate(158, 300) == "52.7%" and "take 159 wins" in told


def test_eating_the_last_food_under_a_ghost_is_shown_with_its_turn_board_and_rule():
    transcript = "1: P moving E\n2: W moving W\n3: P moving E"
    (advice,) = judge_game(board("%%%%%%", "%P .W%", "%%%%%%"), (transcript, "Pacman")).advice
    assert advice.message.endswith(
        "Turn 3: Pac-Man moved E, which ended the game. The board before that turn:\n%%%%%%\n% PW %\n%%%%%%\n"
        "The rule: If Pac-Man steps on a ghost that stands on food, he is caught. He does not eat, "
        "even the last food."
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "usage: python -m grader"),
        ("check p9", "no problem 'p9'"),
        ("check --folder nowhere", "has none of"),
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
