"""Remember what `push` has sent, to tell our own earlier grades from a colleague's."""

import threading
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from grader.lms.moodle.web.pulled import read_record
from grader.marking.store.copies import read_copy, write_copy
from grader.marking.store.database import BACKUP
from grader.marking.writing import write_atomically

_REMEDY = "Delete it. Grades that were pushed before then count as a colleague's."


class Imprint(BaseModel, frozen=True):
    """A grade, with digests of its comment and of our feedback files. An empty digest means none."""

    grade: float | None = None
    comment: str | None = ""  # None if Moodle does not show it
    files: str = ""


class Receipt(BaseModel):
    """For one attempt of one student."""

    sent: list[Imprint] = [Imprint()]  # what was last read back, at first nothing, and all sent since
    time: int | None = None  # Moodle's date on what was read back; None if more was sent since
    practised: str = ""  # the stamp of the work on which practice feedback was last sent

    def joined(self, other: "Receipt") -> "Receipt":
        """The later of two that were read back. Otherwise Moodle may hold anything that either sent."""
        if self.time and other.time and self.time != other.time:
            return self if self.time > other.time else other
        return Receipt(sent=list(dict.fromkeys([*self.sent, *other.sent])), time=self.time and other.time)


class _File(BaseModel):
    format: Literal[1]
    assignments: dict[str, dict[str, Receipt]] = {}  # by address, then by student and attempt, as "u15/0"


class Receipts:
    """What was sent from one results folder. Each change is on disk at once."""

    def __init__(self, folder: Path) -> None:
        self._path, self._copy = folder / "moodle" / "pushed.json", folder / BACKUP / "pushed.json"
        self._lock, self.file = threading.Lock(), _File(format=1)
        # The copy comes first, since only it has a checksum.
        if (copy := read_copy(self._copy)) or self._path.exists():
            self.file = read_record(self._path, _File, _REMEDY, copy)

    def get(self, address: str, key: str) -> Receipt:
        return self.file.assignments.get(address, {}).get(key, Receipt())

    def keep(self, address: str, receipts: dict[str, Receipt]) -> None:
        with self._lock:
            self.file.assignments.setdefault(address, {}).update(receipts)
            text = self.file.model_dump_json(exclude_defaults=True) + "\n"
            write_copy(self._copy, text)
            write_atomically(self._path, text)


def merge_receipts(folder: Path, other: Path) -> None:
    """Count what was pushed from `other` as pushed from `folder` too."""
    merged = Receipts(folder)
    for address, theirs in Receipts(other).file.assignments.items():
        ours = merged.file.assignments.get(address, {})
        merged.keep(address, {key: ours.get(key, each).joined(each) for key, each in theirs.items()})


def forget_receipts(folder: Path, id: str) -> None:
    receipts = Receipts(folder)
    for address, kept in receipts.file.assignments.items():
        for key in [key for key in kept if key.rpartition("/")[0] == id]:
            del kept[key]
        receipts.keep(address, {})
