"""Apply the decisions that leave the problems' marks alone: adjustments to the total, and comments."""

from dataclasses import replace

from grader.marking.marks.decisions import Adjustment, Comment
from grader.marking.results import StudentResult, explanation, with_total
from grader.student.core.finding import Finding, Place

_TITLES = {"extension": "Extension", "waiver": "No penalty", "points": "Adjustment", "bonus": "Bonus"}


def adjust_total(result: StudentResult, adjustments: list[Adjustment]) -> StudentResult:
    """Add or take points, together and between 0 and the maximum; then any bonus, which may pass it."""
    unclamped = result.total or 0
    for each in sorted(adjustments, key=lambda each: list(_TITLES).index(each.kind)):
        total = result.total
        if total is not None and each.kind == "points":
            unclamped += each.amount
            total = round(max(0, min(unclamped, result.out_of)), 2)
        elif total is not None and each.kind == "bonus":
            total = round(total + each.amount, 2)
        result = with_total(result, total, Finding("adjustment", str(each), title=_TITLES[each.kind]))
    return result


def add_comments(result: StudentResult, comments: list[Comment]) -> StudentResult:
    for comment in sorted(comments, key=lambda each: (each.file, each.line)):
        place = Place(comment.file, comment.line, comment.source)
        said = explanation(Finding("comment", comment.text, place=place), 0)
        if comment.problem and (problem := result.problems.get(comment.problem)):
            commented = replace(problem, findings=[*problem.findings, said])
            result = replace(result, problems=result.problems | {comment.problem: commented})
        else:
            result = replace(result, findings=[*result.findings, said])
    return result
