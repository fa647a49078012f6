"""What happens after the marking: decisions, marking one student again, playing a game again."""

import getpass
import secrets
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from grader.assignments import assignment_names, build_assignment, lab_names
from grader.lms import read_class
from grader.lms.roll import named
from grader.marking.assignment import Assignment, Rerun
from grader.marking.class_run import jobs_of, keep_work, mark_as_edition, result_of, update_verdicts
from grader.marking.errors import SetupError
from grader.marking.jobs import Progress, open_link
from grader.marking.marks.decisions import Decision, Decisions, EditionChoice, Override
from grader.marking.marks.journal import Journal
from grader.marking.marks.overrides import covers, label
from grader.marking.marks.parts import ITEM_GONE, rubric_of
from grader.marking.results import Results, StudentResult, total_of
from grader.marking.sandbox.containment import Level
from grader.marking.sandbox.pythons import installed
from grader.marking.settings import HandMarkedPart, checked
from grader.marking.store.database import FILE as STORE
from grader.marking.store.database import Store, was_marked
from grader.marking.store.ledger import Entry, Ledger, Marking, Resubmission, course_secret
from grader.marking.store.locks import locked
from grader.marking.store.mending import open_for_marking
from grader.marking.store.records import Calls
from grader.marking.submission import Submission
from grader.reports.wording import total
from grader.student.core.finding import Finding
from grader.workflow import Published, current_results, finish_marking, write_results

Seen = Collection[str] | None  # the ids of the decisions that a person had before them; None for all


@contextmanager
def open_results(folder: Path) -> Iterator["MarkedClass"]:
    """Open a results folder. Others may have it open too: only a change takes a lock, and briefly."""
    with Store(folder, lock=False) as store:
        ledger = Ledger(store)
        revision, marking = ledger.marking_revision(), ledger.marking()
        if ledger.damage():
            raise store.damaged("its mending has not finished")
        if not marking and was_marked(folder):
            raise store.damaged("the class list is gone")
        if not marking:
            raise SetupError(f"The marking in {folder} has not finished. Give its command again to resume.")
        yield MarkedClass(folder, ledger, marking, revision)


def mend_results(folder: Path, jobs: int, progress: Progress) -> None:
    """Rebuild a folder's store if it is damaged, and run the jobs that were lost, from the stored code."""
    if not ((folder / STORE).is_file() or was_marked(folder)):
        raise SetupError(f"{folder} is not a results folder. Give the --out of `pacgrade mark`.")
    with open_for_marking(folder) as ledger:
        if not (damage := ledger.damage()):
            return
        marking = ledger.marking()
        lacking = ledger.lacking(marking) if marking else set()
        remedy = "The rest needs the submissions: give the `pacgrade mark` command again."
        if not marking or any(("files", each.work) in lacking for each in _unjudged(ledger, marking)):
            raise SetupError("\n".join([*damage, remedy]))
        if remedy not in damage and any(kind in ("files", "document") for kind, _ in lacking):
            ledger.keep_damage([*damage, remedy])
        course_secret(ledger, folder, None)
        MarkedClass(folder, ledger, marking).run_lost_jobs(jobs, progress)


def _unjudged(ledger: Ledger, marking: Marking) -> list[Entry]:
    return [entry for entry in marking.entries if not all(map(ledger.verdict, entry.jobs.values()))]


