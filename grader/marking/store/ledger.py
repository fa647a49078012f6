"""The kinds of record in the store: the secret, files, verdicts and the latest marking."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from grader.marking.calls import Calls, listed
from grader.marking.judging.assignment import MarkedProblem
from grader.marking.settings import HandMarkedPart, RubricItem, Settings
from grader.marking.store.database import BACKUP, FILE, Records, Store
from grader.marking.submission import Submission
from grader.marking.verdict import ProblemHeading, Verdict
from grader.student.core.finding import Finding
from grader.student.core.hashing import digest


@dataclass(frozen=True)
class Entry:
    """One student in a marking."""

    submission: Submission  # as it was marked, without its files
    work: str  # names the files that were marked
    original: Submission  # these two are as in the download; they differ after a resubmission
    downloaded: str
    jobs: dict[str, str]  # problem id -> the key of its verdict and calls
    documents: dict[str, str] = field(default_factory=dict)  # other files than Python: name -> key
    downloaded_documents: dict[str, str] | None = None  # before any resubmission. None if none were read
    former_ids: tuple[str, ...] = ()  # that left the class when this one came, and may be the same student


@dataclass(frozen=True)
class Basis:
    """What a decision on a mark rests on."""

    work: str  # names the files
    automatic: float | None  # the mark without the decision. None if there is none, as for a hand-marked part
    out_of: float


@dataclass(frozen=True)
class Marking:
    """A finished marking: enough to write every output, or run any job, again without the download."""

    assignment: str
    cases: str | None  # None for pacgrade's own
    settings: Settings
    containment: str
    problems: list[ProblemHeading]
    partial: bool
    entries: list[Entry]
    notes: list[str] = field(default_factory=list)
    uploads: dict[str, Any] = field(default_factory=dict)
    python: str = ""  # the version that ran the code, but where a verdict names another
    source: str = ""  # the whole path from which the class was read
    left: dict[str, str] = field(default_factory=dict)  # the downloaded work of each id that has left
    materials: str = ""  # names a stored copy of the course's own cases, or its own lab
    changed_settings: bool = False  # the settings are meant to differ from those of the class's kit
    bases: dict[str, Basis] = field(default_factory=dict)  # of the decisions that record none, by key
    rubric_out_of: dict[str, float] = field(default_factory=dict)  # see `parts`
    final_settings: Settings | None = None  # in a practice round, the course's own, which `settings` adapt

    @property
    def practice(self) -> bool:
        return self.final_settings is not None

    @property
    def title(self) -> str:
        """The assignment's name, without the path of a lab's folder."""
        return Path(self.assignment).name

    @cached_property
    def parts(self) -> list[HandMarkedPart]:
        """What is marked by hand. A partial marking leaves that out.

        If a part's points changed after marks were given, its rubric's costs scale as typed marks do.
        `rubric_out_of` then has the points for which each cost was meant, and the id of each such part.
        """

        def scaled(part: HandMarkedPart, item: RubricItem) -> RubricItem:
            meant_for = self.rubric_out_of.get(cost_key(part, item), part.points)
            return item.model_copy(update={"cost": round(item.cost * part.points / meant_for, 2)})

        parts = [] if self.partial else self.settings.part
        return [part.model_copy(update={"rubric": [scaled(part, i) for i in part.rubric]}) for part in parts]

    @property
    def points(self) -> dict[str, float]:
        """What each problem and part is worth."""
        return {p.id: p.points for p in self.problems} | {part.id: part.points for part in self.parts}

    def work_for(self, entry: Entry, problem: str | None) -> str:
        """Name the files on which a person's decision about a problem, a part or the total rests."""
        part = next((part for part in self.parts if part.id == problem), None)
        if not part:
            return entry.work
        return digest(entry.documents, entry.work if part.is_of_code else "")

    def sharing(self, entry: Entry, problem: str | None) -> list[Entry]:
        """Who has one mark with this student: on a hand-marked part, all of the group that sent the files."""
        if not entry.submission.group or all(part.id != problem for part in self.parts):
            return [entry]
        work = self.work_for(entry, problem)
        return [each for each in self._groups[entry.submission.group] if self.work_for(each, problem) == work]

    @cached_property
    def _groups(self) -> dict[str, list[Entry]]:
        groups = defaultdict(list)
        for entry in self.entries:
            groups[entry.submission.group].append(entry)
        return groups


def cost_key(part: HandMarkedPart, item: RubricItem) -> str:
    return f"{part.id} {item.id} {item.cost:g}"


@dataclass(frozen=True)
class Resubmission:
    """Files given to `pacgrade remark`, and the downloaded ones that they replace."""

    work: str
    replaces: str
    findings: tuple[Finding, ...]
    documents: dict[str, str] = field(default_factory=dict)  # added to the download's
    replaces_documents: dict[str, str] | None = None


