"""The class that the desk's tests use, and ways to read what was written about it."""

import json
import zipfile

import pytest

from tests.fixtures.downloads import SUBMITTED, as_csv, read_csv, worksheet_rows, write, zipped
from tests.fixtures.page_samples import MARKUP
from tests.helpers import ROOT, pacgrade, students

NIM = ROOT / "examples" / "nim"
RIGHT = {name: (NIM / "solutions" / name).read_text() for name in ("p1.py", "p2.py")}
RENAMED = RIGHT | {"p2.py": RIGHT["p2.py"].replace("def choose_move", "def chose_move") + f"# {MARKUP}\n"}
PDF = b"%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\n"
DOCX = zipped({"word/document.xml": "<w:p><w:t>One &amp; two.</w:t></w:p><w:p><w:t>Three.</w:t></w:p>"})
SETTINGS = """
late.percent_per_day = 10
[[part]]
id = "report"
title = "Report"
points = 10
files = ["report.*"]
rubric = [{ id = "no-results", cost = 4, text = "It gives no win rates." }]
"""
# 11 is right. 12 and 13 sent the same code, with a function misnamed. 14 is right, and two days late.
CLASS = {
    (11, "Ann", SUBMITTED): RIGHT | {"report.pdf": PDF, "page.svg": "<svg onload='throw 1'/>"},
    (12, "Bo", SUBMITTED): RENAMED | {"report.md": f"Caf\xe9 {MARKUP}"},
    (13, "Cy", SUBMITTED): RENAMED,
    (14, "Di", "Submitted for grading - 1 day 5 hours late -  - "): RIGHT | {"Answers.docx": DOCX},
    (15, "Ed", "No submission -  - "): {},
}


def write_course(folder):
    for (id, name, _), files in CLASS.items():
        write(folder / "download" / f"{name}_{id}_assignsubmission_file", files)
    write(folder / "sheet.csv", as_csv(worksheet_rows(*CLASS, maximum="110.00")))
    write(folder / "settings.toml", SETTINGS)
    return folder


def mark(course, *options):
    given = "--worksheet", course / "sheet.csv", "--settings", course / "settings.toml", "--assignment", NIM
    return pacgrade("mark", course / "download", "--out", course / "out", "--secret", "s", *given, *options)


def done(*arguments):
    run = pacgrade(*arguments)
    assert run.exit_code == 0, run.stderr
    return run.stdout


def refused(*arguments):
    run = pacgrade(*arguments)
    assert run.exit_code == 2, run.stdout
    return run.stderr


def queue(out):
    items = ((id, item) for id, student in students(out).items() for item in student["review"])
    return {(id, item["problem"], item["code"]) for id, item in items if item["code"] != "unmarked-part"}


def feedback(out, id):
    return " ".join((out / "feedback" / f"{id}.txt").read_text("utf-8").split())


def total(out, id):
    """A student's total, once every file is seen to give the same, and every lost point to be explained."""
    student = students(out)[id]
    points = student["total"]
    (row,) = (row for row in read_csv(out / "grades.csv") if row["id"] == id)
    uploaded = {row["Identifier"]: row["Grade"] for row in read_csv(out / "moodle" / "worksheet.csv")}
    if points is None:
        assert (row["total"], uploaded.get(f"Participant {id}")) == ("", None)
        return None
    out_of, problems = student["out_of"], student["problems"].values()
    assert float(row["total"]) == points
    assert feedback(out, id).startswith(f"{student['name']}: {points:g} out of {out_of:g}")
    with zipfile.ZipFile(out / "moodle" / "feedback.zip") as archive:
        sent = {name: archive.read(name) for name in archive.namelist()}
    page = sent.get(f"{student['name']}_{id}_assignsubmission_file/feedback.html")
    if student["review"] or json.loads((out / "results.json").read_bytes())["partial"]:
        assert (uploaded.get(f"Participant {id}"), page) == (None, None)
    else:
        assert float(uploaded[f"Participant {id}"]) == pytest.approx(min(points, out_of) * 110 / out_of)
        assert page == (out / "feedback" / f"{id}.html").read_bytes()
    findings = [*student["findings"], *(finding for problem in problems for finding in problem["findings"])]
    assert points + sum(finding["points_lost"] for finding in findings) == pytest.approx(out_of)
    return points
