"""The copy of a student's questions that a results folder keeps for the desk."""

import json
from pathlib import Path

from grader.student.core.hashing import digest


def path_of(results: Path, student: str) -> Path:
    return results / "questions" / f"{digest(student)}.json"


def kept_interview(results: Path, student: str) -> object:
    path = path_of(results, student)
    return json.loads(path.read_bytes()) if path.is_file() else None
