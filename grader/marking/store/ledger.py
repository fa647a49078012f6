"""The kinds of record in the store and their shapes: the secret, files, verdicts and the latest marking."""

import json
import secrets
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from grader.marking.assignment import ProblemHeading, Verdict
from grader.marking.errors import Damaged, SetupError
from grader.marking.settings import HandMarkedPart, Settings
from grader.marking.store.database import PRIVATE, SECRET_FILE, Store
from grader.marking.store.records import Calls, listed
from grader.marking.store.shapes import AS_IS, Shape, many, optional, shape_of
from grader.marking.submission import Status, Submission
from grader.marking.writing import write_atomically
from grader.student.core.finding import Change, Finding, Part, Place, free_text
from grader.student.core.hashing import digest
from grader.student.text import printable, read_text

Value = TypeVar("Value")
Name = tuple[str, str]  # of a record: its kind and key

_WORDS = {
    "verdict": "the verdict",
    "calls": "the record of games",
    "files": "the code",
    "document": "the file",
    "marking": "the class list",
    "secret": "the secret",
    "resubmission": "the resubmission",
    "edition": "a marking as another edition",
    "notes": "the notes on the cases",
}


@dataclass(frozen=True)
class Entry:
    """One student in a marking."""

    submission: Submission  # as it was marked, without its files
    work: str  # names the files that were marked
    original: Submission  # these two are as in the download; they differ after a resubmission
    downloaded: str
    jobs: dict[str, str]  # problem id -> the key of its verdict and calls
    documents: dict[str, str] = field(default_factory=dict)  # other files than Python: name -> key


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

    @property
    def title(self) -> str:
        """The assignment's name, without the path of a lab's folder."""
        return Path(self.assignment).name

    @property
    def parts(self) -> list[HandMarkedPart]:
        """What is marked by hand. A partial marking leaves that out."""
        return [] if self.partial else self.settings.part

    @property
    def points(self) -> dict[str, float]:
        """What each problem and part is worth."""
        return {p.id: p.points for p in self.problems} | {part.id: part.points for part in self.parts}

    def records(self) -> Iterator[tuple[Name, str]]:
        """Each record that the marking rests on, and whose it is."""
        for entry in self.entries:
            id = entry.submission.id
            yield from ((("files", work), id) for work in dict.fromkeys((entry.work, entry.downloaded)))
            yield from ((("document", key), f"{id} ({name})") for name, key in entry.documents.items())
            for problem, key in entry.jobs.items():
                yield from (((kind, key), f"{id} on {problem}") for kind in ("verdict", "calls"))

    def work_for(self, entry: Entry, problem: str | None) -> str:
        """Name the files on which a person's decision about a problem, a part or the total rests."""
        part = next((part for part in self.parts if part.id == problem), None)
        if not part:
            return entry.work
        return digest(entry.documents, entry.work if part.is_of_code else "")


@dataclass(frozen=True)
class Resubmission:
    """Files given to `pacgrade remark`, and the downloaded ones that they replace."""

    work: str
    replaces: str
    findings: tuple[Finding, ...]
    documents: dict[str, str] = field(default_factory=dict)  # added to the download's

    def records(self) -> list[Name]:
        return [("files", self.work), *(("document", key) for key in self.documents.values())]


def _read_finding(data: dict[str, Any]) -> Finding:
    """Read a stored finding of either format. Format 1 had one message, with no parts and no question."""
    if "message" not in data:
        return _FINDING.read(data)
    details, question = free_text(data["message"]), "" if data["review"] else None
    return Finding(data["code"], "", data["cost"], details, question=question, replay=data["replay"])