@dataclass
class MarkedClass:
    """An open results folder."""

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
            return write_results(self.ledger, self.marking, self.folder)

    def results(self) -> Results:
        """The results as they now stand, without writing them."""
        return current_results(self.ledger, self.marking, self.journal, self.folder)[0]

    def find(self, student: str) -> Entry:
        """Find a student by id, or by a name that only one of them has."""
        if student in self._by_id:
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

    def out_of(self, problem: str | None) -> float:
        """What a problem or a part is worth; with None, the whole."""
        points = self.marking.points
        if problem and problem not in points:
            raise SetupError(f"No problem '{problem}' was marked. Choose from: {', '.join(points)}.")
        return points[problem] if problem else sum(points.values())

    def part(self, id: str | None) -> HandMarkedPart | None:
        return next((part for part in self.marking.parts if part.id == id), None)

    def decide(self, decisions: Sequence[Decision], by: str | None = None, seen: Seen = None) -> str:
        """Sign decisions, and save them as one action. Returns its id.

        Each replaces those on its subject that were `seen`. Any other stands beside it, as a conflict.
        """
        id, now = secrets.token_hex(4), datetime.now(UTC)
        with self.journal.adding() as added:
            known = self.decisions
            while id in known.actions:
                id = secrets.token_hex(4)
            for each in decisions:
                earlier = [old.id for old in known.history(each.subject) if seen is None or old.id in seen]
                signed = {"id": id, "by": staff_name(by), "at": now, "replaces": earlier}
                added.append(each.model_copy(update=signed))
        return id

    def override(
        self, entry: Entry, problem: str | None, points: float | None, reason: str, by: str | None = None
    ) -> list[str]:
        """Set a mark, or with no `points` keep it. Returns what the instructor should know."""
        before = self.result(entry)
        self.decide([self.draft(entry, problem, points, reason)], by)
        return self.cautions(entry, before)

    def draft(
        self,
        entry: Entry,
        problem: str | None,
        points: float | None,
        reason: str,
        seen: Seen = None,
        **basis: object,
    ) -> Override:
        """Check a decision on a mark, and save nothing. Its `basis` may be a `rubric`, or a mended slip."""
        student, out_of, part = entry.submission.id, self.out_of(problem), self.part(problem)
        if not problem and points is not None and self.marking.partial:
            raise SetupError("Only some problems were marked, so there is no total to set. Name a --problem.")
        if points is not None and not 0 <= points <= out_of:
            raise SetupError(f"The points must be between 0 and {out_of:g}.")
        if "rubric" in basis and not part:
            raise SetupError("Only a hand-marked part has a rubric.")
        if part and points == out_of and not basis.get("rubric"):
            points, basis = None, {"rubric": []}  # full marks need no reason
        values: dict[str, object] = {"points": points, **basis}
        if points is not None or "mended" in basis:
            values["out_of"] = out_of or None
        elif not basis:
            values = self._as_decided(student, problem, seen)
        if part:
            self._check_rubric(part, values, is_new=bool(basis))
        if reason.strip() or not (part and values.get("points") is None):
            reason = as_reason(reason)
        values |= {"student": student, "problem": problem, "reason": reason}
        decision = checked(Override, **values)
        others = self.decisions.narrowed(student, lambda each: each.subject != decision.subject)
        items = [item for item in self.result(entry, others).review if covers(decision, item)]
        if part and not basis:  # this question comes from the earlier decision itself
            items += [item for item in self.result(entry).review if label(item) == f"{part.id} {ITEM_GONE}"]
        work, settles = self.marking.work_for(entry, problem), sorted(set(map(label, items)))
        return decision.model_copy(update={"work": work, "settles": settles})

    def remark(self, entry: Entry, new_files: Path | None, jobs: int, progress: Progress) -> list[str]:
        """Run one student's code again, whatever is stored: the files last marked, or new ones."""
        with self._marking_alone():
            entry = self.find(entry.submission.id)
            assignment, limits = self.assignment(), self.marking.settings.job_limits()
            before = self.result(entry)
            if new_files:
                self._take_resubmission(entry, new_files, assignment.files)
            documents = {name: self.ledger.document(key) for name, key in entry.documents.items()}
            submission = replace(entry.original, files=self.ledger.files(entry.downloaded) | documents)
            (fresh,) = update_verdicts(self.ledger, assignment, [submission], limits, jobs, progress, True)
            for choice in self.decisions.in_force(entry.submission.id, EditionChoice):
                edition = self.assignment(choice.assignment)
                mark_as_edition(self.ledger, edition, fresh.work, limits, jobs, progress, again=True)
            entries = [fresh if each is entry else each for each in self.marking.entries]
            self._keep_entries(entries, limits.containment)
        return self.cautions(fresh, before)

    def run_lost_jobs(self, jobs: int, progress: Progress) -> None:
        """Run the jobs whose verdicts were lost to damage. The caller holds the marking's lock."""
        ledger, limits = self.ledger, self.marking.settings.job_limits()
        lost = _unjudged(ledger, self.marking)
        work = [Submission("", "", ledger.files(entry.work)) for entry in lost]
        fresh = update_verdicts(ledger, self.assignment(), work, limits, jobs, progress) if lost else []
        new_jobs = {old.submission.id: new.jobs for old, new in zip(lost, fresh, strict=True)}
        entries = [
            replace(each, jobs=new_jobs.get(each.submission.id, each.jobs)) for each in self.marking.entries
        ]
        for entry in entries:
            for choice in self.decisions.in_force(entry.submission.id, EditionChoice):
                stored = ledger.edition(entry.work, choice.assignment)
                if not (stored and all(map(ledger.verdict, stored.values()))):
                    mark_as_edition(
                        ledger, self.assignment(choice.assignment), entry.work, limits, jobs, progress
                    )
        self._keep_entries(entries, limits.containment if lost else Level(self.marking.containment))

    def judge_as(self, entry: Entry, edition: str, jobs: int, progress: Progress) -> EditionChoice:
        """Judge a student's files as another edition. That counts once the choice is passed to `decide`."""
        editions = [name for name in assignment_names() if name not in lab_names()]
        others = [name for name in editions if name != self.marking.assignment]
        if self.marking.assignment not in editions or edition not in others:
            choices = f" Choose from: {', '.join(others)}." if self.marking.assignment in editions else ""
            raise SetupError(f"'{edition}' is not another edition of {self.marking.assignment}.{choices}")
        with self._marking_alone():
            limits = self.marking.settings.job_limits()
            mark_as_edition(self.ledger, self.assignment(edition), entry.work, limits, jobs, progress)
        return EditionChoice(student=entry.submission.id, assignment=edition)

    def games(self, entry: Entry, problem: str) -> Calls:
        """The record of each case or game that was run for this problem."""
        self.out_of(problem)
        return self.ledger.calls(jobs_of(self.ledger, entry, self.decisions)[0].get(problem, ""))

    def play_again(self, entry: Entry, problem: str, number: int) -> Rerun:
        """Run one of those again, counting from 1."""
        calls = self.games(entry, problem)
        if not 1 <= number <= len(calls):
            raise SetupError(f"{entry.submission.id} has {len(calls)} games on record for {problem}.")
        record, files = calls[number - 1], self.ledger.files(entry.work)
        limits, cancel = self.marking.settings.job_limits(), threading.Event()
        jobs, edition = jobs_of(self.ledger, entry, self.decisions)
        if (verdict := self.ledger.verdict(jobs[problem])) and verdict.python in installed():
            limits = replace(limits, python=verdict.python)
        assignment = self.assignment(edition)
        declared = next(each for each in assignment.problems if each.id == problem)
        with open_link(assignment, declared, files, limits, cancel) as link:
            return declared.again(link, record)

    def assignment(self, edition: str | None = None) -> Assignment:
        """The class's assignment, or another edition of it, with this folder's secret, cases and settings."""
        name = edition or self.marking.assignment
        if name not in self._editions:
            cases = Path(self.marking.cases) if self.marking.cases else None
            only = [problem.id for problem in self.marking.problems]
            secret, settings = self.ledger.secret() or "", self.marking.settings
            self._editions[name] = build_assignment(name, secret, cases, only, settings)
        return self._editions[name]

    def cautions(self, entry: Entry, before: StudentResult) -> list[str]:
        """What to tell the person who has just changed a student's marks."""
        after = self.result(entry)
        lines = [f"Total before: {total(before)}. Now: {total(after)}."]
        is_fixed = before.total == after.total and total_of(before.problems) != total_of(after.problems)
        if is_fixed and after.total is not None:
            lines.append("The policy or an override fixes this total. To change it, override the total.")
        others = [other for other in self.marking.entries if other.submission.id != entry.submission.id]
        mates = [other.submission.id for other in others if other.downloaded == entry.downloaded]
        if mates and self.ledger.files(entry.downloaded):
            lines.append(f"The same files were handed in for {named(mates)}.")
        return lines

    @contextmanager
    def _marking_alone(self) -> Iterator[None]:
        with Store(self.folder):  # for its lock
            self.refresh()
            yield

    def _keep_entries(self, entries: list[Entry], containment: Level | None) -> None:
        weakest = min(Level(self.marking.containment), containment or Level.LIMITS, key=list(Level).index)
        finish_marking(
            self.ledger, replace(self.marking, entries=entries, containment=str(weakest)), self.folder
        )
        self.refresh()

    def _as_decided(self, student: str, problem: str | None, seen: Seen) -> dict[str, object]:
        """The mark of any earlier decision, which keeping the mark must not take back."""
        shown = self.decisions.narrowed(student, lambda each: seen is None or each.id in seen)
        earlier = shown.override(student, problem)
        kept = {"points", "rubric", "mended", "slips", "out_of", "edits"}
        return earlier.model_dump(include=kept) if earlier else {}

    def _check_rubric(self, part: HandMarkedPart, values: dict[str, object], is_new: bool) -> None:
        known, chosen = rubric_of(part, self.decisions), values.get("rubric")
        if chosen is None and values.get("points") is None:
            raise SetupError(f"{part.title} has no mark to keep yet. Give it points, or its rubric's items.")
        if is_new and isinstance(chosen, list) and (unknown := [id for id in chosen if id not in known]):
            raise SetupError(
                f"{part.title}'s rubric has no '{unknown[0]}'. It has: {', '.join(known) or 'none'}."
            )

    def _take_resubmission(self, entry: Entry, path: Path, expected: tuple[str, ...]) -> None:
        """Store a resubmission, which may hold only the files that were corrected, or only a document."""
        wanted = self.marking.settings.documents
        new, *others = read_class(path, expected, self.folder, documents=wanted).submissions
        if others or not new.files:
            raise SetupError(
                f"{path}: {'It holds several submissions.' if others else new.findings[0].message}"
            )
        earlier, last = self.ledger.files(entry.work), self.ledger.resubmission(entry.submission.id)
        last = last if last and last.replaces == entry.downloaded else None
        kept = [name for name in expected if name in earlier and name not in new.files]
        findings = new.findings
        if not any(name in new.files for name in expected):
            findings = last.findings if last else ()
        elif kept:
            findings = (Finding("earlier-files", f"The earlier {', '.join(kept)} stayed in use."), *findings)
        work, documents = keep_work(self.ledger, {**(earlier if kept else {}), **new.files})
        documents = (last.documents if last else {}) | documents
        resubmission = Resubmission(work, entry.downloaded, findings, documents)
        self.ledger.keep_resubmission(entry.submission.id, resubmission)


def as_reason(text: str) -> str:
    """Tidy words that a student will read, and refuse a placeholder such as "..."."""
    text = text.encode("utf-8", "replace").decode().replace("\r\n", "\n").strip()
    if not any(char.isalnum() for char in text):
        raise SetupError("This needs a reason in words, which the student will see.")
    return text


def staff_name(given: str | None) -> str:
    """The name with which to sign: the one given, or else the login's."""
    with suppress(OSError, KeyError, ImportError):
        given = given or getpass.getuser()
    return " ".join((given or "").encode("utf-8", "replace").decode().split())[:80]
