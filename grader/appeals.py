"""What a program can do with a results folder: decide, mark a student again, play a game again."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from grader.marking.calls import Calls
from grader.marking.errors import SetupError
from grader.marking.judging.jobs import Progress
from grader.marking.judging.problem import open_link
from grader.marking.sandbox.machine import limits_here
from grader.marking.sandbox.pythons import installed
from grader.marking.store.database import Store, was_marked
from grader.marking.store.ledger import Entry, Ledger
from grader.marking.verdict import Rerun
from grader.workflow import deciding, remarking
from grader.workflow.folder import ResultsFolder


class MarkedClass(ResultsFolder):
    """An open results folder. After a change, `marked.publish()` writes the reports and uploads again."""

    def override(
        self, entry: Entry, problem: str | None, points: float | None, reason: str, by: str | None = None
    ) -> list[str]:
        """Set a mark, or with no `points` keep it, and give cautions. See `open_results` for a use."""
        before = self.result(entry)
        deciding.decide(self, [deciding.draft(self, entry, problem, points, reason)], by)
        return deciding.cautions(self, entry, before)

    def remark(self, entry: Entry, new_files: Path | None, jobs: int, progress: Progress) -> list[str]:
        """Mark a student or their `new_files` again, and give cautions: `remark(entry, None, 1, print)`."""
        return remarking.remark(self, entry, new_files, jobs, progress)

    def games(self, entry: Entry, problem: str) -> Calls:
        """The record of each case or game that was run for a problem: `marked.games(entry, "p4")`."""
        self.out_of(problem)
        return self.ledger.calls(self.jobs(entry)[0].get(problem, ""))

    def play_again(self, entry: Entry, problem: str, number: int) -> Rerun:
        """Run one of those again, counting from 1: `marked.play_again(entry, "p4", 3).text`."""
        calls, (jobs, edition) = self.games(entry, problem), self.jobs(entry)
        if not 1 <= number <= len(calls):
            raise SetupError(f"{entry.submission.id} has {len(calls)} games on record for {problem}.")
        limits, assignment = limits_here(self.marking.settings), self.assignment(edition)
        if (python := self.ledger.verdicts[jobs[problem]].python) in installed():
            limits = replace(limits, python=python)
        declared = next(each for each in assignment.problems if each.id == problem)
        with open_link(assignment, declared, self.code(entry), limits, threading.Event()) as link:
            return declared.again(link, calls[number - 1])


@contextmanager
def open_results(folder: Path) -> Iterator[MarkedClass]:
    """Open a results folder. Others may have it open too: only a change takes a lock, and briefly.

    with open_results(Path("results")) as marked:
        marked.override(marked.find("48201"), "p4", 12, "Agreed on appeal.")
        marked.publish()
    """
    with Store(folder) as store:
        ledger = Ledger(store)
        revision, marking = ledger.marking_revision(), ledger.marking()
        if not marking and was_marked(folder):
            raise store.damaged("the class list is gone")
        if not marking:
            raise SetupError(f"The marking in {folder} has not finished. Give its command again to resume.")
        yield MarkedClass(folder, ledger, marking, revision)
