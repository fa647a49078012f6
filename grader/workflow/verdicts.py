"""Bring the stored verdicts of a class up to date."""

import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

from grader.marking.judging.assignment import Assignment, MarkedProblem
from grader.marking.judging.jobs import Job, Progress, Workers, run_jobs
from grader.marking.limits import Limits
from grader.marking.marks.decisions import EditionChoice
from grader.marking.sandbox.machine import limits_here, pythons_to_try
from grader.marking.spool import Spool, SpooledFiles
from grader.marking.store.ledger import Entry
from grader.marking.submission import Status, Submission
from grader.student.core.hashing import digest
from grader.workflow.folder import ResultsFolder
from grader.workflow.resubmissions import with_resubmission

Jobs = Mapping[tuple[str, str], str]  # by work and problem


@dataclass(frozen=True)
class Marker:
    """Runs a folder's jobs that have no verdict yet, or with `again` all of them. Equal files share a job."""

    marked: ResultsFolder
    workers: Workers | int
    progress: Progress
    again: bool = False

    def take_in(self, submission: Submission, has_documents: bool) -> Entry:
        """Store a student's files. `has_documents` is whether any others than code were read."""
        work, documents = self.marked.ledger.keep_work(submission.files)
        sent = replace(submission, files={})
        entry = Entry(sent, work, sent, work, {}, documents, documents if has_documents else None)
        return with_resubmission(self.marked.ledger, entry)

    def judge(self, assignment: Assignment, entries: list[Entry], limits: Limits, standing: Jobs) -> None:
        """Fill in the entries' jobs. Those that are `standing` are used even if they are out of date."""
        ledger, spool, todo = self.marked.ledger, Spool(), {}
        for entry in (entry for entry in entries if entry.submission.status != Status.MISSING):
            files = None
            for problem in assignment.problems:
                key = standing.get((entry.work, problem.id)) or job_key(entry.work, problem, limits)
                entry.jobs[problem.id] = key
                if self.again or not self._is_settled(key, limits):
                    files = files or SpooledFiles(spool, ledger.files(entry.work))
                    todo[key] = Job(problem, entry.work, files)
        run_jobs(assignment, todo, limits, self.workers, ledger.keep_job, self.progress)

    def judge_editions(self, entry: Entry, *editions: str) -> None:
        """Judge a student's files here as these editions, or else as any that the staff chose for them."""
        choices = self.marked.decisions.in_force(entry.submission.id, EditionChoice)
        for name in editions or [choice.assignment for choice in choices]:
            edition = self.marked.assignment(name)
            other = replace(entry, submission=Submission("", ""), jobs={})
            self.judge(edition, [other], limits_here(self.marked.marking.settings), {})
            self.marked.ledger.editions[digest(entry.work, edition.name)] = other.jobs

    def _is_settled(self, job: str, limits: Limits) -> bool:
        """It is not if the code crashed, and a Python has since been installed on which it might not."""
        if not (verdict := self.marked.ledger.verdicts.get(job)) or not verdict.marked:
            return False
        return not verdict.pythons_tried or set(pythons_to_try(limits)) <= set(verdict.pythons_tried)


def job_key(work: str, problem: MarkedProblem, limits: Limits) -> str:
    """Name a verdict by all that it depends on."""
    terms = asdict(replace(limits, other_pythons=None))
    return digest(work, problem.fingerprint, terms, sys.version_info[:2])
