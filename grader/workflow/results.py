"""Turn stored verdicts into marks, by the weights, the policy and the decisions. No code is run."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from grader.marking.errors import SetupError
from grader.marking.kit_record import ask_if_passed_at_home
from grader.marking.marks.adjustments import add_comments, adjust_total
from grader.marking.marks.basis import GROUP_DIFFERS, group_differs, left_behind, older_adjustments, other_ids
from grader.marking.marks.decisions import Adjustment, Comment, Decision, Decisions, EditionChoice, Override
from grader.marking.marks.editions import awaiting_edition, one_item_for_edition
from grader.marking.marks.journal import FILE as OVERRIDES_FILE
from grader.marking.marks.overrides import override_problems, override_total
from grader.marking.marks.parts import UNMARKED, part_verdict, rubric_conflicts
from grader.marking.marks.policy import apply_policy
from grader.marking.results import (
    FORMAT,
    Results,
    ReviewItem,
    StudentResult,
    question_for_staff,
    student_result,
)
from grader.marking.slips import charge_for_slips
from grader.marking.store.ledger import Basis, Entry, Ledger, Marking
from grader.marking.verdict import ProblemHeading, Verdict
from grader.student.core.finding import Finding
from grader.student.core.hashing import digest
from grader.workflow.practice import as_practice

CONFLICT = "conflict"
_NOTHING_SENT = Verdict([Finding("no-submission", "Nothing was submitted.", cost=1)])


def jobs_of(ledger: Ledger, entry: Entry, decisions: Decisions) -> tuple[dict[str, str], str | None]:
    """The jobs that count for a student, and their edition if it is not the class's."""
    for choice in decisions.in_force(entry.submission.id, EditionChoice):
        if jobs := ledger.editions.get(digest(entry.work, choice.assignment)):
            return entry.jobs | jobs, choice.assignment
    return entry.jobs, None


def result_of(ledger: Ledger, marking: Marking, entry: Entry, decisions: Decisions) -> StudentResult:
    """Work out one student's marks, in the order that the desk's manual gives."""
    id = entry.submission.id
    if marking.practice:
        result = _as_judged(ledger, marking, entry, Decisions())
        return as_practice(apply_policy(result, entry.submission, marking.settings))
    adjustments = decisions.in_force(id, Adjustment)
    result = override_problems(_as_judged(ledger, marking, entry, decisions), decisions, marking, entry)
    result = add_comments(one_item_for_edition(result), decisions.in_force(id, Comment))
    result = apply_policy(result, entry.submission, marking.settings, adjustments)
    resubmitted = list(filter(ledger.resubmissions.get, entry.former_ids))
    doubts = list(left_behind(entry, decisions, resubmitted))
    result = override_total(replace(result, review=[*result.review, *doubts]), decisions, marking, entry)
    result = adjust_total(result, adjustments)

    review = [*(_conflict(rivals, marking) for rivals in decisions.conflicts(id)), *result.review]
    review += older_adjustments(decisions, marking, entry)
    for part in marking.parts:
        first, *_ = members = marking.sharing(entry, part.id)
        review += rubric_conflicts(part.id, id, decisions)
        review += group_differs(part.id, members, decisions)
        if first.submission.id != id:
            under = first.submission.id
            review = [
                replace(each, listed_under=under) if _is_shared(each, part.id) else each for each in review
            ]
    is_waiting = any(item.code == UNMARKED for item in review)
    result = replace(result, total=None if is_waiting else result.total, review=review)
    for choice in decisions.in_force(id, EditionChoice):  # This is last, so that no decision can close it.
        if choice.assignment not in (marking.assignment, jobs_of(ledger, entry, decisions)[1]):
            return awaiting_edition(result, choice.assignment)
    return result


def _is_shared(item: ReviewItem, part: str) -> bool:
    return item.problem == part and item.code in (UNMARKED, GROUP_DIFFERS)