_FINDING = shape_of(
    Finding,
    code=AS_IS,
    seen=AS_IS,
    cost=AS_IS,
    details=many(shape_of(Part, kind=AS_IS, text=AS_IS), tuple),
    place=optional(shape_of(Place, file=AS_IS, line=AS_IS, source=AS_IS)),
    question=AS_IS,
    title=AS_IS,
    replay=AS_IS,
    edits=many(shape_of(Change, file=AS_IS, line=AS_IS, old=AS_IS, new=AS_IS), tuple),
)
_ANY_FINDING = Shape(_FINDING.write, _read_finding)
_VERDICT = shape_of(
    Verdict,
    findings=many(_ANY_FINDING),
    cpu_seconds=AS_IS,
    marked=AS_IS,
    python=AS_IS,
    pythons_tried=many(AS_IS, tuple),
)
_RESUBMISSION = shape_of(
    Resubmission, work=AS_IS, replaces=AS_IS, findings=many(_ANY_FINDING, tuple), documents=AS_IS
)
_SUBMISSION = shape_of(
    Submission,
    id=AS_IS,
    name=AS_IS,
    files=AS_IS,
    findings=many(_ANY_FINDING, tuple),
    status=Shape(str, Status),
    seconds_late=AS_IS,
    zip_comment=AS_IS,
)
_MARKING = shape_of(
    Marking,
    assignment=AS_IS,
    cases=AS_IS,
    settings=Shape(Settings.model_dump, Settings.model_validate),  # with the keys of a settings file
    containment=AS_IS,
    problems=many(shape_of(ProblemHeading, id=AS_IS, title=AS_IS, points=Shape(float, float))),
    partial=AS_IS,
    entries=many(
        shape_of(
            Entry,
            submission=_SUBMISSION,
            work=AS_IS,
            original=_SUBMISSION,
            downloaded=AS_IS,
            jobs=AS_IS,
            documents=AS_IS,
        )
    ),
    notes=AS_IS,
    uploads=AS_IS,
    python=AS_IS,
)
_TEXT: Shape[str] = AS_IS
_NOTES: Shape[list[str]] = AS_IS
_FILES: Shape[dict[str, str]] = AS_IS
_JOBS: Shape[dict[str, str]] = AS_IS
_CALLS: Shape[Calls] = Shape(list, lambda stored: list(map(listed, stored)))


