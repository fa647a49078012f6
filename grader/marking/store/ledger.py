"""What is kept in the store: students' files, each job's verdict and calls, and the latest marking."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from grader.marking.assignment import ProblemHeading, Verdict
from grader.marking.settings import Settings
from grader.marking.store.database import Store
from grader.marking.submission import Submission
from grader.student.core.finding import Finding
from grader.student.core.hashing import digest

Calls = list[dict[str, Any]]  # each call of student code in a job, with its outcome


@dataclass(frozen=True)
class Entry:
    submission: Submission  # as it was marked, without its files
    work: str  # names the files that were marked
    original: Submission  # these two are as in the download; they differ after a resubmission
    downloaded: str
    jobs: dict[str, str]  # problem id -> the key of its verdict and calls


@dataclass(frozen=True)
class Marking:
    """Enough to write every output again, or to run any of it again, without the download."""

    assignment: str
    cases: str | None  # None for pacgrade's own
    settings: Settings
    containment: str
    problems: list[ProblemHeading]
    partial: bool
    entries: list[Entry]
    notes: list[str] = field(default_factory=list)
    uploads: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Resubmission:
    work: str
    replaces: str
    findings: tuple[Finding, ...]


_TEXT = TypeAdapter(str)
_NOTES = TypeAdapter(list[str])
_FILES = TypeAdapter(dict[str, str])
_VERDICT = TypeAdapter(Verdict)
_CALLS = TypeAdapter(Calls)
_MARKING = TypeAdapter(Marking)
_RESUBMISSION = TypeAdapter(Resubmission)


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.together = store.together

    def keep_secret(self, secret: str) -> None:
        self._store.put("secret", "", _TEXT, secret)

    def secret(self) -> str | None:
        return self._store.get("secret", "", _TEXT)

    def keep_files(self, files: dict[str, bytes]) -> str:
        work = digest(files)
        if not self._store.has("files", work):
            self._store.put(
                "files", work, _FILES, {name: data.decode("latin-1") for name, data in files.items()}
            )
        return work

    def files(self, work: str) -> dict[str, bytes]:
        texts = self._store.get("files", work, _FILES) or {}
        return {name: text.encode("latin-1") for name, text in texts.items()}

    def keep_notes(self, fingerprint: str, notes: list[str]) -> None:
        self._store.put("notes", fingerprint, _NOTES, notes)

    def notes(self, fingerprint: str) -> list[str] | None:
        return self._store.get("notes", fingerprint, _NOTES)

    def keep_job(self, key: str, verdict: Verdict, calls: Calls) -> None:
        with self.together():
            self._store.put("calls", key, _CALLS, calls)
            self._store.put("verdict", key, _VERDICT, verdict)

    def verdict(self, key: str) -> Verdict | None:
        return self._store.get("verdict", key, _VERDICT)

    def calls(self, key: str) -> Calls:
        return self._store.get("calls", key, _CALLS) or []

    def keep_marking(self, marking: Marking) -> None:
        self._store.put("marking", "latest", _MARKING, marking)

    def marking(self) -> Marking | None:
        return self._store.get("marking", "latest", _MARKING)

    def keep_resubmission(self, student_id: str, resubmission: Resubmission) -> None:
        self._store.put("resubmission", student_id, _RESUBMISSION, resubmission)

    def resubmission(self, student_id: str) -> Resubmission | None:
        return self._store.get("resubmission", student_id, _RESUBMISSION)
