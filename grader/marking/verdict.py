"""What a check concludes. Points are only ever lost through a finding, so each one is explained."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    cost: float = 0  # the share of the problem's points that it takes away
    review: bool = False  # whether a person should look at it
    replay: dict[str, Any] | None = None  # plain data from which a page can show the game


@dataclass(frozen=True)
class Verdict:
    findings: list[Finding] = field(default_factory=list)
    cpu_seconds: float = 0
    marked: bool = True  # False after a fault of the marker's: the problem then has no mark, not a zero
