"""What the starters call. Each function imports only what it needs, so `python p1.py` starts at once."""

import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("This needs Python 3.9 or later, and you ran it with Python " + sys.version.split()[0] + ".")

from grader.student.core.clashes import put_standard_modules_first
from grader.student.home.kit import StudentFunction


def grade(
    problem_id: int,
    test_case_id: int,
    student_code_problem: StudentFunction,
    student_code_parse: StudentFunction,
) -> None:
    """Compare transcripts with the expected ones. `grade(1, -6, play, parse)` runs P1's cases 1 to 6."""
    put_standard_modules_first()
    from grader.student.tutor import exact

    exact.grade(problem_id, test_case_id, student_code_problem, student_code_parse)


def run_cases(problem_id: int, play: StudentFunction, parse: StudentFunction) -> None:
    """Run `python p1.py CASE`. The starter calls `run_cases(1, play, parse)`."""
    put_standard_modules_first()
    from grader.student.tutor.starters import read_arguments

    (test_case_id,) = read_arguments("CASES", example="-6")
    grade(problem_id, test_case_id, play, parse)


def run_trials(problem_id: int, play: StudentFunction, parse: StudentFunction) -> None:
    """Run `python p2.py CASE TRIALS VERBOSE`. The starter calls `run_trials(2, play, parse)`."""
    put_standard_modules_first()
    from grader.student.tutor import trials

    trials.run(problem_id, play, parse, takes_k=False)


def run_search_trials(problem_id: int, play: StudentFunction, parse: StudentFunction) -> None:
    """Run `python p5.py CASE K TRIALS VERBOSE`. The starter calls `run_search_trials(5, play, parse)`."""
    put_standard_modules_first()
    from grader.student.tutor import trials

    trials.run(problem_id, play, parse, takes_k=True)


def show_problem(parse: StudentFunction) -> None:
    """Run `python parse.py PROBLEM CASE`. The starter calls `show_problem(read_layout_problem)`."""
    put_standard_modules_first()
    from grader.student.tutor import exact

    exact.show_problem(parse)


def run_lab(path: str) -> None:
    """Run a lab's `python p2.py [CHECK] [NUMBER]`. The starter calls `run_lab(__file__)`."""
    put_standard_modules_first()
    from grader.student.lab import running

    raise SystemExit(running.run(path))
