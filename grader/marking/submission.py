"""One student's work, as intake hands it to the marker."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from grader.student.core.finding import Finding


class Status(StrEnum):
    SUBMITTED = "submitted"
    DRAFT = "draft"
    MISSING = "missing"  # on the class list, but sent nothing
    NOT_RECEIVED = "not-received"  # may well have submitted, but is not in the download


@dataclass(frozen=True)
class Submission:
    id: str
    name: str
    files: Mapping[str, bytes] = field(default_factory=dict)  # Python, and documents if asked for
    findings: tuple[Finding, ...] = ()  # about the submission as a whole
    status: Status = Status.SUBMITTED
    seconds_late: int | None = 0  # after any extension; None if it is, or may be, late by an unknown time
    zip_comment: str = ""  # `pack`'s record of the kit's settings and its trial; once read, only the trial
    group: str = ""  # the same for exactly those who share one hand-in as a group
    student_number: str = ""  # these two as the platform gives them, if it does
    email: str = ""

    @property
    def code(self) -> dict[str, bytes]:
        """Its Python files. Their digest is called its `work`, and names them in the store."""
        return {name: self.files[name] for name in self.files if name.endswith(".py")}

    @property
    def has_work(self) -> bool:
        return self.status in (Status.SUBMITTED, Status.DRAFT)
