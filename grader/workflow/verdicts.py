"""Bring the stored verdicts of a class up to date."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace

from grader.marking.judging.assignment import Assignment, MarkedProblem
from grader.marking.judging.jobs import Job, Progress, Workers, run_jobs
from grader.marking.limits import Limits
from grader.marking.sandbox.machine import pythons_to_try
from grader.marking.store.ledger import Entry, Ledger
from grader.marking.submission import Status, Submission
from grader.marking.verdict import Verdict
from grader.student.core.finding import Finding
from grader.student.core.hashing import digest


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
    reused: Mapping[tuple[str, str], str] | None = None,
) -> list[Entry]:
    """Run the jobs that have no verdict yet, or with `again` all of them. Equal files share a job.

    `reused` has, by work and problem, the jobs that are to stand even if they are out of date.
    """
    entries = []
    todo: dict[str, Job] = {}
    with ledger.together():
        kept = [keep_work(ledger, submission.files) for submission in submissions]
    for original, (downloaded, documents) in zip(submissions, kept, strict=True):
        work, submission = _with_resubmission(ledger, original, downloaded, documents)
        keys = {}
        for problem in assignment.problems if submission.status != Status.MISSING else ():
            key = keys[problem.id] = (reused or {}).get((work, problem.id)) or job_key(work, problem, limits)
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
    return bool(verdict.pythons_tried) and not set(pythons_to_try(limits)) <= set(verdict.pythons_tried)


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


def work_of(submission: Submission) -> str:
    """The name under which a submission's code is stored."""
    return digest(dict(CodeOnly(submission.files)))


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
    handed_in = replace(submission, files=files, findings=findings, status=Status.SUBMITTED, zip_comment="")
    return resubmission.work, replace(handed_in, seconds_late=seconds_late)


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
