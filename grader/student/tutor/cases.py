"""Find the public test cases, and the variant in which they are written."""

from __future__ import annotations

import os

from grader.student.home.course import kit_settings
from grader.student.home.kit import KIT_FOLDER, UsageError
from grader.student.pacman.case_files import case_numbers
from grader.student.pacman.variant import CLASSIC, Variant


def kit_variant() -> Variant:
    try:
        return CLASSIC._replace(**kit_settings().get("variant", {}))
    except (OSError, TypeError, ValueError) as error:
        raise UsageError(f"{error} Copy the grader folder from the kit again.") from None


def test_cases_for(folder: str) -> str:
    """The folder's own test_cases if it has one, else the one that came with the grader."""
    own = os.path.join(folder, "test_cases")
    return own if os.path.isdir(own) else os.path.join(KIT_FOLDER, "test_cases")


def case_path(problem_id: int, case: int, extension: str = ".prob") -> str:
    folder = os.path.join(test_cases_for(""), f"p{problem_id}")
    path = os.path.join(folder, f"{case}{extension}")
    if os.path.isfile(path) and not os.path.getsize(path):
        raise UsageError(f"{path} is empty. Copy it from the kit again.")
    if os.path.isfile(path):
        return path
    known = case_numbers(folder)
    if not known:
        raise UsageError(f"There are no test cases in {os.path.abspath(folder)}.")
    if case in known:
        raise UsageError(f"{path} is missing.")
    raise UsageError(f"Problem {problem_id} has no case {case}. Its cases are: {', '.join(map(str, known))}.")
