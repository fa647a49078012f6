"""What `check` runs. plan.json is written from the marker's own set-up, so the kit needs no engine."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass
from typing import Any

from grader.student.core.kit import UsageError
from grader.student.core.pass_line import PassLine

FORMAT = 1
PLAN_PATH = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "pacman", "plan.json")


@dataclass(frozen=True)
class ExactPlan:
    unmarked: list[str]  # the text of each public layout that is for practice only
    examples: list[str]  # transcripts of small games that test the hidden cases' rules


@dataclass(frozen=True)
class Arena:
    case: int
    layout: str
    seconds: float


@dataclass(frozen=True)
class WinPlan:
    share: float
    k: int
    arenas: list[Arena]
    test: PassLine


@dataclass(frozen=True)
class Probe:
    tests: str  # what the position puts to the test
    k: int
    layout: str
    seconds: float
    judges_ghosts: bool
    may_cycle: bool
    # For each way the first round can begin, as in `E,N`: the next moves that are wrong, and why.
    wrong_after: dict[str, dict[str, str]]


@dataclass(frozen=True)
class SearchPlan:
    share: float
    ghosts_share: float  # of this part; 0 where the ghosts do not search
    probes: list[Probe]


@dataclass(frozen=True)
class ProblemPlan:
    id: str
    title: str
    points: float
    functions: list[str]  # the function's name, then other spellings that are accepted
    takes_k: bool
    exact: ExactPlan | None = None
    wins: WinPlan | None = None
    search: SearchPlan | None = None


@dataclass(frozen=True)
class Plan:
    files: list[str]
    cpu_factor: float
    memory_bytes: int
    output_bytes: int
    file_bytes: int
    problems: list[ProblemPlan]

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n"


def read_plan(path: str = PLAN_PATH) -> Plan:
    try:
        with open(path, encoding="utf-8") as file:
            data = json.load(file)
        if data.pop("format") != FORMAT:
            raise ValueError("it is from another version")
        return Plan(**{**data, "problems": list(map(_problem, data["problems"]))})
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UsageError(
            f"{path} cannot be read ({error}). Copy the grader folder from the kit again."
        ) from None


def _problem(data: dict[str, Any]) -> ProblemPlan:
    if exact := data["exact"]:
        data["exact"] = ExactPlan(**exact)
    if wins := data["wins"]:
        arenas = [Arena(**arena) for arena in wins["arenas"]]
        data["wins"] = WinPlan(**{**wins, "arenas": arenas, "test": PassLine(**wins["test"])})
    if search := data["search"]:
        data["search"] = SearchPlan(**{**search, "probes": [Probe(**probe) for probe in search["probes"]]})
    return ProblemPlan(**data)
