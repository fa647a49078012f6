"""`python parse.py`, `p1.py` and `p3.py`: print a parsed case, or compare transcripts with the expected ones.

What explains a failure is imported only after one, for speed.
"""

from __future__ import annotations

import os

from grader.student.console import prepare_console, print_verdict
from grader.student.home.kit import StudentFunction
from grader.student.pacman.case_files import read_expected_transcript
from grader.student.tutor.cases import case_path, kit_variant
from grader.student.tutor.starters import attempt, read_arguments


def grade(problem_id: int, test_case_id: int, play: StudentFunction, parse: StudentFunction) -> None:
    prepare_console()
    cases = range(1, 1 - test_case_id) if test_case_id < 0 else [test_case_id]
    paths = {case: (case_path(problem_id, case), case_path(problem_id, case, ".sol")) for case in cases}
    print(f"Grading Problem {problem_id} :")
    tutor, variant = None, kit_variant()
    for case, (layout, expected_path) in paths.items():
        expected = read_expected_transcript(expected_path, variant)
        returned, crash = _run(play, parse, layout)
        passed = isinstance(returned, str) and returned == expected
        print_verdict(case, passed)
        if not passed:
            from grader.student.tutor.explaining import Tutor

            tutor = tutor or Tutor(problem_id, variant, lambda path: _run(play, parse, path)[0])
            print(tutor.on_crash(case, crash) if crash else tutor.on_wrong(case, layout, expected, returned))


def _run(play: StudentFunction, parse: StudentFunction, layout_path: str) -> tuple[object, str]:
    case = os.path.basename(layout_path).removesuffix(".prob")
    return attempt(lambda: play(parse(layout_path)), lambda: f"case {case}")


def show_problem(parse: StudentFunction) -> None:
    prepare_console()
    problem_id, case = read_arguments("PROBLEM", "CASE", example="1 1")
    path = case_path(problem_id, case)
    _, crash = attempt(lambda: print(parse(path)), lambda: f"case {case}")
    if crash:
        print_verdict(case, passed=False)
        print(crash)