class Ledger:
    """Puts each kind of record into the store, and gets it back."""

    def __init__(self, store: Store) -> None:
        self._store, self.together = store, store.together
        self.verdicts = Records(store, "verdict", Verdict)  # by job
        self.editions = Records(store, "edition", dict[str, str])  # jobs, by a digest of work and edition
        self.resubmissions = Records(store, "resubmission", Resubmission)  # by student
        self.markings = Records(store, "marking", Marking)  # the "latest", and one "begun" with no entries
        self._secret, self._files = Records(store, "secret", str), Records(store, "files", dict[str, str])
        self._notes, self._calls = Records(store, "notes", list[str]), Records(store, "calls", Calls)

    def keep_secret(self, secret: str) -> None:
        self._secret[""] = secret

    def secret(self) -> str | None:
        return self._secret.get("")

    def keep_files(self, files: dict[str, bytes]) -> str:
        """Store a student's files, and return the digest that names them, which is called `work`."""
        if not self._store.has("files", work := digest(files)):
            self._files[work] = {name: data.decode("latin-1") for name, data in files.items()}
        return work

    def files(self, work: str) -> dict[str, bytes]:
        return {name: text.encode("latin-1") for name, text in self._files[work].items()}

    def keep_work(self, files: Mapping[str, bytes]) -> tuple[str, dict[str, str]]:
        """Store a submission, and return its `work` and the key of each document.

        They are kept apart, so that a new report runs no code again.
        """
        documents = {name: files[name] for name in files if not name.endswith(".py")}
        keys = {name: digest(data) for name, data in documents.items()}
        for name, key in keys.items():
            if not self._store.has("document", key):
                self._store.put("document", key, documents[name])
        return self.keep_files({name: files[name] for name in files if name not in documents}), keys

    def document(self, key: str) -> bytes:
        return self._store.present("document", self._store.get("document", key))

    def as_downloaded(self, entry: Entry) -> dict[str, bytes]:
        """A student's code and documents, without any resubmission."""
        documents = entry.documents if entry.downloaded_documents is None else entry.downloaded_documents
        return self.files(entry.downloaded) | {name: self.document(key) for name, key in documents.items()}

    def all_files(self, entry: Entry) -> set[bytes]:
        """The contents of a student's code and documents, both as downloaded and as marked."""
        documents = map(self.document, entry.documents.values())
        return {*self.as_downloaded(entry).values(), *self.files(entry.work).values(), *documents}

    def notes(self, problem: MarkedProblem) -> list[str]:
        """The notes on a problem's set-up. A new problem is prepared now, so that its faults show early."""
        if self._notes.get(problem.fingerprint) is None:
            self._notes[problem.fingerprint] = list(problem.prepared.notes)
        return self._notes[problem.fingerprint]

    def keep_job(self, key: str, verdict: Verdict, calls: Calls) -> None:
        with self.together():
            self._calls[key], self.verdicts[key] = calls, verdict

    def calls(self, key: str) -> Calls:
        return list(map(listed, self._calls[key])) if key else []

    def keep_marking(self, marking: Marking) -> None:
        self.markings["latest"] = marking

    def marking(self) -> Marking | None:
        return self.markings.get("latest")

    def marking_revision(self) -> object:
        return self._store.revision("marking", "latest")

    def keep_only(self, marking: Marking, editions: Collection[str]) -> None:
        """Store a marking, and erase every record that it does not need.

        Nothing says whose an earlier upload was, so only this is sure to leave none of an erased student's.
        """
        needed = {("secret", ""), ("marking", "latest"), *self._needed_by(marking, editions)}
        with self.together():
            self.keep_marking(marking)
            for kind, key in self._store.records() - needed:
                if kind != "notes":  # These are about the cases.
                    self._store.delete(kind, key)
        self._store.compact()

    def _needed_by(self, marking: Marking, editions: Collection[str]) -> Iterator[tuple[str, str]]:
        yield "files", marking.materials
        for id in (*marking.left, *(entry.submission.id for entry in marking.entries)):
            if sent := self.resubmissions.get(id):
                yield from (("resubmission", id), ("files", sent.work))
                yield from (("document", key) for key in sent.documents.values())
        for entry in marking.entries:
            yield from (("files", entry.work), ("files", entry.downloaded))
            documents = *entry.documents.values(), *(entry.downloaded_documents or {}).values()
            yield from (("document", key) for key in documents)
            keys = [digest(entry.work, name) for name in editions]
            yield from (("edition", key) for key in keys)
            for jobs in (entry.jobs, *filter(None, map(self.editions.get, keys))):
                yield from ((kind, job) for kind in ("verdict", "calls") for job in jobs.values())

    def back_up(self, folder: Path) -> None:
        self._store.copy_to(folder / BACKUP / FILE)
