import io
import re
import shutil
import sys
import threading
from pathlib import Path

import pytest

from grader.kits.sources import write_submission
from grader.student import console
from grader.student.home import progress
from tests.fixtures.catalogue.correct import PLAIN
from tests.helpers import ROOT, SHARED, VERSIONS, model_with, needs_shared, python_on_path, run_python

TIME_AND_WINS = r"time:  \d\S*\nwin % \d+\.\d+\n"


def all_passed(problem, cases):
    lines = [f"----------> Test case {case} PASSED <----------\n" for case in cases]
    return f"Grading Problem {problem} :\n" + "".join(lines)


@pytest.fixture
def kit(tmp_path):
    folder = tmp_path / "my café work"
    shutil.copytree(ROOT / "test_cases", folder / "test_cases")
    shutil.copytree(ROOT / "grader/student", folder / "grader/student")
    for name in ("__init__.py", "__main__.py"):
        shutil.copy(ROOT / "grader" / name, folder / "grader")
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("version", VERSIONS)
def test_every_command_of_the_handout(version):
    python = python_on_path(version)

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
        "-c", "import grader.student.pacman.moves, grader.student.pacman.difference", python=python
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
    assert len(stdout.splitlines()) < 25


def test_a_crash_shows_the_students_line_and_not_the_graders(kit):
    write_submission(kit, model_with("p1.py", "return transcript\n", "return 1 / 0\n"))
    stdout = run_python("p1.py", -2, cwd=kit).stdout
    assert stdout.count("return 1 / 0") == 1
    assert stdout.endswith("Test case 2 FAILED <----------\nThe same error as in case 1.\n")
    assert "exact.py" not in stdout


def test_a_traceback_leaves_out_pythons_own_frames(kit):
    write_submission(kit, model_with("parse.py", "random.choice(moves)", "random.choice([])"))
    stdout = run_python("p2.py", 1, 1, 0, cwd=kit).stdout
    assert "IndexError" in stdout
    files = {Path(path).name for path in re.findall(r'File "(.+)"', stdout)}
    assert files == {"p2.py", "parse.py"}


@pytest.mark.parametrize("command", ["p1.py -2", "p2.py 1 10 0"])
def test_ctrl_c_says_where_the_code_was(kit, command):
    interrupt = "import signal; signal.raise_signal(signal.SIGINT)\n    state = problem.start"
    write_submission(kit, model_with("parse.py", "state = problem.start", interrupt))
    run = run_python(*command.split(), cwd=kit)
    assert run.returncode == 130
    assert re.search(
        r'Stopped by Ctrl-C during (case 1|game 1 of 10).*parse.py", line \d+, in play', run.stderr, re.S
    )
    assert "grader" not in run.stderr.replace("grader.run", "")


def test_ctrl_c_says_where_the_code_was_though_watch_runs_it_in_a_second_process(kit):
    """A terminal interrupts both. The pause only keeps them in order."""
    both = "os.kill(os.getppid(), SIGINT); time.sleep(0.2); raise KeyboardInterrupt"
    interrupt = f"import os, time; from signal import SIGINT\n    {both}\n    state = problem.start"
    write_submission(kit, model_with("parse.py", "state = problem.start", interrupt))
    run = run_python("-m", "grader", "watch", "p2", 1, cwd=kit)
    assert run.returncode == 130
    assert re.search(r"Your code was at parse.py, line \d+:  os.kill", run.stderr)


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("if problem.seed != -1:", "if True:", "Every trial was the same game. `seed: -1` means do not"),
        ("]), winner", "]), 'Ghost'", "named the wrong winner"),
        ("None if food else", "None if len(food) > 1 else", "Pac-Man won, with 1 food left"),
        ("{actor} moving {move}", "{actor} moving S", "20 of 20 games broke a rule"),
        ("{actor} moving {move}", "", "could not be checked"),
    ],
)
def test_trials_warn_on_stderr_and_keep_their_stdout(kit, old, new, warning):
    write_submission(kit, model_with("parse.py", old, new))
    run = run_python("p2.py", 1, 20, 0, cwd=kit)
    assert re.fullmatch("test_case_id: 1\nnum_trials: 20\nverbose: False\n" + TIME_AND_WINS, run.stdout)
    assert warning in run.stderr


def test_honest_trials_get_no_warning():
    assert "warning" not in run_python("solutions/p4.py", 3, 20, 0).stderr


def test_a_long_run_shows_progress(monkeypatch):
    shown = threading.Event()

    class Stderr(io.StringIO):
        def flush(self):
            shown.set()

    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", Stderr())
    meter = progress.Progress()
    meter.status = "playing game 3 of 10"
    with meter:
        assert shown.wait(60)
    assert sys.stderr.getvalue().startswith("playing game 3 of 10 (")


@pytest.mark.parametrize(
    ("is_terminal", "no_colour", "coloured"), [(True, "", True), (True, "1", False), (False, "", False)]
)
def test_colour_only_on_a_terminal_that_wants_it(monkeypatch, is_terminal, no_colour, coloured):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    for name, value in {"NO_COLOR": no_colour, "TERM": "xterm", "WT_SESSION": "1"}.items():
        monkeypatch.setenv(name, value)
    assert (console.paint("PASSED", console.GREEN) != "PASSED") == coloured


def test_a_passing_run_imports_nothing_slow():
    stderr = run_python("-X", "importtime", "solutions/p1.py", -6).stderr
    imported = {line.split("|")[-1].strip() for line in stderr.splitlines()}
    assert "grader.student.tutor.exact" in imported
    assert not imported & {"dataclasses", "pathlib", "traceback"}


@needs_shared
def test_files_written_for_the_original_course_drop_in(kit):
    shutil.rmtree(kit / "test_cases")
    shutil.copytree(SHARED / "course-cases", kit / "test_cases")
    main = "\nimport sys, grader, parse\n"
    main += "grader.grade(3, int(sys.argv[1]), random_play_multiple_ghosts, parse.read_layout_problem)"
    write_submission(kit, PLAIN | {"p3.py": PLAIN["p3.py"] + main})
    assert run_python("p3.py", -7, cwd=kit).stdout == all_passed(3, range(1, 8))
