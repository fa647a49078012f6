"""What a results folder remembers of `mark`'s options. One that is left out stays as it was."""

import atexit
import csv
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from grader.assignments import DEFAULT_ASSIGNMENT
from grader.lms.download import Platform
from grader.lms.moodle.web.pulled import is_pulled
from grader.lms.roll import Intake, for_review
from grader.marking.errors import SetupError
from grader.marking.settings import Settings
from grader.marking.spool import Spool, SpooledFiles
from grader.marking.store.ledger import Entry, Ledger, Marking
from grader.marking.submission import Status, Submission
from grader.marking.writing import write_atomically
from grader.student.core.hashing import digest
from grader.workflow.forgotten import forgotten
from grader.workflow.platforms import read_class

_NEWER = "newer-than-worksheet"
# What a new folder remembers: the defaults.
NEVER_MARKED = Marking(DEFAULT_ASSIGNMENT, None, Settings(), "", [], False, [])


@dataclass(frozen=True)
class Options:
    """The options that decide marks. Each is None if it was not given."""

    source: Path | None = None
    assignment: str | None = None
    cases: Path | None = None
    settings: Settings | None = None
    worksheet: Path | None = None
    gradebook: Path | None = None


@dataclass(frozen=True)
class Memory:
    """A results folder's last marking. It has no entries if that was interrupted, or there was none."""

    folder: Path
    last: Marking = NEVER_MARKED
    ledger: Ledger | None = None

    @property
    def assignment(self) -> str:
        """Its name, or a lab's folder. A lab that is not on this machine comes from the store."""
        is_elsewhere = self.last.materials and not self.last.cases and not Path(self.last.assignment).is_dir()
        return str(self._materials() / "labs" / self.last.title) if is_elsewhere else self.last.assignment

    @property
    def cases(self) -> Path | None:
        if not self.last.cases:
            return None
        return self._materials() if self.last.materials else Path(self.last.cases)

    @property
    def source(self) -> Path | None:
        """Where the class was read from, if that is on this machine."""
        return Path(self.last.source) if os.path.exists(self.last.source) else None

    def read(
        self, source: Path, given: Options, files: tuple[str, ...], settings: Settings, practice: bool
    ) -> Intake:
        """Read the class, with the worksheet or gradebook that was given, or else the remembered one."""
        read = partial(
            read_class, source, files, self.folder, documents=settings.documents, practice=practice
        )
        # An erased sender's files may be a group's. If zeros were held back, that may be why.
        if all(entry.original.status != Status.NOT_RECEIVED for entry in self.last.entries):
            read = partial(read, erased_among=partial(forgotten, self.folder))
        rows = list(self._class_list())
        if given.worksheet or given.gradebook or not rows or is_pulled(source) or not source.exists():
            return read(given.worksheet, given.gradebook)
        path = _scratch() / "from the last marking"
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)
        is_moodle = self.last.uploads["platform"] == Platform.MOODLE
        try:
            intake = read(worksheet=path) if is_moodle else read(gradebook=path)
        except SetupError as error:
            hint = "If this is another class or assignment, choose another --out."
            raise SetupError(f"{error}\n{hint}".replace(str(path), path.name)) from None
        if is_moodle and self.last.entries:
            return replace(intake, submissions=list(self._doubting_newer_work(intake.submissions, settings)))
        return intake

    def stored_class(self, given: Options, settings: Settings) -> Intake:
        """The class as the folder holds it, for a machine that does not have the download."""
        if not (self.ledger and self.last.entries):
            raise SetupError(f"Give the submissions to mark. {self.folder} holds none yet.")
        lacks_documents = settings.documents and self.last.settings.documents is None
        if given.worksheet or given.gradebook or lacks_documents:
            raise SetupError(
                f"This change needs the submissions, which are not where {self.folder} last read them."
            )
        spool, stored = Spool(), self.ledger.as_downloaded
        submissions = [replace(e.original, files=SpooledFiles(spool, stored(e))) for e in self.last.entries]
        return Intake(submissions, [], self.last.uploads)

    def _class_list(self) -> Iterator[list[str]]:
        """The rows of the worksheet or gradebook that was given, which are kept for writing the upload."""
        platform, data = self.last.uploads.get("platform"), self.last.uploads.get("data", {})
        if platform == Platform.MOODLE and data["maximum"] is not None:
            yield from (data["header"], *data["rows"].values())
        elif platform == Platform.CANVAS and data["assignment"]:
            yield [*data["header"], data["assignment"]]
            yield ["Points Possible", *[""] * (len(data["header"]) - 1), f"{data['maximum']:f}"]
            yield from ([*row, "EX" if id in data["excused"] else ""] for id, row in data["rows"].items())

    def _doubting_newer_work(self, submissions: list[Submission], settings: Settings) -> Iterator[Submission]:
        """A remembered worksheet cannot say when newer files were sent, or whether they are still a draft."""
        entries = {entry.submission.id: entry for entry in self.last.entries}
        for each in submissions:
            if _is_as_listed(each, entries.get(each.id), settings):
                yield each
                continue
            question = "The files are newer than the worksheet, which calls them a draft. Give a new one."
            doubted = for_review(each, _NEWER, question if each.status == Status.DRAFT else None)
            yield replace(doubted, seconds_late=None)

    def _materials(self) -> Path:
        """A folder with the stored copy of the course's own cases or lab."""
        assert self.ledger
        folder = _scratch() / self.last.materials
        for name, data in () if folder.exists() else self.ledger.files(self.last.materials).items():
            write_atomically(folder / name, data)
        return folder


def _is_as_listed(work: Submission, entry: Entry | None, settings: Settings) -> bool:
    """Whether these are the files that the student had when the worksheet was given."""
    if not entry or any(each.code == _NEWER for each in entry.original.findings):
        return not work.files
    documents = {name: digest(work.files[name]) for name in work.files if not name.endswith(".py")}
    has_same_documents = settings.documents is None or entry.downloaded_documents in (None, documents)
    return has_same_documents and digest(work.code) == entry.downloaded


@cache
def _scratch() -> Path:
    """A folder that lasts as long as this process."""
    folder = tempfile.mkdtemp(prefix="pacgrade-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder).resolve()
