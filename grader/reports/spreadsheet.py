"""Write grades.csv, and any CSV, so that a spreadsheet opens it safely."""

import csv
import io
from collections.abc import Iterable

from grader.marking.marks.overrides import label
from grader.marking.results import Results, StudentResult
from grader.reports.wording import partial_notice


def grades_csv(results: Results) -> str:
    """The student number and the address come last, and only if the platform gave any."""
    students, note = results.students, partial_notice(results)
    given = [name for name in ("student_number", "email") if any(getattr(each, name) for each in students)]
    heading = ["id", "name", *students[0].problems, "total", "out_of", "review", "note", *given]
    rows = ([*_cells(each), note, *(getattr(each, name) for name in given)] for each in students)
    return csv_text([heading, *rows])


def _cells(student: StudentResult) -> list[str]:
    """One student's row. No mark is an empty cell."""
    points = [*(problem.points for problem in student.problems.values()), student.total, student.out_of]
    review = dict.fromkeys(map(label, student.review))
    return [student.id, student.name, *("" if p is None else f"{p:g}" for p in points), "; ".join(review)]


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    """Write rows as CSV, with the BOM without which Excel misreads accents."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    return "\ufeff" + text.getvalue()


def _as_text(cell: str) -> str:
    """Quote a cell that a spreadsheet would run as a formula. A lone dash is Moodle's "no date"."""
    return "'" + cell if cell != "-" and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
