"""What the starters call. Each function imports only what it needs, so `python p1.py` starts at once."""

from __future__ import annotations

import sys
from collections.abc import Callable

from grader.moved import MovedModule

sys.meta_path.insert(0, MovedModule)

StudentFunction = Callable[..., object]


def grade(
    problem_id: int,
    test_case_id: int,
    student_code_problem: StudentFunction,
    student_code_parse: StudentFunction,
) -> None:
    """Compare transcripts with the expected ones. A negative id -n means cases 1 to n."""
    from grader.student.pacman.commands import exact

    exact.grade(problem_id, test_case_id, student_code_problem, student_code_parse)


def run_cases(problem_id: int, play: StudentFunction, parse: StudentFunction) -> None:
    """`python p1.py CASE`"""
    from grader.student.pacman.commands.arguments import read_arguments

    (test_case_id,) = read_arguments("CASES", example="-6")
    grade(problem_id, test_case_id, play, parse)


def run_trials(problem_id: int, play: StudentFunction, parse: StudentFunction) -> None:
    """`python p2.py CASE TRIALS VERBOSE`"""
    from grader.student.pacman.commands import trials

    trials.run(problem_id, play, parse, takes_k=False)


def run_search_trials(problem_id: int, play: StudentFunction, parse: StudentFunction) -> None:
    """`python p5.py CASE K TRIALS VERBOSE`"""
    from grader.student.pacman.commands import trials

    trials.run(problem_id, play, parse, takes_k=True)


def show_problem(parse: StudentFunction) -> None:
    """`python parse.py PROBLEM CASE`"""
    from grader.student.pacman.commands import exact

    exact.show_problem(parse)


def run_lab(path: str) -> None:
    """`python p2.py [CHECK] [NUMBER]`, in a lab. `path` is that file."""
    from grader.student.lab import running

    raise SystemExit(running.run(path))
