"""Turn stored verdicts into marks, by the weights, the policy and the decisions. No code is run."""

from collections.abc import Iterator
from dataclasses import replace

from grader.marking.kit_record import ask_if_passed_at_home
from grader.marking.marks.adjustments import add_comments, adjust_total
from grader.marking.marks.decisions import Adjustment, Comment, Decision, Decisions, EditionChoice, Override
from grader.marking.marks.editions import one_item_for_edition
from grader.marking.marks.journal import FILE as OVERRIDES_FILE
from grader.marking.marks.overrides import override_problems, override_total
from grader.marking.marks.parts import UNMARKED, part_verdict
from grader.marking.marks.policy import apply_policy
from grader.marking.results import FORMAT, Results, ReviewItem, StudentResult, student_result
from grader.marking.slips import charge_for_slips
from grader.marking.spool import Spool, SpooledList
from grader.marking.store.ledger import Entry, Ledger, Marking
from grader.marking.submission import Status
from grader.marking.verdict import ProblemHeading, Verdict
from grader.student.core.finding import Finding, Part, as_text, words

CONFLICT = "conflict"
_NOTHING_SENT = Verdict([Finding("no-submission", "Nothing was submitted.", cost=1)])


def jobs_of(ledger: Ledger, entry: Entry, decisions: Decisions) -> tuple[dict[str, str], str | None]:
    """The jobs that count for a student, and their edition if it is not the class's."""
    for choice in decisions.in_force(entry.submission.id, EditionChoice):
        if jobs := ledger.edition(entry.work, choice.assignment):
            return entry.jobs | jobs, choice.assignment
    return entry.jobs, None


def result_of(ledger: Ledger, marking: Marking, entry: Entry, decisions: Decisions) -> StudentResult:
    """Work out one student's marks from stored verdicts, weights, policy and decisions. No code is run."""
    submission, id = entry.submission, entry.submission.id
    jobs, edition = jobs_of(ledger, entry, decisions)
    if edition:
        note = Finding("edition", f"Your work was marked as the edition that it was written for, {edition}.")
        submission = replace(submission, findings=(*submission.findings, note))
    verdicts = [
        (p, ledger.verdict_of(jobs[p.id]) if p.id in jobs else _NOTHING_SENT) for p in marking.problems
    ]
    verdicts = [(p, ask_if_passed_at_home(verdict, p.id, submission)) for p, verdict in verdicts]
    verdicts = [(p, charge_for_slips(verdict, marking.settings.slips.cost)) for p, verdict in verdicts]
    has_work = submission.status in (Status.SUBMITTED, Status.DRAFT)
    for part in marking.parts:
        is_due = has_work or decisions.override(id, part.id)
        verdict = part_verdict(part, id, decisions) if is_due else _NOTHING_SENT
        verdicts.append((ProblemHeading(part.id, part.title, part.points), verdict))

    adjustments = decisions.in_force(id, Adjustment)
    result = override_problems(student_result(submission, verdicts), decisions, marking, entry)
    result = add_comments(one_item_for_edition(result), decisions.in_force(id, Comment))
    result = apply_policy(result, submission, marking.settings, adjustments)
    result = adjust_total(override_total(result, decisions, entry.work, marking.partial), adjustments)
    is_waiting = any(item.code == UNMARKED for item in result.review)
    review = [*(_conflict(rivals, marking) for rivals in decisions.conflicts(id)), *result.review]
    return replace(result, total=None if is_waiting else result.total, review=review)


def _conflict(rivals: list[Decision], marking: Marking) -> ReviewItem:
    first = rivals[0]
    problem = first.problem if isinstance(first, Override) and first.problem in marking.points else None
    question = Part("question", "Which should stand? Until then, the first applies.")
    parts = [*(words(f"{each.signature}: {each}") for each in rivals), question]
    return ReviewItem(problem, CONFLICT, as_text(parts), "Decisions in conflict", parts)


def moved_marks(ledger: Ledger, earlier: Marking, marking: Marking) -> list[str]:
    """A note on whose unchanged files were judged again and now earn another mark, as after an upgrade."""
    before = {(entry.submission.id, entry.work): entry for entry in earlier.entries}
    moves = []
    for entry in marking.entries:
        old = before.get((entry.submission.id, entry.work))
        if old and old.jobs != entry.jobs:
            was, now = (result_of(ledger, marking, each, Decisions()).problems for each in (old, entry))
            moved = [
                f"{id} {was[id].points:g} to {now[id].points:g}"
                for id in now
                if id in old.jobs and None not in (was[id].points, now[id].points)
                if was[id].points != now[id].points
            ]
            moves += [f"{entry.submission.id} ({', '.join(moved)})"] if moved else []
    return [f"Marked again, the same files earn other marks: {'; '.join(moves)}."] if moves else []


def results_of(ledger: Ledger, marking: Marking, decisions: Decisions) -> Results:
    spool = Spool()
    students = [_spooled(result_of(ledger, marking, entry, decisions), spool) for entry in marking.entries]
    notes = [*marking.notes, *_unused(marking, decisions)]
    for rivals in decisions.conflicts(None):
        listed = " / ".join(f"{each.signature}: {each}" for each in rivals)
        notes.append(f"Changes to a rubric are in conflict, and the first applies. {listed}")
    return Results(
        FORMAT, marking.title, marking.partial, notes, students, marking.containment, marking.python
    )


def _unused(marking: Marking, decisions: Decisions) -> Iterator[str]:
    ids, problems = {entry.submission.id for entry in marking.entries}, {None, *marking.points}
    for student in decisions.students():
        for each in decisions.in_force(student, Decision):
            problem = each.problem if isinstance(each, Override) else None
            if student not in ids or (problem not in problems and not marking.partial):
                what = (problem or "total") if isinstance(each, Override) else each.table
                yield f"{OVERRIDES_FILE}: the entry for {student} ({what}) matches nothing that was marked."


def _spooled(result: StudentResult, spool: Spool) -> StudentResult:
    problems = {id: replace(p, findings=SpooledList(spool, p.findings)) for id, p in result.problems.items()}
    return replace(result, problems=problems)
