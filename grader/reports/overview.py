"""The figures of a class: the spread of marks, each problem's results and the common mistakes."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean, median

from grader.marking.marks.parts import subtotal, unmarked_parts
from grader.marking.results import Explanation, StudentResult
from grader.reports.difficulties import Difficulty, difficulties

_BANDS = 10


@dataclass(frozen=True)
class Band:
    """Totals from `low` up to, but not including, `high`. The top band includes full marks."""

    low: float
    high: float
    students: list[StudentResult]


@dataclass(frozen=True)
class ProblemSummary:
    id: str
    title: str
    out_of: float
    mean: float | None
    full: int
    some: int
    none: int


@dataclass(frozen=True)
class Overview:
    """The figures, without the students who submitted nothing."""

    left_out: list[str]  # the parts that some still wait for. Until then, totals are without them
    submitted: int
    graded: int
    mean: float | None
    median: float | None
    full_marks: int
    bands: list[Band]
    problems: list[ProblemSummary]
    mistakes: list[Difficulty]


def overview(everyone: list[StudentResult]) -> Overview:
    students = [s for s in everyone if not any(finding.code == "no-submission" for finding in s.findings)]
    left_out = list(dict.fromkeys(part for student in everyone for part in unmarked_parts(student)))
    summed = [subtotal(student, left_out) for student in students]
    totals = [student.total for student in summed if student.total is not None]
    out_of = subtotal(everyone[0], left_out).out_of
    return Overview(
        left_out=left_out,
        submitted=len(students),
        graded=len(totals),
        mean=round(fmean(totals), 1) if totals else None,
        median=round(median(totals), 2) if totals else None,
        full_marks=sum(total >= out_of for total in totals),
        bands=_bands(summed, out_of),
        problems=[_problem(students, id, p.title, p.out_of) for id, p in everyone[0].problems.items()],
        mistakes=difficulties(students),
    )


def _bands(students: list[StudentResult], out_of: float) -> list[Band]:
    edges = [round(out_of * index / _BANDS, 2) for index in range(_BANDS + 1)]
    bands = [Band(edges[index], edges[index + 1], []) for index in range(_BANDS)]
    for student in students:
        if student.total is not None:
            bands[sum(student.total >= edge for edge in edges[1:-1])].students.append(student)
    return bands


def _problem(students: list[StudentResult], id: str, title: str, out_of: float) -> ProblemSummary:
    marks = [points for student in students if (points := student.problems[id].points) is not None]
    full = sum(points >= out_of for points in marks)
    some = sum(0 < points < out_of for points in marks)
    mean = round(fmean(marks), 1) if marks else None
    return ProblemSummary(id, title, out_of, mean, full, some, len(marks) - full - some)
