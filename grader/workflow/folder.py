"""An open results folder: what was marked and decided, and the results that follow."""

from dataclasses import dataclass
from pathlib import Path

from grader.assignments import build_assignment
from grader.marking.errors import SetupError
from grader.marking.judging.assignment import Assignment
from grader.marking.marks.decisions import Decisions
from grader.marking.marks.journal import Journal
from grader.marking.results import Results, StudentResult
from grader.marking.settings import HandMarkedPart
from grader.marking.store.ledger import Entry, Ledger, Marking
from grader.marking.store.locks import locked
from grader.workflow.memory import Memory
from grader.workflow.publishing import Published, check_decisions, current_results, write_results
from grader.workflow.results import jobs_of, result_of


@dataclass
class ResultsFolder:
    """Reads a marking. `deciding.py` and `remarking.py` change one."""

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
        return self.journal.read()

    def refresh(self) -> None:
        """Take in any marking that has finished since the folder was opened."""
        if (revision := self.ledger.marking_revision()) != self.revision:
            self.marking, self.revision = self.ledger.marking() or self.marking, revision
            self._by_id = {entry.submission.id: entry for entry in self.marking.entries}
            self._editions = {}

    def publish(self) -> Published:
        """Write the reports and the files to upload again."""
        with locked(self.folder, "reports"):
            self.refresh()
            return write_results(self.ledger, self.marking, self.results(), self.folder)

    def results(self) -> Results:
        """The results as they now stand, without writing them."""
        self.check_decisions()
        return current_results(self.ledger, self.marking, self.journal)

    def check_decisions(self) -> None:
        """Raises SetupError if decisions have vanished."""
        check_decisions(self.ledger, self.marking, self.journal, self.folder)

    def find(self, student: str) -> Entry:
        """Find a student by id, or by a name that only one of them has."""
        if student in self._by_id:
            return self._by_id[student]
        if (student := student.strip()) in self._by_id:
            return self._by_id[student]
        found = [e for e in self.marking.entries if e.submission.name.casefold() == student.casefold()]
        if not found:
            raise SetupError(f"There is no student '{student}'. The ids are in {self.folder / 'grades.csv'}.")
        if found[1:]:
            ids = ", ".join(entry.submission.id for entry in found)
            raise SetupError(f"Several students are called '{student}'. Give one of their ids: {ids}.")
        return found[0]

    def result(self, entry: Entry, decisions: Decisions | None = None) -> StudentResult:
        return result_of(self.ledger, self.marking, entry, decisions or self.decisions)

    def code(self, entry: Entry) -> dict[str, bytes]:
        """The Python files that were marked."""
        return self.ledger.files(entry.work)

    def document(self, entry: Entry, name: str) -> bytes:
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
