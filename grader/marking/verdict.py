"""What a check concludes. Points are only ever lost through a finding, so each one is explained."""

from dataclasses import dataclass, field

from grader.student.finding import Finding as Finding


@dataclass(frozen=True)
class Verdict:
    findings: list[Finding] = field(default_factory=list)
    cpu_seconds: float = 0
    marked: bool = True  # False after a fault of the marker's: the problem then has no mark, not a zero
