"""The folder that `pull` writes: a list of the class, and a zip of each one's files. `mark` reads it."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, StringConstraints, ValidationError

from grader.lms.roll import ClassList, Joined, for_review, in_no_group, left_out, not_due, not_in_download
from grader.marking.errors import SetupError
from grader.marking.intake.limits import Budget, Unreadable
from grader.marking.intake.reading import HandIn, read_all
from grader.marking.intake.zips import open_zip
from grader.marking.marks.gate import cleared
from grader.marking.results import Results
from grader.marking.saved_text import read_bytes
from grader.marking.submission import Status, Submission
from grader.reports.terminal import program
from grader.reports.wording import count

CLASS_FILE = "moodle-pull.json"
WORK = "work"
ZIP_NAME = r"u?[0-9]+-[0-9a-f]{12}\.zip"

Record = TypeVar("Record", bound=BaseModel)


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
    student_number: str = ""
    email: str = ""


class PulledClass(ClassList):
    format: Literal[1]
    address: str
    students: list[PulledStudent]  # empty until the first pull has finished

    @property
    def activity(self) -> str:
        return self.address

    def forget(self, id: str) -> None:
        # A group's zip is named after one member.
        self.students = [each.model_copy(update={"zip": None}) for each in self.students if each.id != id]

    def write(self, results: Results, folder: Path) -> list[str]:
        command, students = f"{program()} moodle push {shlex.quote(str(folder))}", cleared(results)
        if results.practice:
            return [f"To send the feedback, with no grade: {command}"]
        step = f"To send {count(len(students), 'grade')}: {command}"
        return [*left_out(results, students), *([step] if students else [])]


def is_pulled(folder: Path) -> bool:
    return (folder / CLASS_FILE).is_file()


def read_pulled(folder: Path) -> PulledClass:
    return read_record(folder / CLASS_FILE, PulledClass, "Delete it, and pull again.")


def read_record(path: Path, model: type[Record], remedy: str, copy: str | None = None) -> Record:
    """Read one of the JSON files that `pull` and `push` keep, or else the `copy` of its text."""
    try:
        return model.model_validate_json(copy or read_bytes(path))
    except ValidationError as error:
        if any(fault["loc"] == ("format",) and fault["type"] != "missing" for fault in error.errors()):
            raise SetupError(f"{path} was written by a newer pacgrade. Upgrade to open it.") from None
        raise SetupError(f"{path} is damaged: {error.errors()[0]['msg']}. {remedy}") from None


def read_submissions(
    folder: Path, expected: tuple[str, ...], documents: list[str] | None, practice: bool
) -> Joined:
    if not (pulled := read_pulled(folder)).students:
        raise SetupError(f"The pull into {folder} has not finished. Give its command again to resume.")
    works = {work.id: work for work in read_all(_hand_ins(folder, pulled), expected, documents)}
    return [_submission(each, works.get(each.id), practice) for each in pulled.students], [], pulled


def _hand_ins(folder: Path, pulled: PulledClass) -> Iterator[HandIn]:
    """Yield each student's files. They can be read until the next student's are asked for."""
    for student in pulled.students:
        if student.zip:
            path = folder / WORK / student.zip
            try:
                with path.open("rb") as stream:
                    yield HandIn(student.id, student.name, open_zip(student.id, stream, Budget()))
            except (OSError, Unreadable):
                raise SetupError(f"{path} is missing or damaged. Pull again to fetch it.") from None


def _submission(student: PulledStudent, sent: Submission | None, practice: bool) -> Submission:
    work = sent or Submission(student.id, student.name, status=Status.MISSING)
    work = replace(work, student_number=student.student_number, email=student.email)
    if student.fault:
        return not_in_download(work, f"{student.fault} This student may have submitted")
    if sent:
        seconds_late = max(0, student.time - student.due) if student.due else 0
        work = replace(work, status=Status(student.status), seconds_late=seconds_late, group=student.group)
        work = in_no_group(work) if student.in_no_group else work
    if student.has_later_draft:
        seen = f"These marks are for attempt {student.attempt + 1}. A later attempt is still a draft."
        work = for_review(work, "later-draft", "Should the draft be submitted, and marked instead?", seen)
    may_yet_submit = work.status != Status.SUBMITTED and student.is_open
    return not_due(work) if may_yet_submit and not practice else work  # Drafts are what is practised with.
