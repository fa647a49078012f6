"""The figures of a class: the spread of marks, each problem's results and the common mistakes."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean, median

from grader.marking.results import Explanation, StudentResult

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
class CommonLoss:
    problem: str
    code: str
    students: list[StudentResult]
    mean_loss: float  # among those students
    example: Explanation


@dataclass(frozen=True)
class Overview:
    """The figures, without the students who submitted nothing."""

    submitted: int
    graded: int
    mean: float | None
    median: float | None
    full_marks: int
    bands: list[Band]
    problems: list[ProblemSummary]
    mistakes: list[CommonLoss]  # the most widespread first


def overview(everyone: list[StudentResult]) -> Overview:
    students = [s for s in everyone if not any(finding.code == "no-submission" for finding in s.findings)]
    totals = [student.total for student in students if student.total is not None]
    out_of = everyone[0].out_of
    return Overview(
        submitted=len(students),
        graded=len(totals),
        mean=round(fmean(totals), 1) if totals else None,
        median=round(median(totals), 2) if totals else None,
        full_marks=sum(total >= out_of for total in totals),
        bands=_bands(students, out_of),
        problems=[_problem(students, id, p.title, p.out_of) for id, p in everyone[0].problems.items()],
        mistakes=_mistakes(students),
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


def _mistakes(students: list[StudentResult]) -> list[CommonLoss]:
    """What cost points, the most widespread first. An override is no mistake."""
    found: dict[tuple[str, str], list[tuple[StudentResult, float]]] = defaultdict(list)
    examples: dict[tuple[str, str], Explanation] = {}
    for student in students:
        for problem_id, problem in student.problems.items():
            for finding in problem.findings:
                if finding.points_lost > 0 and finding.code != "override":
                    found[problem_id, finding.code].append((student, finding.points_lost))
                    examples.setdefault((problem_id, finding.code), finding)
    mistakes = []
    for (problem_id, code), cases in found.items():
        who = list({student.id: student for student, _ in cases}.values())
        loss = sum(lost for _, lost in cases) / len(who)
        mistakes.append(CommonLoss(problem_id, code, who, round(loss, 2), examples[problem_id, code]))
    return sorted(mistakes, key=lambda m: (-len(m.students), -m.mean_loss, m.problem, m.code))
