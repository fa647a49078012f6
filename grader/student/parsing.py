"""`python parse.py PROBLEM CASE`: show what the student's parser makes of a layout."""

from __future__ import annotations

from grader import StudentFunction
from grader.student.arguments import read_arguments
from grader.student.cases import case_path
from grader.student.failure import explain_exception, print_verdict


def show(parse: StudentFunction) -> None:
    problem_id, case = read_arguments("PROBLEM", "CASE", example="1 1")
    path = case_path(problem_id, case)
    try:
        print(parse(path))
    except Exception as error:
        print_verdict(case, "FAILED")
        print(explain_exception(error))
