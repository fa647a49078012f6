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
from grader.student.core.hashing import digest
from grader.workflow.resubmissions import with_resubmission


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
    has_documents: bool = False,
) -> list[Entry]:
    """Run the jobs that have no verdict yet, or with `again` all of them. Equal files share a job.

    `reused` has, by work and problem, the jobs that are to stand even if they are out of date.
    `has_documents` is whether any other files than code were read.
    """
    entries = []
    todo: dict[str, Job] = {}
    with ledger.together():
        kept = [ledger.keep_work(submission.files) for submission in submissions]
    for original, (downloaded, documents) in zip(submissions, kept, strict=True):
        as_sent = replace(original, files={})
        as_downloaded = documents if has_documents else None
        entry = Entry(
            as_sent, downloaded, as_sent, downloaded, {}, documents, downloaded_documents=as_downloaded
        )
        entry = with_resubmission(ledger, entry)
        files = CodeOnly(original.files) if entry.work == downloaded else ledger.files(entry.work)
        for problem in assignment.problems if entry.submission.status != Status.MISSING else ():
            key = (reused or {}).get((entry.work, problem.id)) or job_key(entry.work, problem, limits)
            entry.jobs[problem.id], verdict = key, ledger.verdict(key)
            if again or not (verdict and verdict.marked) or _has_new_python(verdict, limits):
                todo[key] = Job(problem, entry.work, files)
        entries.append(entry)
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
