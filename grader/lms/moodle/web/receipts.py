"""Remember what `push` has sent, to tell our own earlier grades from a colleague's."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from grader.lms.moodle.web.grading import Imprint
from grader.lms.moodle.web.records import read_record, write_record
from grader.marking.store.copies import read_copy
from grader.marking.store.database import BACKUP

RECEIPTS_FILE = "moodle/pushed.json"
_COPY = Path(BACKUP, "pushed.json")


class Receipt(BaseModel):
    """For one attempt of one student."""

    sent: list[Imprint] = [Imprint()]  # what was last read back, at first nothing, and all sent since
    time: int | None = None  # Moodle's date on what was read back; None if more was sent since


class _File(BaseModel):
    format: Literal[1]
    assignments: dict[str, dict[str, Receipt]]  # by address, then by student and attempt


class Receipts:
    """What was sent from one results folder. Each change is on disk at once."""

    def __init__(self, folder: Path, address: str) -> None:
        self._folder, self._file = folder, _read(folder)
        self._receipts = self._file.assignments.setdefault(address, {})

    def get(self, id: str, attempt: int) -> Receipt:
        return self._receipts.get(f"{id}/{attempt}", Receipt())

    def announce(self, id: str, attempt: int, imprint: Imprint) -> None:
        """Note what is about to be sent, since it may arrive even if no answer does."""
        self._receipts[f"{id}/{attempt}"] = _joined(self.get(id, attempt), Receipt(sent=[imprint]))
        _write(self._folder, self._file)

    def confirm(self, id: str, attempt: int, imprint: Imprint, time: int) -> None:
        self._receipts[f"{id}/{attempt}"] = Receipt(sent=[imprint], time=time)
        _write(self._folder, self._file)


def merge_receipts(folder: Path, other: Path) -> None:
    """Count what was pushed from `other` as pushed from `folder` too."""
    merged = _read(folder)
    for address, theirs in _read(other).assignments.items():
        ours = merged.assignments.setdefault(address, {})
        ours |= {key: _joined(ours.get(key, receipt), receipt) for key, receipt in theirs.items()}
        _write(folder, merged)


def _joined(first: Receipt, second: Receipt) -> Receipt:
    """The later of two that were read back. Otherwise Moodle may hold anything that either sent."""
    if first.time and second.time and first.time != second.time:
        return first if first.time > second.time else second
    sent = list(dict.fromkeys([*first.sent, *second.sent]))
    return Receipt(sent=sent, time=first.time and second.time)


def _read(folder: Path) -> _File:
    if not ((folder / RECEIPTS_FILE).exists() or read_copy(folder / _COPY)):
        return _File(format=1, assignments={})
    remedy = "Delete it. Grades that were pushed before then count as a colleague's."
    return read_record(folder / RECEIPTS_FILE, _File, remedy, folder / _COPY)


def _write(folder: Path, file: _File) -> None:
    write_record(folder / RECEIPTS_FILE, file, folder / _COPY)
