"""Turn verdicts into marks. These classes are the format of results.json."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from grader.marking.assignment import ProblemHeading, Verdict
from grader.marking.submission import Submission

FORMAT = 1


@dataclass(frozen=True)
class Explanation:
    code: str
    message: str
    points_lost: float
    replay: dict[str, Any] | None = None


@dataclass(frozen=True)
class ReviewItem:
    problem: str | None  # None for the submission as a whole
    code: str
    message: str


@dataclass(frozen=True)
class ProblemResult:
    title: str
    points: float | None  # None if the marker failed
    out_of: float
    cpu_seconds: float
    findings: Sequence[Explanation]


@dataclass(frozen=True)
class StudentResult:
    id: str
    name: str
    total: float | None  # None if the marker failed, or the policy gives this student no grade
    out_of: float
    review: list[ReviewItem]
    findings: list[Explanation]  # about the whole submission: repairs, a late penalty, an override
    problems: dict[str, ProblemResult]


@dataclass(frozen=True)
class Results:
    format: int
    assignment: str
    partial: bool  # only some of the problems were marked
    notes: list[str]
    students: list[StudentResult]
    containment: str = ""  # the level at which student code was run


def student_result(submission: Submission, verdicts: list[tuple[ProblemHeading, Verdict]]) -> StudentResult:
    problems = {problem.id: _problem_result(problem, verdict) for problem, verdict in verdicts}
    findings = [
        (None, submission.findings),
        *((problem.id, verdict.findings) for problem, verdict in verdicts),
    ]
    return StudentResult(
        id=submission.id,
        name=submission.name,
        total=total_of(problems),
        out_of=sum(result.out_of for result in problems.values()),
        review=[ReviewItem(where, f.code, f.message) for where, some in findings for f in some if f.review],
        findings=[Explanation(finding.code, finding.message, 0) for finding in submission.findings],
        problems=problems,
    )


def total_of(problems: dict[str, ProblemResult]) -> float | None:
    points = [result.points for result in problems.values() if result.points is not None]
    return round(sum(points), 2) if len(points) == len(problems) else None


def with_total(
    result: StudentResult, total: float | None, code: str, message: str, review: bool = False
) -> StudentResult:
    """Change a total, and say why."""
    lost = 0 if total is None or result.total is None else round(result.total - total, 2)
    return replace(
        result,
        total=total,
        findings=[*result.findings, Explanation(code, message, lost)],
        review=[*result.review, *[ReviewItem(None, code, message)] * review],
    )


def _problem_result(problem: ProblemHeading, verdict: Verdict) -> ProblemResult:
    """The running total is what is rounded, so the losses shown add up to the mark exactly."""
    explanations = []
    share_lost, points = 0.0, problem.points
    for finding in verdict.findings:
        share_lost = min(1.0, share_lost + finding.cost)
        left = round(problem.points * (1 - share_lost), 2)
        explanations.append(
            Explanation(finding.code, finding.message, round(points - left, 2), finding.replay)
        )
        points = left
    cpu_seconds = round(verdict.cpu_seconds, 2)
    return ProblemResult(
        problem.title, points if verdict.marked else None, problem.points, cpu_seconds, explanations
    )
