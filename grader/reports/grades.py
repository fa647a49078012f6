"""grades.csv: one row per student."""

import csv
import io

from grader.marking.results import Results
from grader.reports.wording import partial_notice


def grades_csv(results: Results) -> str:
    """With a BOM, without which Excel misreads accents. A problem with no mark is an empty cell."""
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(["id", "name", *results.students[0].problems, "total", "out_of", "review", "note"])
    for student in results.students:
        points = [*(problem.points for problem in student.problems.values()), student.total, student.out_of]
        review = dict.fromkeys(f"{item.problem or 'all'} {item.code}" for item in student.review)
        writer.writerow(
            [
                *map(_as_text, (student.id, student.name)),
                *("" if value is None else f"{value:g}" for value in points),
                "; ".join(review),
                partial_notice(results),
            ]
        )
    return "\ufeff" + sheet.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run these as formulas."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