class Ledger:
    """Puts each kind of record into the store, and gets it back."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.together = store.together

    def keep_secret(self, secret: str) -> None:
        self._store.put("secret", "", _TEXT, secret)

    def secret(self) -> str | None:
        return self._get("secret", "", _TEXT)

    def keep_files(self, files: dict[str, bytes]) -> str:
        """Store a student's files, and return the digest that names them, which is called `work`."""
        work = digest(files)
        if not self._store.has("files", work):
            texts = {name: data.decode("latin-1") for name, data in files.items()}
            self._store.put("files", work, _FILES, texts)
        return work

    def files(self, work: str) -> dict[str, bytes]:
        texts = self._require("files", work, _FILES)
        return {name: text.encode("latin-1") for name, text in texts.items()}

    def keep_documents(self, documents: dict[str, bytes]) -> dict[str, str]:
        """Store files that are not Python, and return the key of each."""
        keys = {name: digest(data) for name, data in documents.items()}
        for name, key in keys.items():
            if not self._store.has("document", key):
                self._store.put_bytes("document", key, documents[name])
        return keys

    def document(self, key: str) -> bytes:
        with suppress(Damaged):
            if (data := self._store.get_bytes("document", key)) is not None:
                return data
        raise self._lost("document", key)

    def keep_edition(self, work: str, edition: str, jobs: dict[str, str]) -> None:
        self._store.put("edition", digest(work, edition), _JOBS, jobs)

    def edition(self, work: str, edition: str) -> dict[str, str] | None:
        """The jobs in which these files were marked as another edition."""
        return self._get("edition", digest(work, edition), _JOBS)

    def keep_notes(self, fingerprint: str, notes: list[str]) -> None:
        self._store.put("notes", fingerprint, _NOTES, notes)

    def notes(self, fingerprint: str) -> list[str] | None:
        return self._get("notes", fingerprint, _NOTES)

    def keep_job(self, key: str, verdict: Verdict, calls: Calls) -> None:
        with self.together():
            self._store.put("calls", key, _CALLS, calls)
            self._store.put("verdict", key, _VERDICT, verdict)

    def verdict(self, key: str) -> Verdict | None:
        return self._get("verdict", key, _VERDICT)

    def verdict_of(self, job: str) -> Verdict:
        """The verdict of a job that a marking names, and that must therefore be there."""
        return self._require("verdict", job, _VERDICT)

    def calls(self, key: str) -> Calls:
        return self._require("calls", key, _CALLS) if key else []

    def keep_marking(self, marking: Marking) -> None:
        self._store.put("marking", "latest", _MARKING, marking)

    def marking(self) -> Marking | None:
        return self._store.get("marking", "latest", _MARKING)

    def marking_revision(self) -> object:
        return self._store.revision("marking", "latest")

    def keep_resubmission(self, student_id: str, resubmission: Resubmission) -> None:
        self._store.put("resubmission", student_id, _RESUBMISSION, resubmission)

    def resubmission(self, student_id: str) -> Resubmission | None:
        return self._get("resubmission", student_id, _RESUBMISSION)

    def lacking(self, marking: Marking) -> set[Name]:
        """The records that a marking rests on, and that the store does not have."""
        return {name for name, _ in marking.records() if not self._store.has(*name)}

    def irreplaceable(self) -> Iterator[tuple[str, str, bytes]]:
        """The kind, key and data of each record that marking the download again would not bring back."""
        names = [("secret", ""), ("marking", "latest")]
        for id in self._store.keys_of("resubmission"):
            names += [("resubmission", id), *self._require("resubmission", id, _RESUBMISSION).records()]
        for kind, key in names:
            if (data := self._store.get_bytes(kind, key)) is not None:
                yield kind, key, data

    @staticmethod
    def record_of_damage(notes: list[str]) -> tuple[str, str, bytes]:
        """What `keep_damage` stores, for a store that must never be seen without it."""
        return "damage", "", json.dumps(notes).encode()

    def keep_damage(self, notes: list[str] | None) -> None:
        """Record what was lost to damage, or with None that it has been made good."""
        if notes is None:
            self._store.remove("damage", "")
        else:
            self._store.put("damage", "", _NOTES, notes)

    def damage(self) -> list[str]:
        """Notes on damage that has yet to be made good. While there are any, no mark may be read."""
        return self._get("damage", "", _NOTES) or []

    def in_words(self, names: Collection[Name]) -> list[str]:
        """Say what some records are, and as far as the marking tells, whose."""
        marking = None
        with suppress(Damaged):
            marking = self.marking()
        known = [(name, whose) for name, whose in marking.records() if name in names] if marking else []
        others = set(names).difference(name for name, _ in known)
        words = [f"{_WORDS[kind]} of {whose}" for (kind, _), whose in known]
        for kind, key in sorted(others):
            words.append(_WORDS.get(kind, "a record") + (f" of {key}" if kind == "resubmission" else ""))
        return [printable(each) for each in dict.fromkeys(words)]

    def _get(self, kind: str, key: str, shape: Shape[Value]) -> Value | None:
        with suppress(Damaged):
            return self._store.get(kind, key, shape)
        raise self._lost(kind, key)

    def _require(self, kind: str, key: str, shape: Shape[Value]) -> Value:
        if (value := self._get(kind, key, shape)) is None:
            raise self._lost(kind, key)
        return value

    def _lost(self, kind: str, key: str) -> Damaged:
        return self._store.damaged(f"{self.in_words([(kind, key)])[0]} cannot be read")


def course_secret(ledger: Ledger, folder: Path, given: str | None) -> str:
    """Get the folder's secret, or set it if it has none. It never changes, so all meet the same cases."""
    if given is not None and not (given := given.strip()):
        raise SetupError("--secret is empty.")
    secret = ledger.secret() or _copy_of_secret(folder) or given
    if not secret and ledger.damage():
        raise SetupError(
            f"The secret was lost with {folder}'s store, and there is no {SECRET_FILE}. Give the `pacgrade "
            "mark` command again with --secret. A new secret draws other cases, so marks may change."
        )
    secret = secret or secrets.token_hex(16)
    ledger.keep_secret(secret)
    write_atomically(folder / SECRET_FILE, secret + "\n", mode=PRIVATE)
    if given not in (None, secret):
        raise SetupError(
            f"{folder} was marked with another secret, which is in {folder / SECRET_FILE}. "
            "Leave out --secret to use that one, or choose another --out."
        )
    return secret


def _copy_of_secret(folder: Path) -> str:
    path = folder / SECRET_FILE
    return read_text(str(path)).strip() if path.is_file() else ""
