"""What is checked in a lab, as data: test_cases/plan.json, and beside it each table's public cases."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from grader.student.core.kit import PLAN_FILE as PLAN_FILE
from grader.student.lab.lines import Mean, Measured, WinRate
from grader.student.runner.plain import encode, from_json
from grader.student.text import read_text

FORMAT = 1


@dataclass(frozen=True)
class Case:
    given: Any
    expected: Any
    mistakes: Mapping[str, str] = field(default_factory=dict)  # code -> the digest of that mistake's value


@dataclass(frozen=True)
class TablePlan:
    """A table or a trace. Functions are named as "module:function"; an empty name means none."""

    name: str
    share: float  # of the problem
    seconds: float
    is_trace: bool
    probe: str
    tolerance: float
    mistakes: dict[str, str]  # code -> message
    hint: str
    show: str
    replay: str


@dataclass(frozen=True)
class MatchPlan:
    name: str
    share: float
    seconds: float
    title: str
    seat: str
    practice: str
    practice_setup: str
    options: Any
    line: WinRate | Mean
    forfeit: float
    keep_seat: bool
    seat_seconds: float


@dataclass(frozen=True)
class ProblemPlan:
    id: str
    title: str
    points: float
    functions: list[str]
    checks: list[TablePlan | MatchPlan]


@dataclass(frozen=True)
class LabPlan:
    files: list[str]
    library: list[str]  # the lab's files that are put beside the student's
    cpu_factor: float
    memory_bytes: int
    output_bytes: int
    file_bytes: int
    problems: list[ProblemPlan]
    test_cases: str = ""  # the folder that it was read from

    def to_json(self) -> str:
        data = asdict(self)
        del data["test_cases"]
        for check in (check for problem in data["problems"] for check in problem["checks"]):
            if "options" in check:
                check["options"] = json.loads(encode(check["options"]))
        return json.dumps({"format": FORMAT, **data}, indent=1) + "\n"


def read_lab_plan(test_cases: str) -> LabPlan:
    with _stored(os.path.join(test_cases, PLAN_FILE)) as data:
        problems = [
            ProblemPlan(**{**problem, "checks": list(map(_check, problem["checks"]))})
            for problem in data["problems"]
        ]
        return LabPlan(**{**data, "problems": problems, "test_cases": test_cases})


def _check(data: dict[str, Any]) -> TablePlan | MatchPlan:
    if "probe" in data:
        return TablePlan(**data)
    line = data["line"]
    if "fewest" in line:
        line = Mean(**{**line, "good": Measured(**line["good"]), "poor": Measured(**line["poor"])})
    else:
        line = WinRate(**line)
    return MatchPlan(**{**data, "line": line, "options": from_json(data["options"])})


def cases_file(problem: str, check: str) -> str:
    return f"{problem}/{check}.json"


def read_cases(test_cases: str, problem: str, check: str) -> list[Case]:
    with _stored(os.path.join(test_cases, cases_file(problem, check))) as data:
        return [Case(**from_json(case)) for case in data["cases"]]


def cases_text(cases: Sequence[Case]) -> str:
    """One case to a line."""
    return f'{{"format": {FORMAT}, "cases": [\n' + ",\n".join(map(encode, cases)) + "\n]}\n"


@contextmanager
def _stored(path: str) -> Iterator[dict[str, Any]]:
    try:
        data = json.loads(read_text(path))
        if data.pop("format") != FORMAT:
            raise ValueError("it is from another version")
        yield data
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise DamagedFile(f"{path} cannot be read ({error}).") from None


class DamagedFile(OSError):
    """A file of test_cases is missing, or is not as it was written."""
