"""The plan that the kit's `check` follows: the marker's own checks, prepared under the public secret."""

from dataclasses import replace
from typing import Any

from grader.kits.building import plan_for
from grader.marking.judging.assignment import Assignment
from grader.marking.settings import Settings
from grader.pacman.judge import PacmanJudge
from grader.pacman.slips.mender import NO_SLIPS
from grader.student.core.plan import Plan, ProblemPlan
from grader.student.pacman.audit import faults
from grader.student.pacman.checks import alpha_beta
from grader.student.pacman.checks.exact import ExactCheck
from grader.student.pacman.checks.referee import Check
from grader.student.pacman.checks.search import SearchCheck
from grader.student.pacman.checks.wins import WinCheck

_CHARGED_BY_THE_SCALE = {kind.code for kind in faults.ALL_KINDS}  # so a proved edit adds no points


def build_plan(assignment: Assignment, settings: Settings) -> Plan:
    problems = []
    for each in assignment.problems:
        judge = each.judge
        assert isinstance(judge, PacmanJudge)
        problems.append(ProblemPlan(each.id, each.title, each.points, judge.spec.spellings, judge.checks))
    never = NO_SLIPS | _CHARGED_BY_THE_SCALE | (alpha_beta.REFUSALS if settings.alpha_beta.share else set())
    return replace(plan_for(settings, assignment.files, problems, never), reader=assignment.reader)


def plan_text(plan: Plan) -> str:
    """Write a plan's public part as plan.json, with each layout on a line of its own."""
    problems = [replace(problem, checks=list(map(_public_part, problem.checks))) for problem in plan.problems]
    return replace(plan, problems=problems).to_json(indent=None).replace('{"layout"', '\n{"layout"')


def _public_part(check: Check) -> dict[str, Any]:
    """Pick what of a check may reach the kit."""
    if isinstance(check, ExactCheck):
        return {"unmarked": check.unmarked, "examples": [_fields(case, "turns") for case in check.examples]}
    if isinstance(check, WinCheck):
        return {"share": check.share, "test": _fields(check.test), "arenas": list(map(_fields, check.arenas))}
    if isinstance(check, SearchCheck):
        unused = () if check.pruning_share else ("pruning_share",)
        return _fields(check, "hidden", *unused) | {"probes": list(map(_fields, check.probes))}
    return _fields(check)


def _fields(value: Any, *left_out: str) -> dict[str, Any]:
    """Any layout comes first, as text. Figures are rounded, since a last bit may vary by machine."""
    kept = {name: each for name, each in vars(value).items() if name not in left_out}
    layout = {"layout": kept.pop("layout").text} if "layout" in kept else {}
    return layout | {name: round(each, 9) if isinstance(each, float) else each for name, each in kept.items()}
