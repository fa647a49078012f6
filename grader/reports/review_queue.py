"""What needs a person, with the commands that settle it."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from grader.marking.results import ReviewItem, StudentResult


@dataclass(frozen=True)
class Decision:
    """One student's review items on one problem, which one command settles together."""

    student: StudentResult
    problem: str | None  # None for the submission as a whole
    items: list[ReviewItem]
    keep_command: str
    change_command: str


def review_queue(students: list[StudentResult], folder: Path) -> list[Decision]:
    return [
        Decision(
            student,
            problem,
            [item for item in student.review if item.problem == problem],
            _override_command(folder, student.id, problem, "--keep"),
            _override_command(folder, student.id, problem, "--points N"),
        )
        for student in students
        for problem in dict.fromkeys(item.problem for item in student.review)
    ]


def _override_command(folder: Path, student_id: str, problem: str | None, action: str) -> str:
    options = [*([f"--problem {shlex.quote(problem)}"] if problem else []), action, '--reason "..."']
    student = shlex.quote(student_id)
    # An id can be a folder's name, and one that starts with a dash would be read as an option.
    words = [*options, "--", student] if student_id.startswith("-") else [student, *options]
    return " ".join(["pacgrade override", shlex.quote(str(folder.absolute())), *words])
