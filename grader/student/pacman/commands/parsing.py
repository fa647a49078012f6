"""`python parse.py PROBLEM CASE`: show what the student's parser makes of a layout."""

from __future__ import annotations

from grader import StudentFunction
from grader.student.console import prepare_console, print_verdict
from grader.student.core.tracebacks import exit_after_interrupt, explain_exception
from grader.student.pacman.cases import case_path
from grader.student.pacman.commands.arguments import read_arguments


def show(parse: StudentFunction) -> None:
    prepare_console()
    problem_id, case = read_arguments("PROBLEM", "CASE", example="1 1")
    path = case_path(problem_id, case)
    try:
        print(parse(path))
    except KeyboardInterrupt as error:
        raise exit_after_interrupt(error, f"case {case}") from None
    except Exception as error:
        print_verdict(case, passed=False)
        print(explain_exception(error))
