"""An open results folder: what was marked and decided, and the results that follow."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignments import build_assignment
from grader.lms.roll import named
from grader.marking.errors import SetupError
from grader.marking.judging.assignment import Assignment
from grader.marking.marks.decisions import Decisions
from grader.marking.marks.journal import FILE as OVERRIDES
from grader.marking.marks.journal import IF_MEANT, Journal
from grader.marking.results import Results, StudentResult
from grader.marking.settings import HandMarkedPart
from grader.marking.store.database import BACKUP, FILE
from grader.marking.store.ledger import Entry, Ledger, Marking
from grader.marking.store.locks import locked
from grader.reports.changes import moves_since_written
from grader.reports.files import write_reports
from grader.workflow.forgotten import refuse_forgotten
from grader.workflow.memory import Memory
from grader.workflow.platforms import withdraw_uploads, write_uploads
from grader.workflow.results import jobs_of, result_of, results_of


@dataclass(frozen=True)
class Published:
    """The results that were written, and how to upload them: `print(*published.upload_steps)`."""

    results: Results
    upload_steps: list[str]


def publish(ledger: Ledger, marking: Marking, out: Path) -> Published:
    """Write a stored marking's reports and uploads: `publish(marked.ledger, marked.marking, out)`."""
    return ResultsFolder(out, ledger, marking, ledger.marking_revision()).publish()


@dataclass
class ResultsFolder:
    """Reads and publishes a marking. `deciding.py`, `remarking.py` and `forgetting.py` change one."""

    folder: Path
    ledger: Ledger
    marking: Marking
    revision: object = None  # of the stored marking, when it was read

    def __post_init__(self) -> None:
        self.journal = Journal(self.folder)
        self._by_id = {entry.submission.id: entry for entry in self.marking.entries}
        self._editions: dict[str, Assignment] = {}

    @property
    def decisions(self) -> Decisions:
        """What overrides.toml now holds: `marked.decisions.about("48201")`."""
        return self.journal.read()

    def refresh(self) -> None:
        """Take in any marking that has finished since the folder was opened."""
        if (revision := self.ledger.marking_revision()) != self.revision:
            self.marking, self.revision = self.ledger.marking() or self.marking, revision
            self._by_id = {entry.submission.id: entry for entry in self.marking.entries}
            self._editions = {}

    def publish(self) -> Published:
        """Write the reports and the files to upload again: `marked.publish().results`."""
        with locked(self.folder, "reports"):
            self.refresh()
            return self.write(self.results())

    def write(self, results: Results) -> Published:
        """The caller holds the lock on the reports. If this fails, no file is left to upload."""
        try:
            write_reports(results, self.folder)
            Journal(self.folder).keep_copy()
            if not (self.folder / BACKUP / FILE).exists():
                self.ledger.back_up(self.folder)
            return Published(results, write_uploads(self.marking.uploads, results, self.folder))
        except BaseException:
            withdraw_uploads(self.folder)
            raise

    def results(self) -> Results:
        """The results as they now stand, without writing them: `marked.results().students`."""
        self.check_decisions()
        results = results_of(self.ledger, self.marking, self.decisions)
        return replace(results, notes=[*results.notes, *self.journal.notes])

    def check_decisions(self) -> None:
        """Raises SetupError if decisions have vanished. With no copy, only the last results can tell."""
        refuse_forgotten(self.folder, self.marking, self.folder)  # as after a `forget` that was interrupted
        if self.journal.check():
            return
        moves = moves_since_written(results_of(self.ledger, self.marking, self.decisions), self.folder)
        if decided := [move.text for move in moves if move.was_decided]:
            raise SetupError(
                f"{self.folder / OVERRIDES} no longer gives the marks that were decided, so none are "
                f"written: {named(decided)}.\nRestore the file. {IF_MEANT}"
            )
        if os.access(self.folder, os.W_OK):
            self.journal.keep_copy()

    def find(self, student: str) -> Entry:
        """Find a student by id, or by a name that only one of them has: `marked.find("48201")`."""
        if entry := self._by_id.get(student) or self._by_id.get(student := student.strip()):
            return entry
        found = [e for e in self.marking.entries if e.submission.name.casefold() == student.casefold()]
        if not found:
            raise SetupError(f"There is no student '{student}'. The ids are in {self.folder / 'grades.csv'}.")
        if len(found) > 1:
            ids = ", ".join(entry.submission.id for entry in found)
            raise SetupError(f"Several students are called '{student}'. Give one of their ids: {ids}.")
        return found[0]

    def result(self, entry: Entry, decisions: Decisions | None = None) -> StudentResult:
        """One student's marks as they now stand: `marked.result(entry).total`."""
        return result_of(self.ledger, self.marking, entry, decisions or self.decisions)

    def code(self, entry: Entry) -> dict[str, bytes]:
        """The Python files that were marked: `marked.code(entry)["p1.py"]`."""
        return self.ledger.files(entry.work)

    def document(self, entry: Entry, name: str) -> bytes:
        """One of the files in `entry.documents`: `marked.document(entry, "report.pdf")`."""
        return self.ledger.document(entry.documents[name])

    def jobs(self, entry: Entry) -> tuple[dict[str, str], str | None]:
        """The jobs that count for a student, and their edition if it is not the class's."""
        return jobs_of(self.ledger, entry, self.decisions)

    def out_of(self, problem: str | None) -> float:
        """What a problem or a part is worth; with None, the whole."""
        points = self.marking.points
        if problem and problem not in points:
            raise SetupError(f"No problem '{problem}' was marked. Choose from: {', '.join(points)}.")
        return points[problem] if problem else sum(points.values())

    def part(self, id: str | None) -> HandMarkedPart | None:
        """The hand-marked part with this id, if there is one: `marked.part("report")`."""
        return next((part for part in self.marking.parts if part.id == id), None)

    def assignment(self, edition: str | None = None) -> Assignment:
        """The class's assignment, or another edition of it, with this folder's secret, cases and settings."""
        name = edition or self.marking.assignment
        if name not in self._editions:
            memory, secret = Memory(self.folder, self.marking, self.ledger), self.ledger.secret() or ""
            only, settings = [problem.id for problem in self.marking.problems], self.marking.settings
            self._editions[name] = build_assignment(
                edition or memory.assignment, secret, memory.cases, only, settings
            )
        return self._editions[name]
