"""`python -m grader check` in a lab: each problem's public cases and practice games."""

from __future__ import annotations

from functools import partial
from importlib import import_module
from pathlib import Path

from grader.student.core.finding import Checked, stopped_by
from grader.student.core.link import Link
from grader.student.core.plan import ProblemPlan
from grader.student.home.check import Kit
from grader.student.lab.link import LabLink
from grader.student.lab.match import practise
from grader.student.lab.plan import MatchPlan, TablePlan, read_cases, read_lab_plan
from grader.student.lab.table import attempt_cases, report_public
from grader.student.runner.loading import LIBRARY

_MARKER_ONLY = """\
When we mark, we add hidden cases and play other games. So your mark may differ from this estimate.
If a problem uses an earlier one, we also try it with our answer to the earlier one.
You get the better mark."""
_BRIEF = "`pack` stops a match when you are well ahead. `check` plays more games, for a closer estimate."


def lab_kit(test_cases: str) -> Kit:
    plan = read_lab_plan(test_cases)
    supplied = {f"{LIBRARY}/labs/__init__.py": b""}
    for name in plan.library:
        _, package, *rest = name.split("/")
        supplied[f"{LIBRARY}/{name}"] = Path(import_module(f"labs.{package}").__path__[0], *rest).read_bytes()
    brief = Kit(plan, partial(_run_checks, test_cases, True), f"{_BRIEF}\n{_MARKER_ONLY}", supplied)
    return Kit(plan, partial(_run_checks, test_cases, False), _MARKER_ONLY, supplied, brief)


def _run_checks(test_cases: str, is_brief: bool, child: Link, problem: ProblemPlan, _: str) -> list[Checked]:
    def run(check: TablePlan | MatchPlan) -> Checked:
        if isinstance(check, MatchPlan):
            return practise(link, problem.id, check, is_brief)
        cases = read_cases(test_cases, problem.id, check.name)
        return report_public(problem.id, attempt_cases(link, check, cases), len(cases))

    link = LabLink(child)
    obstacle = link.require(problem.functions)
    return [stopped_by(obstacle)] if obstacle else list(map(run, problem.checks))
