"""Write the plan that the student's `check` follows: the marker's checks under a secret that is public."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.course_files import TEST_CASES
from grader.kits.plan import plan_for
from grader.marking.settings import Settings
from grader.pacman.assignment import READER, PacmanJudge, build_assignment
from grader.student.core.plan import Plan, ProblemPlan
from grader.student.pacman.checks.exact import ExactCheck
from grader.student.pacman.checks.referee import Check
from grader.student.pacman.checks.search import SearchCheck
from grader.student.pacman.checks.wins import WinCheck
from grader.student.pacman.plan import PUBLIC_SECRET
from grader.student.pacman.variant import CLASSIC, Variant

EDITION = "pacman"  # the one that has starters


def build_plan(settings: Settings, cases: Path = TEST_CASES, variant: Variant = CLASSIC) -> Plan:
    assignment = build_assignment(EDITION, PUBLIC_SECRET, cases, variant=variant)
    problems = []
    for problem in assignment.problems:
        judge = problem.judge
        assert isinstance(judge, PacmanJudge)
        problems.append(
            ProblemPlan(problem.id, problem.title, problem.points, judge.spec.spellings, judge.checks)
        )
    return replace(plan_for(settings, assignment.files, problems), reader=READER)


def plan_text(plan: Plan) -> str:
    """The file, with each layout on a line of its own."""
    problems = [replace(problem, checks=list(map(_public_part, problem.checks))) for problem in plan.problems]
    return replace(plan, problems=problems).to_json(indent=None).replace('{"layout"', '\n{"layout"')


def _public_part(check: Check) -> dict[str, Any]:
    """Only what is named here reaches the kit. Figures are rounded, since a last bit may vary by machine."""

    def fields(value: Any, *left_out: str) -> dict[str, Any]:
        kept = {name: each for name, each in vars(value).items() if name not in left_out}
        return {name: round(each, 9) if isinstance(each, float) else each for name, each in kept.items()}

    def with_layout(value: Any) -> dict[str, Any]:
        return {"layout": value.layout.text, **fields(value, "layout", "turns")}

    if isinstance(check, ExactCheck):
        return {"unmarked": check.unmarked, "examples": list(map(with_layout, check.examples))}
    if isinstance(check, WinCheck):
        return {
            "share": check.share,
            "test": fields(check.test),
            "arenas": list(map(with_layout, check.arenas)),
        }
    assert isinstance(check, SearchCheck)
    probes = {"probes": list(map(with_layout, check.probes)), "spares": list(map(with_layout, check.spares))}
    return {"share": check.share, "search": check.search, **probes}
