"""Find the public test cases."""

from __future__ import annotations

import os

from grader.student.arguments import UsageError

_BESIDE_THE_GRADER = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


def case_numbers(folder: str) -> list[int]:
    """The K of each K.prob in a folder, in order."""
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return sorted(int(name[:-5]) for name in names if name.endswith(".prob") and name[:-5].isdecimal())


def case_path(problem_id: int, case: int, extension: str = ".prob") -> str:
    """In the current folder's test_cases if it has one, else in the one that came with the grader."""
    root = "test_cases" if os.path.isdir("test_cases") else os.path.join(_BESIDE_THE_GRADER, "test_cases")
    folder = os.path.join(root, f"p{problem_id}")
    path = os.path.join(folder, f"{case}{extension}")
    if os.path.isfile(path):
        return path
    known = case_numbers(folder)
    if not known:
        raise UsageError(f"There are no test cases in {os.path.abspath(folder)}.")
    if case in known:
        raise UsageError(f"{path} is missing.")
    raise UsageError(f"Problem {problem_id} has no case {case}. Its cases are: {', '.join(map(str, known))}.")
