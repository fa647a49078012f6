"""What happens after the marking: review, overrides, marking one student again, playing a game again."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignments import build_assignment
from grader.lms import read_class
from grader.lms.roll import named
from grader.marking.assignment import Assignment, Rerun
from grader.marking.class_run import result_of, update_verdicts
from grader.marking.errors import SetupError
from grader.marking.jobs import Progress, open_link
from grader.marking.marks.overrides import Override, add_override, label, read_overrides
from grader.marking.results import StudentResult, total_of
from grader.marking.sandbox.containment import Level
from grader.marking.store.database import Store
from grader.marking.store.ledger import Entry, Ledger, Marking, Resubmission, course_secret
from grader.marking.store.records import Calls
from grader.reports.wording import total
from grader.student.core.finding import Finding
from grader.workflow import Published, publish


@contextmanager
def open_results(folder: Path) -> Iterator["MarkedClass"]:
    """Open a results folder, and lock it until the block ends."""
    with Store(folder) as store:
        ledger = Ledger(store)
        marking = ledger.marking()
        if not marking:
            raise SetupError(f"The marking in {folder} has not finished. Give its command again to resume.")
        yield MarkedClass(folder, ledger, marking)


@dataclass
class MarkedClass:
    """An open results folder."""

    folder: Path
    ledger: Ledger
    marking: Marking

    def publish(self) -> Published:
        """Write the reports and the files to upload again."""
        return publish(self.ledger, self.marking, self.folder)

    def find(self, student: str) -> Entry:
        """Find a student by id, or by a name that only one of them has."""
        entries = self.marking.entries
        found = [entry for entry in entries if entry.submission.id == student]
        found = found or [e for e in entries if e.submission.name.casefold() == student.casefold()]
        if not found:
            raise SetupError(f"There is no student '{student}'. The ids are in {self.folder / 'grades.csv'}.")
        if found[1:]:
            ids = ", ".join(entry.submission.id for entry in found)
            raise SetupError(f"Several students are called '{student}'. Give one of their ids: {ids}.")
        return found[0]

    def override(self, entry: Entry, problem: str | None, points: float | None, reason: str) -> list[str]:
        """Set a mark, or with no `points` keep it. Returns what the instructor should know."""
        reason = reason.encode("utf-8", "replace").decode().strip()
        if not reason:
            raise SetupError("An override needs a reason, which the student will see.")
        if not problem and points is not None and self.marking.partial:
            raise SetupError("Only some problems were marked, so there is no total to set. Name a --problem.")
        out_of = self._points_for(problem) if problem else sum(p.points for p in self.marking.problems)
        if points is not None and not 0 <= points <= out_of:
            raise SetupError(f"--points must be between 0 and {out_of:g}.")

        student, overrides = entry.submission.id, read_overrides(self.folder)
        before = self._result(entry)
        earlier = overrides.pop((student, problem), None)
        if points is None and earlier:
            points = earlier.points_out_of(out_of)
        scale = None if points is None else out_of or None
        decision = Override(student=student, problem=problem, points=points, out_of=scale, reason=reason)
        seen = filter(decision.covers, result_of(self.ledger, self.marking, entry, overrides).review)
        settles = sorted(set(map(label, seen)))
        add_override(self.folder, decision.model_copy(update={"work": entry.work, "settles": settles}))
        return self._cautions(entry, before, self._result(entry))

    def remark(self, entry: Entry, new_files: Path | None, jobs: int, progress: Progress) -> list[str]:
        """Run one student's code again, whatever is stored: the files last marked, or new ones."""
        assignment, limits = self._assignment(), self.marking.settings.job_limits()
        before = self._result(entry)
        if new_files:
            self._take_resubmission(entry, new_files, assignment.files)
        submission = replace(entry.original, files=self.ledger.files(entry.downloaded))
        (fresh,) = update_verdicts(self.ledger, assignment, [submission], limits, jobs, progress, again=True)
        entries = [fresh if each is entry else each for each in self.marking.entries]
        weakest = min(
            Level(self.marking.containment), limits.containment or Level.LIMITS, key=list(Level).index
        )
        self.marking = replace(self.marking, entries=entries, containment=str(weakest))
        self.ledger.keep_marking(self.marking)
        return self._cautions(fresh, before, self._result(fresh))

    def games(self, entry: Entry, problem: str) -> Calls:
        """The record of each case or game that was run for this problem."""
        self._points_for(problem)
        return self.ledger.calls(entry.jobs.get(problem, ""))

    def play_again(self, entry: Entry, problem: str, number: int) -> Rerun:
        """Run one of those again, counting from 1."""
        calls = self.games(entry, problem)
        if not 1 <= number <= len(calls):
            raise SetupError(f"{entry.submission.id} has {len(calls)} games on record for {problem}.")
        record, files = calls[number - 1], self.ledger.files(entry.work)
        limits, cancel = self.marking.settings.job_limits(), threading.Event()
        assignment = self._assignment()
        declared = next(each for each in assignment.problems if each.id == problem)
        with open_link(assignment, declared, files, limits, cancel) as link:
            return declared.again(link, record)

    def _take_resubmission(self, entry: Entry, path: Path, expected: tuple[str, ...]) -> None:
        """Store a resubmission, which may hold only the files that were corrected."""
        new, *others = read_class(path, expected, self.folder).submissions
        if others or not new.files:
            raise SetupError(
                f"{path}: {'It holds several submissions.' if others else new.findings[0].message}"
            )
        earlier, findings = self.ledger.files(entry.work), new.findings
        if kept := [name for name in expected if name in earlier and name not in new.files]:
            findings = (Finding("earlier-files", f"The earlier {', '.join(kept)} stayed in use."), *findings)
        work = self.ledger.keep_files({**(earlier if kept else {}), **new.files})
        self.ledger.keep_resubmission(entry.submission.id, Resubmission(work, entry.downloaded, findings))

    def _result(self, entry: Entry) -> StudentResult:
        return result_of(self.ledger, self.marking, entry, read_overrides(self.folder))

    def _cautions(self, entry: Entry, before: StudentResult, after: StudentResult) -> list[str]:
        lines = [f"Total before: {total(before)}. Now: {total(after)}."]
        if before.total == after.total and total_of(before.problems) != total_of(after.problems):
            lines.append("The policy or an override fixes this total. To change it, override the total.")
        others = [other for other in self.marking.entries if other.submission.id != entry.submission.id]
        mates = [other.submission.id for other in others if other.downloaded == entry.downloaded]
        if mates and self.ledger.files(entry.downloaded):
            lines.append(f"The same files were handed in for {named(mates)}, whose marks are unchanged.")
        return lines

    def _points_for(self, problem: str) -> float:
        points = {each.id: each.points for each in self.marking.problems}
        if problem not in points:
            raise SetupError(f"No problem '{problem}' was marked. Choose from: {', '.join(points)}.")
        return points[problem]

    def _assignment(self) -> Assignment:
        cases = Path(self.marking.cases) if self.marking.cases else None
        only = [problem.id for problem in self.marking.problems]
        return build_assignment(
            self.marking.assignment, course_secret(self.ledger, self.folder, None), cases, only
        )
