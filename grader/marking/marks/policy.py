"""Apply the course's rules for late work, drafts and students who sent nothing."""

import math
from collections.abc import Sequence
from dataclasses import replace

from grader.marking.marks.decisions import Adjustment
from grader.marking.results import StudentResult, with_total
from grader.marking.settings import LatePolicy, Settings
from grader.marking.submission import Status, Submission
from grader.student.core.finding import Finding

_SECONDS_PER_DAY = 24 * 60 * 60
_DRAFT = "You uploaded this work as a draft, but did not submit it."


def apply_policy(
    result: StudentResult, submission: Submission, settings: Settings, adjustments: Sequence[Adjustment] = ()
) -> StudentResult:
    """Apply the rules, allowing for any extension or waiver among the student's `adjustments`."""
    if submission.status == Status.MISSING:
        total = 0 if settings.policy.no_submission == "zero" else None
        return with_total(result, total, Finding("no-submission", "Nothing was submitted."))
    if submission.status == Status.NOT_RECEIVED:
        return replace(result, total=None)
    if any(each.kind == "waiver" for each in adjustments):
        return result
    if submission.status == Status.DRAFT:
        match settings.policy.drafts:
            case "no-grade":
                return with_total(result, None, Finding("draft", f"{_DRAFT} So it has no grade."))
            case "zero":
                return with_total(result, 0, Finding("draft", f"{_DRAFT} A draft gets no points."))
            case choice:
                message = f"{_DRAFT} We still marked it."
                question = "Should this draft count?" if choice == "review" else None
                result = with_total(result, result.total, Finding("draft", message, question=question))
    late = submission.seconds_late
    extension = round(_SECONDS_PER_DAY * sum(each.amount for each in adjustments if each.kind == "extension"))
    return _apply_lateness(result, None if late is None else late - extension, settings.late)


def _apply_lateness(result: StudentResult, seconds_late: int | None, rule: LatePolicy) -> StudentResult:
    if result.total is None or not (rule.percent_per_day or rule.most_days is not None):
        return result
    if seconds_late is None:
        message = "This work may be late, but we do not know by how much. We took no points off."
        return with_total(result, result.total, Finding("late", message, question="Was it late?"))
    days = math.ceil((seconds_late - 60 * rule.grace_minutes) / _SECONDS_PER_DAY)
    if days <= 0:
        return result
    lateness = f"Late by {days} day{'s' if days > 1 else ''} (part of a day counts as a day)"
    if rule.most_days is not None and days > rule.most_days:
        message = f"{lateness}. The course accepts no more than {rule.most_days}."
        return with_total(result, 0, Finding("late", message))
    percent = min(100, days * rule.percent_per_day)
    total = round(result.total * (1 - percent / 100), 2)
    return with_total(result, total, Finding("late", f"{lateness}. We took off {percent:g}% of the mark."))
