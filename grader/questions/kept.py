"""The copy of a student's questions that a results folder keeps for the desk."""

import json
from contextlib import suppress
from pathlib import Path

from grader.student.core.hashing import digest


def path_of(results: Path, student: str) -> Path:
    return results / "questions" / f"{digest(student)}.json"


def kept_interview(results: Path, student: str) -> object:
    """None if there is none, or it is damaged. `pacgrade questions` makes the same one again."""
    with suppress(OSError, ValueError):
        return json.loads(path_of(results, student).read_bytes())
    return None
