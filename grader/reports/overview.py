"""The figures of a class: the spread of marks, each problem's results and the common mistakes."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean, median

from grader.marking.results import Explanation, StudentResult
from grader.reports.wording import title

_BANDS = 10
# Findings that cost points and name no cause: tallies, and what the staff decided.
_NOT_CAUSES = {"win-rate", "mean-score", "hidden-cases", "no-submission", "override", "hand-marked"}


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
    problems: list[str]  # the example's is first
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
    """The causes of lost points, each once however many problems it spoils, the most widespread first."""
    found: dict[str, list[tuple[StudentResult, str, float]]] = defaultdict(list)
    examples: dict[str, Explanation] = {}
    for student in students:
        for problem_id, problem in student.problems.items():
            for finding in problem.findings:
                # A slip has the code of its symptom, which differs between problems, and its cause as title.
                is_cause = finding.code not in _NOT_CAUSES or (finding.edits and finding.title)
                if finding.points_lost > 0 and is_cause:
                    found[title(finding)].append((student, problem_id, finding.points_lost))
                    examples.setdefault(title(finding), finding)
    mistakes = []
    for cause, cases in found.items():
        who = list({student.id: student for student, _, _ in cases}.values())
        problems = list(dict.fromkeys(problem for _, problem, _ in cases))
        loss = sum(lost for _, _, lost in cases) / len(who)
        mistakes.append(CommonLoss(problems, examples[cause].code, who, round(loss, 2), examples[cause]))
    return sorted(mistakes, key=lambda m: (-len(m.students), -m.mean_loss, m.problems, m.code))
