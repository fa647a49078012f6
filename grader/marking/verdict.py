"""What comes of running a student's code on one problem."""

from dataclasses import dataclass, field
from typing import Any

from grader.student.core.finding import Finding


@dataclass(frozen=True)
class ProblemHeading:
    id: str  # also the name of the student's module
    title: str
    points: float


@dataclass(frozen=True)
class Verdict:
    """What the judging of one problem concludes."""

    findings: list[Finding] = field(default_factory=list)
    cpu_seconds: float = 0
    marked: bool = True  # False after a fault of the marker's: the problem then has no mark, not a zero
    python: str = ""  # the version that ran the code
    pythons_tried: tuple[str, ...] = ()  # after a crash that another version might not have
    title: str = ""  # of the problem, in the edition as which it was judged


@dataclass(frozen=True)
class Rerun:
    """One case or game of a marking, run again for an appeal."""

    text: str
    is_same: bool  # as the result on record
    replay: dict[str, Any] | None = None
