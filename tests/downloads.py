"""Zips, downloads and worksheets made for tests."""

import csv
import io
import json
import warnings
import zipfile

from grader.course_files import SUBMITTED_FILES
from grader.lms import read_class, write_uploads
from grader.marking.results import FORMAT, ProblemResult, Results, ReviewItem, StudentResult
from grader.reports.files import write_reports

HEADER = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
SUBMITTED = "Submitted for grading -  - "


def work(folder="", text="# placeholder\n"):
    return {folder + name: text for name in SUBMITTED_FILES}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` is a dict, or pairs; a name may be a ZipInfo."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive, warnings.catch_warnings(action="ignore"):
        for name, data in files.items() if isinstance(files, dict) else files:
            archive.writestr(zipfile.ZipInfo(name) if isinstance(name, str) else name, data, method)
    return packed.getvalue()


def write(path, content):
    """A dict becomes a zip or a folder, by the path's suffix."""
    if isinstance(content, dict) and path.suffix != ".zip":
        for name, data in content.items():
            write(path / name, data)
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    data = zipped(content) if isinstance(content, dict) else content
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def read(source, **class_list):
    return read_class(source, SUBMITTED_FILES, source / "results", **class_list)


def codes(submission):
    return {finding.code: finding.review for finding in submission.findings}


def worksheet_rows(*students, maximum="100.00"):
    """Each student is an id, a name, a status, and in a group assignment a group."""
    header = HEADER.split(",")
    header[4:4] = ["Group"] * (len(students[0]) > 3)
    rest = ["", maximum, "Yes", "Monday, 5 January 2026, 9:00 AM", "-", ""]
    return [
        header,
        *([f"Participant {id}", name, "a@example.com", *more, *rest] for id, name, *more in students),
    ]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def results_for(intake, totals, partial=False):
    """Out of 80, so that a grade that was not scaled shows."""
    students = [
        StudentResult(
            each.id,
            each.name,
            totals.get(each.id),
            80,
            [ReviewItem(None, f.code, f.message) for f in each.findings if f.review],
            [],
            {"p1": ProblemResult("First", totals.get(each.id), 80, 0, [])},
        )
        for each in intake.submissions
    ]
    return Results(FORMAT, "pacman", partial, [], students)


def upload(intake, results, folder):
    """Through JSON, as the results folder keeps it."""
    write_reports(results, folder)
    return "\n".join(write_uploads(json.loads(json.dumps(intake.uploads)), results, folder))
