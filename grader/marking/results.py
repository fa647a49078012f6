"""Turn verdicts into marks. These classes are the format of results.json."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from grader.marking.submission import Submission
from grader.marking.verdict import ProblemHeading, Verdict
from grader.student.core.finding import Change, Finding, Part, Place, as_text, words

FORMAT = 1


@dataclass(frozen=True)
class Explanation:
    """A finding as the student gets it, without the staff's question: `problem.findings[0].message`."""

    code: str
    message: str
    points_lost: float
    replay: dict[str, Any] | None = None
    title: str = ""  # if the code does not read well as one
    parts: Sequence[Part] = field(default_factory=list)  # the message, piece by piece, and any "method"
    place: Place | None = None
    edits: Sequence[Change] = field(default_factory=list)  # if it is a proven slip
    held_back: bool = False  # the points are only withheld, until a person has looked


@dataclass(frozen=True)
class ReviewItem:
    """A finding that needs a person, as the staff get it: `student.review[0].code`."""

    problem: str | None  # None for the submission as a whole
    code: str
    message: str
    title: str = ""
    parts: Sequence[Part] = field(default_factory=list)  # the message in pieces; any question comes last
    edition: str = ""  # of the assignment, if the work was written for another
    listed_under: str = ""  # the id of another member of the group, whose item settles this one too


@dataclass(frozen=True)
class ProblemResult:
    """One student's mark on one problem, and the findings behind it: `student.problems["p1"].points`."""

    title: str
    points: float | None  # None if the marker failed, or a hand-marked part has no mark yet
    out_of: float
    cpu_seconds: float
    findings: Sequence[Explanation]
    python: str = ""  # the version that ran the code


@dataclass(frozen=True)
class StudentResult:
    """One student's marks, feedback and items for review: `results.students[0].total`."""

    id: str
    name: str
    total: float | None  # None if a problem or part has no mark, or the policy gives this student no grade
    out_of: float
    review: list[ReviewItem]
    findings: list[Explanation]  # about the whole submission: repairs, a late penalty, an override
    problems: dict[str, ProblemResult]
    student_number: str = field(default="", compare=False)  # these two if the platform gives them
    email: str = field(default="", compare=False)  # A group's members have equal results, whatever these are.


@dataclass(frozen=True)
class Results:
    """The marks of a whole class: `mark(source, out).results.students`."""

    format: int
    assignment: str
    partial: bool  # only some of the problems were marked
    notes: list[str]
    students: list[StudentResult]
    containment: str = ""  # the level at which student code was run
    python: str = ""  # the course's version
    practice: bool = False  # a round before the deadline: the marks are estimates, and never grades


def question_for_staff(problem: str | None, code: str, lines: Iterable[str], question: str) -> ReviewItem:
    parts = [*map(words, lines), Part("question", question)]
    return ReviewItem(problem, code, as_text(parts), parts=parts)


def student_result(submission: Submission, verdicts: list[tuple[ProblemHeading, Verdict]]) -> StudentResult:
    problems = {problem.id: _problem_result(problem, verdict) for problem, verdict in verdicts}
    findings = [(None, submission.findings), *((p.id, verdict.findings) for p, verdict in verdicts)]
    return StudentResult(
        id=submission.id,
        name=submission.name,
        total=total_of(problems),
        out_of=sum(result.out_of for result in problems.values()),
        review=[_review_item(where, f) for where, some in findings for f in some if f.review],
        findings=[explanation(finding, 0) for finding in submission.findings if finding.parts],
        problems=problems,
        student_number=submission.student_number,
        email=submission.email,
    )


def total_of(problems: dict[str, ProblemResult]) -> float | None:
    points = [result.points for result in problems.values() if result.points is not None]
    return round(sum(points), 2) if len(points) == len(problems) else None


def with_total(result: StudentResult, total: float | None, why: Finding) -> StudentResult:
    """Change a total, and say why."""
    lost = 0 if total is None or result.total is None else round(result.total - total, 2)
    review = [*result.review, _review_item(None, why)] if why.review else result.review
    return replace(result, total=total, findings=[*result.findings, explanation(why, lost)], review=review)


def explanation(finding: Finding, lost: float) -> Explanation:
    return Explanation(
        finding.code,
        finding.message,
        lost,
        finding.replay,
        finding.title,
        list(finding.parts),
        finding.place,
        list(finding.edits),
        finding.held_back and lost > 0,
    )


def _review_item(problem: str | None, finding: Finding) -> ReviewItem:
    parts = [*finding.parts, Part("question", finding.question)] if finding.question else list(finding.parts)
    message = as_text(parts, for_staff=True)
    return ReviewItem(problem, finding.code, message, finding.title, parts, finding.edition)


def _problem_result(problem: ProblemHeading, verdict: Verdict) -> ProblemResult:
    """Turn costs into points. The running total is what is rounded, so the losses add up exactly."""
    explanations = []
    share_lost, points = 0.0, problem.points
    for finding in verdict.findings:
        share_lost = min(1.0, share_lost + finding.cost)
        left = round(problem.points * (1 - share_lost), 2)
        if finding.parts or finding.cost or not finding.review:  # else it is only a question for the staff
            explanations.append(explanation(finding, round(points - left, 2)))
        points = left
    mark = points if verdict.marked else None
    seconds = round(verdict.cpu_seconds, 2)
    return ProblemResult(problem.title, mark, problem.points, seconds, explanations, verdict.python)
