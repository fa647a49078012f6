"""The figures of a class: the spread of marks, each problem's results and the common mistakes."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean, median

from grader.marking.marks.parts import subtotal, unmarked_parts
from grader.marking.results import Explanation, StudentResult
from grader.reports.wording import title

_BANDS = 10
# Findings that cost points and name no cause: tallies, and what the staff decided.
_NOT_CAUSES = {"win-rate", "mean-score", "hidden-cases", "no-submission", "override", "hand-marked"}
# Codes that many different mistakes share, though a cause may be suggested.
_SYMPTOMS = {"crashed", "syntax-error", "rule-broken", "not-the-search", "wrong-value", "wrong-trace"}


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

    left_out: list[str]  # the parts that some still wait for. Until then, totals are without them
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
    losses = [
        (student, id, finding)
        for student in students
        for id, problem in student.problems.items()
        for finding in problem.findings
        if finding.points_lost > 0 and (finding.code not in _NOT_CAUSES or (finding.edits and finding.title))
    ]
    # A slip's title names its edit. Its code names the mistake if that is a known one, or else a symptom.
    known = {each.code for _, _, each in losses if any(part.kind == "cause" for part in each.parts)}
    known -= _SYMPTOMS | _NOT_CAUSES
    found = defaultdict(list)
    for student, id, finding in sorted(losses, key=lambda loss: bool(loss[2].edits)):
        found[finding.code if finding.code in known else title(finding)].append((student, id, finding))
    mistakes = []
    for cases in found.values():
        who = list({student.id: student for student, _, _ in cases}.values())
        problems = list(dict.fromkeys(problem for _, problem, _ in cases))
        loss, example = sum(each.points_lost for _, _, each in cases) / len(who), cases[0][2]
        mistakes.append(CommonLoss(problems, example.code, who, round(loss, 2), example))
    return sorted(mistakes, key=lambda m: (-len(m.students), -m.mean_loss, m.problems, m.code))
