"""Bring the stored verdicts of a class up to date, and turn them into results."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace

from grader.marking.assignment import Assignment, MarkedProblem, ProblemHeading, Verdict
from grader.marking.jobs import Job, Progress, Workers, run_jobs
from grader.marking.kit_record import ask_if_passed_at_home
from grader.marking.marks.adjustments import add_comments, adjust_total
from grader.marking.marks.decisions import Adjustment, Comment, Decision, Decisions, EditionChoice, Override
from grader.marking.marks.editions import one_item_for_edition
from grader.marking.marks.journal import FILE as OVERRIDES_FILE
from grader.marking.marks.overrides import override_problems, override_total
from grader.marking.marks.parts import UNMARKED, part_verdict
from grader.marking.marks.policy import apply_policy
from grader.marking.marks.slips import charge_for_slips
from grader.marking.results import FORMAT, Results, ReviewItem, StudentResult, student_result
from grader.marking.sandbox.child import Limits
from grader.marking.store.ledger import Entry, Ledger, Marking
from grader.marking.store.spool import Spool, SpooledList
from grader.marking.submission import Status, Submission
from grader.student.core.finding import Finding, Part, as_text, words
from grader.student.core.hashing import digest

CONFLICT = "conflict"
_NOTHING_SENT = Verdict([Finding("no-submission", "Nothing was submitted.", cost=1)])


def set_up_notes(ledger: Ledger, assignment: Assignment) -> list[str]:
    """Collect the notes on the set-up. A new problem is prepared now, so that its faults show early."""
    for problem in assignment.problems:
        if ledger.notes(problem.fingerprint) is None:
            ledger.keep_notes(problem.fingerprint, list(problem.prepared.notes))
    return [note for problem in assignment.problems for note in ledger.notes(problem.fingerprint) or ()]


def update_verdicts(
    ledger: Ledger,
    assignment: Assignment,
    submissions: list[Submission],
    limits: Limits,
    workers: Workers | int,
    progress: Progress,
    again: bool = False,
) -> list[Entry]:
    """Run the jobs that have no verdict yet, or with `again` all of them. Equal files share a job."""
    entries = []
    todo: dict[str, Job] = {}
    with ledger.together():
        kept = [keep_work(ledger, submission.files) for submission in submissions]
    for original, (downloaded, documents) in zip(submissions, kept, strict=True):
        work, submission = _with_resubmission(ledger, original, downloaded, documents)
        keys = {}
        for problem in assignment.problems if submission.status != Status.MISSING else ():
            key = keys[problem.id] = job_key(work, problem, limits)
            verdict = ledger.verdict(key)
            if again or not (verdict and verdict.marked) or _has_new_python(verdict, limits):
                todo[key] = Job(problem, work, CodeOnly(submission.files))
        as_sent = replace(original, files={})
        as_marked = as_sent if submission is original else replace(submission, files={})
        entries.append(Entry(as_marked, work, as_sent, downloaded, keys, documents))
    run_jobs(assignment, todo, limits, workers, ledger.keep_job, progress)
    return entries


def job_key(work: str, problem: MarkedProblem, limits: Limits) -> str:
    """Name a verdict by all that it depends on."""
    return digest(
        work, problem.fingerprint, asdict(replace(limits, other_pythons=None)), sys.version_info[:2]
    )


def _has_new_python(verdict: Verdict, limits: Limits) -> bool:
    """Whether the code crashed, and a Python has since been installed on which it might not."""
    return bool(verdict.pythons_tried) and not set(limits.pythons_to_try()) <= set(verdict.pythons_tried)


class CodeOnly(Mapping[str, bytes]):
    """The Python among a submission's files, which are left on disk until they are needed."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files

    def __getitem__(self, name: str) -> bytes:
        return self._files[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._files if name.endswith(".py"))

    def __len__(self) -> int:
        return len([*iter(self)])


def keep_work(ledger: Ledger, files: Mapping[str, bytes]) -> tuple[str, dict[str, str]]:
    """Store a submission's code and its documents apart, so that a new report runs no code again."""
    code = dict(CodeOnly(files))
    return ledger.keep_files(code), ledger.keep_documents({n: files[n] for n in files if n not in code})


def _with_resubmission(
    ledger: Ledger, submission: Submission, downloaded: str, documents: dict[str, str]
) -> tuple[str, Submission]:
    """Swap in any files given to `pacgrade remark`, updating `documents`, until the code changes."""
    resubmission = ledger.resubmission(submission.id)
    if not resubmission or resubmission.replaces != downloaded:
        return downloaded, submission
    documents |= resubmission.documents
    if resubmission.work == downloaded:
        return downloaded, submission
    note = Finding("resubmission", "These marks are for files that were handed in again.")
    files = ledger.files(resubmission.work)
    findings = (note, *resubmission.findings)
    seconds_late = submission.seconds_late if submission.status == Status.SUBMITTED else None
    handed_in = Submission(submission.id, submission.name, files, findings, Status.SUBMITTED, seconds_late)
    return resubmission.work, handed_in


def mark_as_edition(
    ledger: Ledger,
    edition: Assignment,
    work: str,
    limits: Limits,
    workers: Workers | int,
    progress: Progress,
    again: bool = False,
) -> None:
    """Judge stored files as another edition, for use while an `EditionChoice` is in force."""
    submission = Submission("", "", ledger.files(work))
    (entry,) = update_verdicts(ledger, edition, [submission], limits, workers, progress, again)
    ledger.keep_edition(work, edition.name, entry.jobs)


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