def _as_judged(ledger: Ledger, marking: Marking, entry: Entry, decisions: Decisions) -> StudentResult:
    """The marks that the verdicts and the rubrics give."""
    submission, verdicts = entry.submission, []
    jobs, edition = jobs_of(ledger, entry, decisions)
    if edition:
        note = Finding("edition", f"Your work was marked as the edition that it was written for, {edition}.")
        submission = replace(submission, findings=(*submission.findings, note))
    for problem in marking.problems:
        verdict = ledger.verdicts[jobs[problem.id]] if problem.id in jobs else _NOTHING_SENT
        verdict = ask_if_passed_at_home(verdict, problem.id, submission)
        verdict = charge_for_slips(verdict, marking.settings.slips.cost)
        verdicts.append((replace(problem, title=verdict.title or problem.title), verdict))
    for part in marking.parts:
        is_due = submission.has_work or decisions.override(submission.id, part.id)
        verdict = part_verdict(part, submission.id, decisions) if is_due else _NOTHING_SENT
        verdicts.append((ProblemHeading(part.id, part.title, part.points), verdict))
    return student_result(submission, verdicts)


def _conflict(rivals: list[Decision], marking: Marking) -> ReviewItem:
    first = rivals[0]
    problem = first.problem if isinstance(first, Override) and first.problem in marking.points else None
    lines = (f"{each.signature}: {each}" for each in rivals)
    return question_for_staff(problem, CONFLICT, lines, "Which should stand? Until then, the first applies.")


def undecided(
    ledger: Ledger, marking: Marking, entry: Entry, decisions: Decisions, problem: str | None
) -> tuple[Basis, list[ReviewItem]]:
    """What a decision on a problem, a part or the total rests on, and the questions open without it."""
    id, parts = entry.submission.id, [part.id for part in marking.parts]
    others = decisions.narrowed(id, lambda d: d.subject != (Override.table, id, problem), other_ids(entry))
    result, work = result_of(ledger, marking, entry, others), marking.work_for(entry, problem)
    if problem:
        automatic = None if problem in parts else result.problems[problem].points
        return Basis(work, automatic, marking.points[problem]), result.review
    before_points = others.narrowed(id, lambda each: not (isinstance(each, Adjustment) and each.is_of_points))
    return Basis(work, result_of(ledger, marking, entry, before_points).total, result.out_of), result.review


def with_bases(ledger: Ledger, marking: Marking, decisions: Decisions) -> Marking:
    """Note what each decision that records no basis now rests on, before a new marking changes that.

    Such decisions are typed by hand, or come from an earlier release.
    """
    bases = dict(marking.bases)
    for entry in marking.entries:
        for each in decisions.in_force(entry.submission.id, Override):
            if each.automatic is None and each.key not in bases and each.problem in (None, *marking.points):
                with suppress(SetupError):  # The new marking may be what mends this.
                    bases[each.key] = undecided(ledger, marking, entry, decisions, each.problem)[0]
        for adjustment in decisions.in_force(entry.submission.id, Adjustment):
            if adjustment.out_of is None:
                bases.setdefault(adjustment.key, Basis(entry.work, None, sum(marking.points.values())))
    return replace(marking, bases=bases)


def results_of(ledger: Ledger, marking: Marking, decisions: Decisions) -> Results:
    students = [result_of(ledger, marking, entry, decisions) for entry in marking.entries]
    notes = [*marking.notes, *_unused(marking, decisions)]
    results = Results(FORMAT, marking.title, marking.partial, notes, students)
    return replace(results, containment=marking.containment, python=marking.python, practice=marking.practice)


def _unused(marking: Marking, decisions: Decisions) -> Iterator[str]:
    ids, problems = {entry.submission.id for entry in marking.entries}, {None, *marking.points}
    accounted_for = {*marking.left, *(id for entry in marking.entries for id in other_ids(entry))}
    for student in (student for student in decisions.students() if student not in accounted_for):
        for each in decisions.in_force(student, Decision):
            problem = each.problem if isinstance(each, Override) else None
            if student not in ids or (problem not in problems and not marking.partial):
                what = (problem or "total") if isinstance(each, Override) else each.table
                yield f"{OVERRIDES_FILE}: the entry for {student} ({what}) matches nothing that was marked."
