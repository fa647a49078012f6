"""Remember what `push` has sent, to tell our own earlier grades from a colleague's."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from grader.lms.moodle.web.grading import Imprint
from grader.lms.moodle.web.records import read_record, write_record
from grader.marking.store.copies import read_copy
from grader.marking.store.database import BACKUP

RECEIPTS_FILE = "moodle/pushed.json"


class Receipt(BaseModel):
    """For one attempt of one student."""

    sent: list[Imprint] = [Imprint()]  # what was last read back, at first nothing, and all sent since
    time: int | None = None  # Moodle's date on what was read back; None if more was sent since


class _File(BaseModel):
    format: Literal[1]
    assignments: dict[str, dict[str, Receipt]]  # by address, then by student and attempt


class Receipts:
    """The receipts of one assignment. Each change is on disk at once."""

    def __init__(self, folder: Path, address: str) -> None:
        self._path = folder / RECEIPTS_FILE
        self._copy = folder / BACKUP / self._path.name
        self._file = _File(format=1, assignments={})
        if self._path.exists() or read_copy(self._copy):
            remedy = "Delete it. Grades that were pushed before then count as a colleague's."
            self._file = read_record(self._path, _File, remedy, self._copy)
        self._receipts = self._file.assignments.setdefault(address, {})

    def get(self, id: str, attempt: int) -> Receipt:
        return self._receipts.get(f"{id}/{attempt}", Receipt())

    def announce(self, id: str, attempt: int, imprint: Imprint) -> None:
        """Note what is about to be sent, since it may arrive even if no answer does."""
        self._keep(id, attempt, Receipt(sent=list(dict.fromkeys([*self.get(id, attempt).sent, imprint]))))

    def confirm(self, id: str, attempt: int, imprint: Imprint, time: int) -> None:
        self._keep(id, attempt, Receipt(sent=[imprint], time=time))

    def _keep(self, id: str, attempt: int, receipt: Receipt) -> None:
        self._receipts[f"{id}/{attempt}"] = receipt
        write_record(self._path, self._file, self._copy)
