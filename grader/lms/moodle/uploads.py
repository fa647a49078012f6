"""Write the two files that Moodle takes back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from grader.lms.moodle.comments import full_comment, grade_out_of, short_comment
from grader.lms.roll import left_out, named
from grader.marking.marks.gate import cleared
from grader.marking.results import Results, StudentResult
from grader.marking.writing import replacing, write_atomically, write_zip
from grader.reports.feedback import feedback_files
from grader.reports.files import written_feedback
from grader.reports.spreadsheet import csv_text

_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f_<>:"/\\|?*]')  # Moodle splits the name at underscores
_RELEASE = '3. "Change marking state" to "Released". Until then, students see no grade and no feedback.'


@dataclass(frozen=True)
class Recipient:
    """A student or a group, to whom Moodle can send files."""

    id: str  # empty for the Default group, which can take none
    name: str
    members: list[str]


@dataclass(frozen=True)
class Uploads:
    header: list[str]
    rows: dict[str, list[str]]
    grade: int  # a column
    comments: int | None
    maximum: float | None  # None if no worksheet was given, and the rows are made from the download
    recipients: list[Recipient]
    workflow: bool = False  # whether marks must be released


def write(uploads: Uploads, results: Results, folder: Path) -> list[str]:
    students = cleared(results)
    shared = list(_shared_results(uploads.recipients, students))
    served = {id for recipient, _ in shared for id in recipient.members}
    rows = {
        id: _filled(row, uploads, results, students[id], has_file=id in served)
        for id, row in uploads.rows.items()
        if id in students
    }
    worksheet, feedback = folder / "moodle" / "worksheet.csv", folder / "moodle" / "feedback.zip"
    with replacing(feedback) as file:
        write_zip(file, _feedback_entries(results, shared, folder))
    if not uploads.rows:
        return ["This is a group assignment. Mark it again with --worksheet to get the grades to upload."]
    write_atomically(worksheet, csv_text([uploads.header, *rows.values()]))
    lines = left_out(results, rows)
    if above := [s.name for s in students.values() if s.id in rows and (s.total or 0) > s.out_of]:
        lines.append(f"Moodle takes no grade above the maximum, so that is what {named(above)} will get.")
    steps = [
        "In Moodle, on the assignment's Submissions page, in this order (the other way round loses grades):",
        f'1. "Upload grading worksheet": {worksheet} ({len(rows)} graded, out of '
        f'{uploads.maximum or results.students[0].out_of:g}). Tick "Allow updating records..." '
        "if you have uploaded before or opened anyone's grading form.",
        f'2. "Upload feedback files in a zip": {feedback}',
        *([_RELEASE] if uploads.workflow else []),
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
            if all(replace(other, id=first.id, name=first.name) == first for other in others):
                yield recipient, replace(first, id=recipient.id, name=recipient.name) if others else first


def _filled(
    row: list[str], uploads: Uploads, results: Results, student: StudentResult, has_file: bool
) -> list[str]:
    cells = list(row)
    cells[uploads.grade] = grade_out_of(student, uploads.maximum or student.out_of)
    if uploads.comments is not None:
        cells[uploads.comments] = (short_comment if has_file else full_comment)(results, student)
    return [cell.replace("\\", "&#92;") for cell in cells]  # one before a quote makes Moodle refuse the file
