"""Write the two files that Moodle takes back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from grader.lms.moodle.comments import full_comment, grade_out_of, short_comment
from grader.lms.roll import late_cautions, left_out, named
from grader.marking.gate import cleared
from grader.marking.results import Results, StudentResult
from grader.marking.writing import replacing, write_atomically, write_zip
from grader.reports.feedback import feedback_files
from grader.reports.files import written_feedback
from grader.reports.spreadsheet import csv_text

_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f_<>:"/\\|?*]')  # Moodle splits the name at underscores
_ALLOW_UPDATING = (
    "Allow updating records that have been modified more recently in Moodle than in the spreadsheet"
)
_RELEASE = '3. "Change marking state" to "Released". Until then, students see no grade and no feedback.'
_REOPENING = (
    "If attempts reopen automatically or until pass, use `pacgrade moodle pull` instead: the files would "
    "land on the new, empty attempt, and uploading a grade again would use that attempt up."
)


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
        worksheet.unlink(missing_ok=True)
        return ["This is a group assignment. Mark it again with --worksheet to get the grades to upload."]
    write_atomically(worksheet, csv_text([uploads.header, *rows.values()]))
    if not rows:
        return left_out(results, rows)
    return [
        *left_out(results, rows),
        *late_cautions(results),
        *_doubts(uploads, results, [students[id] for id in rows]),
        _REOPENING,
        "In Moodle, on the assignment's Submissions page, in this order (the other way round loses grades):",
        f'1. "Upload grading worksheet": {worksheet} ({len(rows)} graded, out of '
        f'{uploads.maximum or results.students[0].out_of:g}). Tick "{_ALLOW_UPDATING}" '
        "if you have uploaded before or opened anyone's grading form.",
        f'2. "Upload feedback files in a zip": {feedback}',
        *([_RELEASE] if uploads.workflow else []),
    ]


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


def _doubts(uploads: Uploads, results: Results, students: list[StudentResult]) -> Iterator[str]:
    if above := [student.name for student in students if (student.total or 0) > student.out_of]:
        yield f"Moodle takes no grade above the maximum, so that is what is uploaded for {named(above)}."
    if uploads.maximum is None:
        yield (
            "Mark again with --worksheet, which runs nothing twice. The worksheet below is right only if "
            f"Moodle is in English, the maximum grade is {results.students[0].out_of:g}, "
            "and students did not submit in groups."
        )
