"""Bring the stored verdicts of a class up to date, and turn them into results."""

import sys
from dataclasses import asdict, replace

from grader.marking.assignment import Assignment, Verdict
from grader.marking.jobs import Job, Progress, Workers, run_jobs
from grader.marking.marks.overrides import FILE as OVERRIDES_FILE
from grader.marking.marks.overrides import Overrides, override_problems, override_total
from grader.marking.marks.policy import apply_policy
from grader.marking.marks.slips import charge_for_slips
from grader.marking.results import FORMAT, Results, StudentResult, student_result
from grader.marking.sandbox.child import Limits
from grader.marking.store.ledger import Entry, Ledger, Marking
from grader.marking.store.spool import Spool, SpooledList
from grader.marking.submission import Status, Submission
from grader.student.core.finding import Finding
from grader.student.core.hashing import digest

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
    conditions = asdict(limits), sys.version_info[:2]
    with ledger.together():
        works = [ledger.keep_files(dict(submission.files)) for submission in submissions]
    for original, downloaded in zip(submissions, works, strict=True):
        work, submission = _with_resubmission(ledger, original, downloaded)
        keys = {}
        for problem in assignment.problems if submission.status != Status.MISSING else ():
            key = keys[problem.id] = digest(work, problem.fingerprint, *conditions)
            verdict = ledger.verdict(key)
            if again or not (verdict and verdict.marked):
                todo[key] = Job(problem, work, submission.files)
        as_sent = replace(original, files={})
        as_marked = as_sent if submission is original else replace(submission, files={})
        entries.append(Entry(as_marked, work, as_sent, downloaded, keys))
    run_jobs(assignment, todo, limits, workers, ledger.keep_job, progress)
    return entries


def _with_resubmission(ledger: Ledger, submission: Submission, downloaded: str) -> tuple[str, Submission]:
    """Swap in any files given to `pacgrade remark`. They stand until the download's files change."""
    resubmission = ledger.resubmission(submission.id)
    if not resubmission or resubmission.replaces != downloaded or resubmission.work == downloaded:
        return downloaded, submission
    note = Finding("resubmission", "These marks are for files that were handed in again.")
    files = ledger.files(resubmission.work)
    findings = (note, *resubmission.findings)
    seconds_late = submission.seconds_late if submission.status == Status.SUBMITTED else None
    handed_in = Submission(submission.id, submission.name, files, findings, Status.SUBMITTED, seconds_late)
    return resubmission.work, handed_in


def result_of(ledger: Ledger, marking: Marking, entry: Entry, overrides: Overrides) -> StudentResult:
    """Work out one student's marks from stored verdicts, weights, policy and overrides. No code is run."""
    verdicts = [(p, ledger.verdict(entry.jobs.get(p.id, "")) or _NOTHING_SENT) for p in marking.problems]
    verdicts = [(p, charge_for_slips(verdict, marking.settings.slips.cost)) for p, verdict in verdicts]
    result = override_problems(student_result(entry.submission, verdicts), overrides, entry.work)
    result = apply_policy(result, entry.submission, marking.settings)
    return override_total(result, overrides, entry.work, marking.partial)


def moved_marks(ledger: Ledger, earlier: Marking, marking: Marking) -> list[str]:
    """A note on whose unchanged files were judged again and now earn another mark, as after an upgrade."""
    before = {(entry.submission.id, entry.work): entry for entry in earlier.entries}
    moves = []
    for entry in marking.entries:
        old = before.get((entry.submission.id, entry.work))
        if old and old.jobs != entry.jobs:
            was, now = (result_of(ledger, marking, each, {}).problems for each in (old, entry))
            moved = [
                f"{id} {was[id].points:g} to {now[id].points:g}"
                for id in now
                if id in old.jobs and None not in (was[id].points, now[id].points)
                if was[id].points != now[id].points
            ]
            moves += [f"{entry.submission.id} ({', '.join(moved)})"] if moved else []
    return [f"Marked again, the same files earn other marks: {'; '.join(moves)}."] if moves else []


def results_of(ledger: Ledger, marking: Marking, overrides: Overrides) -> Results:
    spool = Spool()
    students = [_spooled(result_of(ledger, marking, entry, overrides), spool) for entry in marking.entries]
    ids, problems = {student.id for student in students}, {None, *(p.id for p in marking.problems)}
    unused = [
        f"{OVERRIDES_FILE}: the entry for {student} ({problem or 'total'}) matches nothing that was marked."
        for student, problem in overrides
        if student not in ids or (problem not in problems and not marking.partial)
    ]
    notes = [*marking.notes, *unused]
    return Results(FORMAT, marking.assignment, marking.partial, notes, students, marking.containment)


def _spooled(result: StudentResult, spool: Spool) -> StudentResult:
    problems = {id: replace(p, findings=SpooledList(spool, p.findings)) for id, p in result.problems.items()}
    return replace(result, problems=problems)
