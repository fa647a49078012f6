"""What is checked in a lab, as data: test_cases/plan.json, and beside it each table's public cases."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.student.core.plan import FORMAT, Plan, read_plan, stored_json
from grader.student.home.kit import PLAN_FILE
from grader.student.lab.lines import Mean, Measured, WinRate
from grader.student.runner.plain import encode


@dataclass(frozen=True)
class Case:
    given: Any
    expected: Any
    mistakes: dict[str, str] = field(default_factory=dict)  # code -> the digest of that mistake's value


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
    judge: str | None = None  # where several answers are right; empty in a kit, unless the function is public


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


def read_lab_plan(test_cases: str) -> Plan:
    return read_plan(os.path.join(test_cases, PLAN_FILE), _check)


def _check(data: Mapping[str, Any]) -> TablePlan | MatchPlan:
    if "probe" in data:
        return TablePlan(**data)
    line = data["line"]
    if "fewest" in line:
        line = Mean(**{**line, "good": Measured(**line["good"]), "poor": Measured(**line["poor"])})
    else:
        line = WinRate(**line)
    return MatchPlan(**{**data, "line": line})


def cases_file(problem: str, check: str) -> str:
    return f"{problem}/{check}.json"


def read_cases(test_cases: str, problem: str, check: str) -> list[Case]:
    with stored_json(os.path.join(test_cases, cases_file(problem, check))) as data:
        return [Case(**case) for case in data["cases"]]


def cases_text(cases: Sequence[Case]) -> str:
    """The file that holds these cases, one to a line."""
    return f'{{"format": {FORMAT}, "cases": [\n' + ",\n".join(map(encode, cases)) + "\n]}\n"
