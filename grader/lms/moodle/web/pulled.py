"""The folder that `pull` writes: a list of the class, and a zip of each one's files. `mark` reads it."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints

from grader.lms.moodle.web.records import read_record
from grader.lms.roll import for_review, in_no_group, left_out, not_due, not_in_download
from grader.marking.errors import SetupError
from grader.marking.intake.limits import Budget, Unreadable
from grader.marking.intake.reading import HandIn, read_all
from grader.marking.intake.zips import open_zip
from grader.marking.marks.gate import cleared
from grader.marking.results import Results
from grader.marking.submission import Status, Submission
from grader.reports.terminal import program
from grader.reports.wording import count

CLASS_FILE = "moodle-pull.json"
WORK_FOLDER = "work"
ZIP_NAME = r"u?[0-9]+-[0-9a-f]{12}\.zip"


class PulledStudent(BaseModel):
    """Times are in seconds since 1970."""

    id: str
    name: str
    attempt: int = 0  # from 0, as Moodle counts
    status: Literal["submitted", "draft", "none"] = "none"
    time: int = 0
    due: int = 0  # their own; 0 for none
    is_open: bool = False  # that deadline, or one in their group, had not passed
    stamp: str = ""  # changes whenever the work in Moodle does
    zip: Annotated[str, StringConstraints(pattern=f"^{ZIP_NAME}$")] | None = None
    group: str = ""
    in_no_group: bool = False
    has_later_draft: bool = False
    fault: str = ""  # why their work could not be fetched


class PulledClass(BaseModel):
    format: Literal[1]
    address: str
    students: list[PulledStudent]  # empty until the first pull has finished


def is_pulled(folder: Path) -> bool:
    return (folder / CLASS_FILE).is_file()


def read_pulled(folder: Path) -> PulledClass:
    return read_record(folder / CLASS_FILE, PulledClass, "Delete it, and pull again.")


def read_submissions(
    folder: Path, expected: tuple[str, ...], documents: list[str] | None
) -> tuple[list[Submission], PulledClass]:
    """Read a pulled class. Also returns the list that `push` needs."""
    pulled = read_pulled(folder)
    if not pulled.students:
        raise SetupError(f"The pull into {folder} has not finished. Give its command again to resume.")
    works = {work.id: work for work in read_all(_hand_ins(folder, pulled), expected, documents)}
    return [_submission(student, works.get(student.id)) for student in pulled.students], pulled


def next_steps(pulled: PulledClass, results: Results, folder: Path) -> list[str]:
    students = cleared(results)
    step = f"To send {count(len(students), 'grade')}: {program()} moodle push {shlex.quote(str(folder))}"
    return [*left_out(results, students), *([step] if students else [])]


def _hand_ins(folder: Path, pulled: PulledClass) -> Iterator[HandIn]:
    """Yield each student's files. They can be read until the next student's are asked for."""
    for student in pulled.students:
        if student.zip:
            path = folder / WORK_FOLDER / student.zip
            try:
                with path.open("rb") as stream:
                    yield HandIn(student.id, student.name, open_zip(student.id, stream, Budget()))
            except (OSError, Unreadable):
                raise SetupError(f"{path} is missing or damaged. Pull again to fetch it.") from None


def _submission(student: PulledStudent, work: Submission | None) -> Submission:
    if student.fault:
        reason = f"{student.fault} This student may have submitted"
        return not_in_download(student.id, student.name, reason)
    if work is None:
        work = Submission(student.id, student.name, status=Status.MISSING)
    else:
        seconds_late = max(0, student.time - student.due) if student.due else 0
        work = replace(work, status=Status(student.status), seconds_late=seconds_late, group=student.group)
        work = in_no_group(work) if student.in_no_group else work
    if student.has_later_draft:
        seen = f"These marks are for attempt {student.attempt + 1}. A later attempt is still a draft."
        work = for_review(work, "later-draft", "Should the draft be submitted, and marked instead?", seen)
    return not_due(work) if work.status != Status.SUBMITTED and student.is_open else work
