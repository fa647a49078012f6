"""Write the two files that Moodle takes back."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, Field

from grader.lms.moodle.comments import full_comment, grade_out_of, short_comment
from grader.lms.roll import ClassList, left_out, named
from grader.marking.marks.gate import cleared
from grader.marking.results import Results, StudentResult
from grader.marking.writing import replacing, write_atomically, write_zip
from grader.reports.feedback import feedback_files
from grader.reports.files import written_feedback
from grader.reports.spreadsheet import csv_text

_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f_<>:"/\\|?*]')  # Moodle splits the name at underscores
_RELEASE = '3. "Change marking state" to "Released". Until then, students see no grade and no feedback.'
_NO_WORKSHEET = (
    "No grades were written to upload, since Moodle's maximum grade is not known. In Moodle, choose "
    '"Download grading worksheet". Then mark again with --worksheet FILE, which runs no code again.'
)


class Recipient(BaseModel):
    """A student or a group, to whom Moodle can send files."""

    id: str  # empty for the Default group, which can take none
    name: str
    members: list[str]


class Uploads(ClassList):
    recipients: list[Recipient]
    header: list[str] = Field(default_factory=list)
    rows: dict[str, list[str]] = Field(default_factory=dict)
    grade: int = 0  # a column
    comments: int | None = None
    maximum: float | None = None  # None if no worksheet was given
    workflow: bool = False  # whether marks must be released

    def forget(self, id: str) -> None:
        self.rows.pop(id, None)
        for recipient in self.recipients:
            recipient.members = [each for each in recipient.members if each != id]
        self.recipients = [recipient for recipient in self.recipients if recipient.members]

    def write(self, results: Results, folder: Path) -> list[str]:
        students = cleared(results)
        if results.practice:
            students = {each.id: each for each in results.students if each.total is not None}
        shared = list(_shared_results(self.recipients, students))
        worksheet, feedback = folder / "moodle" / "worksheet.csv", folder / "moodle" / "feedback.zip"
        with replacing(feedback) as file:
            write_zip(file, _feedback_entries(results, shared, folder))
        if results.practice:
            return [f'To send the feedback, with no grade: "Upload feedback files in a zip": {feedback}']
        if not self.maximum:
            return [_NO_WORKSHEET]
        served = {id for recipient, _ in shared for id in recipient.members}
        rows = {id: list(row) for id, row in self.rows.items() if id in students}
        for id, row in rows.items():
            row[self.grade] = grade_out_of(students[id], self.maximum)
            if self.comments is not None:
                row[self.comments] = (short_comment if id in served else full_comment)(results, students[id])
        # A backslash before a quote makes Moodle refuse the file.
        escaped = ([cell.replace("\\", "&#92;") for cell in row] for row in rows.values())
        write_atomically(worksheet, csv_text([self.header, *escaped]))
        lines = left_out(results, rows)
        if above := [s.name for s in students.values() if s.id in rows and (s.total or 0) > s.out_of]:
            lines.append(f"Moodle takes no grade above the maximum, so that is what {named(above)} will get.")
        steps = [
            "In Moodle, on the assignment's Submissions page, in this order (the other way loses grades):",
            f'1. "Upload grading worksheet": {worksheet} ({len(rows)} graded, out of {self.maximum:g}). Tick '
            '"Allow updating records..." if you have uploaded before or opened anyone\'s grading form.',
            f'2. "Upload feedback files in a zip": {feedback}',
            *([_RELEASE] if self.workflow else []),
        ]
        return [*lines, *(steps if rows else [])]


def _feedback_entries(
    results: Results, shared: list[tuple[Recipient, StudentResult]], folder: Path
) -> Iterator[tuple[str, str | bytes]]:
    written = written_feedback(results, folder)
    for recipient, result in shared:
        name = _UNSAFE_IN_NAMES.sub(" ", recipient.name[:60]).strip(".~ ") or "Participant"
        files = feedback_files(results, result) if recipient.members[1:] else written(result.id)
        for file, content in files.items():
            yield f"{name}_{recipient.id}_assignsubmission_file/{file}", content


def _shared_results(
    recipients: list[Recipient], students: dict[str, StudentResult]
) -> Iterator[tuple[Recipient, StudentResult]]:
    """Pair each recipient with the result for its file. A group has one only if all its members' agree."""
    for recipient in recipients:
        if recipient.id and all(id in students for id in recipient.members):
            first, *others = (students[id] for id in recipient.members)
            if all(_marks(other) == _marks(first) for other in others):
                yield recipient, replace(first, id=recipient.id, name=recipient.name) if others else first


def _marks(student: StudentResult) -> tuple[object, ...]:
    return student.total, student.review, student.findings, student.problems
