"""Turn one student's results.json into Gradescope's. run_autograder runs this module."""

import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from grader.marking.marks.parts import subtotal, unmarked_parts
from grader.marking.marks.policy import apply_policy
from grader.marking.results import Explanation, Results, StudentResult
from grader.marking.settings import read_settings
from grader.marking.submission import Submission
from grader.marking.writing import write_atomically
from grader.reports.wording import change

_SETTINGS, _METADATA = Path("settings.toml"), Path("../submission_metadata.json")  # from /autograder/source
_WAITING = "This is not the final mark: the teaching staff must first look at some of this work."


def gradescope_results(student: StudentResult, visibility: str) -> dict[str, Any]:
    """One student's marks in Gradescope's format, as plain text so that nothing they print is markup."""
    waiting = {item.problem for item in student.review}
    problems = [
        {
            "name": f"{id.upper()} {problem.title}" + " (provisional)" * (id in waiting),
            "score": problem.points,
            "max_score": problem.out_of,
            "output": _text(problem.findings),
            "visibility": visibility,
        }
        for id, problem in student.problems.items()
    ]
    # Gradescope insists on a score, so one that the gate would hold is labelled instead.
    notice = {"name": "Provisional mark", "status": "failed", "output": _WAITING, "visibility": visibility}
    return {
        "score": student.total,
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": [_receipt(student), *problems, *([notice] if waiting else [])],
        "extra_data": {"review": [asdict(item) for item in student.review]},
    }


def _receipt(student: StudentResult) -> dict[str, Any]:
    """Say whether the files were found. It is always visible, so that a bad upload can be put right."""
    missing = [f for p in student.problems.values() for f in p.findings if f.code == "missing-file"]
    messages = dict.fromkeys(finding.message for finding in (*student.findings, *missing))
    in_doubt = missing or any(item.problem is None for item in student.review)
    return {
        "name": "Your files",
        "status": "failed" if in_doubt else "passed",
        "output": "\n".join(messages) or "Every file was found.",
        "visibility": "visible",
    }


def _text(findings: Iterable[Explanation]) -> str:
    return "\n\n".join((f"({change(f.points_lost)}) " if f.points_lost else "") + f.message for f in findings)


def seconds_late(metadata: Path) -> int | None:
    """Count from the latest due date of those who submitted, which has any extension. None if not known."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        upload = json.loads(metadata.read_bytes())
        assignments = [upload["assignment"], *(user.get("assignment") for user in upload["users"])]
        due = max(datetime.fromisoformat(each["due_date"]) for each in assignments if each)
        return max(0, int((datetime.fromisoformat(upload["created_at"]) - due).total_seconds()))
    return None


def main(marked: str, out: str, visibility: str) -> None:
    students = TypeAdapter(Results).validate_json(Path(marked).read_bytes()).students
    if len(students) != 1 or (student := subtotal(students[0], unmarked_parts(students[0]))).total is None:
        sys.exit("The marker gave no single mark for this upload.")
    settings = read_settings(_SETTINGS if _SETTINGS.exists() else None)
    student = apply_policy(student, Submission("", "", seconds_late=seconds_late(_METADATA)), settings)
    for item in student.review:
        print(f"To review, {item.problem or 'all'}: {item.message}")
    write_atomically(Path(out), json.dumps(gradescope_results(student, visibility), indent=2))


if __name__ == "__main__":
    main(*sys.argv[1:])
