"""The figures of a class: the spread of marks, and each problem's results."""

from statistics import fmean, median
from typing import NamedTuple

from grader.marking.marks.parts import subtotal, unmarked_parts
from grader.marking.results import StudentResult
from grader.reports.difficulties import difficulties

_BANDS = 10
_NO_WORK = {"no-submission", "not-due", "not-in-download"}


class Band(NamedTuple):
    """Totals from `low` up to, but not including, `high`. The top band includes full marks."""

    low: float
    high: float
    students: list[StudentResult]


class ProblemSummary:
    """The mean on one problem, and how many have full marks, some or none."""

    def __init__(self, id: str, out_of: float, students: list[StudentResult]) -> None:
        marks = [points for student in students if (points := student.problems[id].points) is not None]
        self.mean = round(fmean(marks), 1) if marks else None
        self.full = sum(points >= out_of for points in marks)
        self.some = sum(0 < points < out_of for points in marks)
        self.none = len(marks) - self.full - self.some


class Overview:
    """The figures leave out the students whose work is not here, and the parts that some still wait for."""

    def __init__(self, everyone: list[StudentResult]) -> None:
        students = [s for s in everyone if _NO_WORK.isdisjoint(_codes(s))]
        self.left_out = {part for student in everyone for part in unmarked_parts(student)}
        self.subtotals = {student.id: subtotal(student, self.left_out) for student in everyone}
        totals = {s.id: total for s in students if (total := self.subtotals[s.id].total) is not None}
        out_of = self.subtotals[everyone[0].id].out_of
        self.submitted, self.graded = len(students), len(totals)
        self.mean = round(fmean(totals.values()), 1) if totals else None
        self.median = round(median(totals.values()), 2) if totals else None
        self.full_marks = sum(total >= out_of for total in totals.values())
        self.problems = {id: ProblemSummary(id, p.out_of, students) for id, p in everyone[0].problems.items()}
        self.mistakes = difficulties(students)

        edges = [round(out_of * index / _BANDS, 2) for index in range(_BANDS + 1)]
        self.bands = [Band(edges[index], edges[index + 1], []) for index in range(_BANDS)]
        for id, total in totals.items():
            self.bands[sum(total >= edge for edge in edges[1:-1])].students.append(self.subtotals[id])


def _codes(student: StudentResult) -> list[str]:
    return [finding.code for finding in student.findings] + [item.code for item in student.review]
