"""`python p1.py` and `python p3.py`: compare transcripts with the expected ones."""

from __future__ import annotations

from grader import StudentFunction
from grader.student.cases import case_path
from grader.student.failure import describe_value, explain_exception, print_verdict
from grader.student.text import read_expected_transcript


def grade(problem_id: int, test_case_id: int, play: StudentFunction, parse: StudentFunction) -> None:
    cases = range(1, 1 - test_case_id) if test_case_id < 0 else [test_case_id]
    paths = {case: (case_path(problem_id, case), case_path(problem_id, case, ".sol")) for case in cases}
    print(f"Grading Problem {problem_id} :")
    for case, (layout_path, expected_path) in paths.items():
        fault = _find_fault(play, parse, layout_path, read_expected_transcript(expected_path))
        print_verdict(case, "FAILED" if fault else "PASSED")
        if fault:
            print(fault)


def _find_fault(play: StudentFunction, parse: StudentFunction, layout_path: str, expected: str) -> str | None:
    try:
        actual = play(parse(layout_path))
    except Exception as error:
        return explain_exception(error)
    if not isinstance(actual, str):
        return f"Your function returned {describe_value(actual)}. It must return the transcript as a string."
    if actual == expected:
        return None
    from grader.student.difference import first_difference

    return first_difference(expected, actual).explain()
