"""Find the public test cases."""

from __future__ import annotations

import os

from grader.student.arguments import UsageError

KIT_FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
PLAN_FILE = "plan.json"  # in a lab's test_cases


def case_numbers(folder: str) -> list[int]:
    """The K of each K.prob in a folder, in order."""
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return sorted(int(name[:-5]) for name in names if name.endswith(".prob") and name[:-5].isdecimal())


def test_cases_for(folder: str) -> str:
    """The folder's own test_cases if it has one, else the one that came with the grader."""
    own = os.path.join(folder, "test_cases")
    return own if os.path.isdir(own) else os.path.join(KIT_FOLDER, "test_cases")


def labs_test_cases(*folders: str) -> str | None:
    """Of the first folder that is a lab, or a lab's solutions/."""
    for folder in map(os.path.abspath, folders):
        lab = os.path.dirname(folder) if os.path.basename(folder) == "solutions" else folder
        if os.path.isfile(os.path.join(lab, "test_cases", PLAN_FILE)):
            return os.path.join(lab, "test_cases")
    return None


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
