"""grades.csv: one row per student."""

from grader.marking.marks.overrides import label
from grader.marking.results import Results, StudentResult
from grader.reports.spreadsheet import csv_text
from grader.reports.wording import partial_notice


def grades_csv(results: Results) -> str:
    heading = ["id", "name", *results.students[0].problems, "total", "out_of", "review", "note"]
    return csv_text([heading, *([*_cells(student), partial_notice(results)] for student in results.students)])


def _cells(student: StudentResult) -> list[str]:
    """No mark is an empty cell."""
    points = [*(problem.points for problem in student.problems.values()), student.total, student.out_of]
    review = dict.fromkeys(map(label, student.review))
    return [student.id, student.name, *("" if p is None else f"{p:g}" for p in points), "; ".join(review)]
