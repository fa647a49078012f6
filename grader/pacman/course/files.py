"""The files that are made from the rules: transcripts, plan and kit."""

from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

from grader.course_files import COURSE, TEST_CASES
from grader.kits.building import MARKDOWN, plan_for, student_side
from grader.marking.errors import SetupError
from grader.marking.kit_record import KitSettings
from grader.marking.settings import Settings, read_settings
from grader.pacman.assignment import READER, build_assignment
from grader.pacman.cases import load_exact_cases, load_layouts, play_exact_case
from grader.pacman.course.handout import TREE, handout_files
from grader.pacman.course.positions import decision_points
from grader.pacman.game.situations import Rule, rules_in_game
from grader.pacman.judge import PacmanJudge
from grader.pacman.slips.mender import NO_SLIPS
from grader.pacman.variants import variant_of
from grader.student.core.plan import Plan, ProblemPlan, SlipPlan
from grader.student.pacman.audit import faults
from grader.student.pacman.checks import alpha_beta
from grader.student.pacman.checks.exact import ExactCheck
from grader.student.pacman.checks.lines import LineCheck
from grader.student.pacman.checks.referee import PUBLIC_SECRET, Check
from grader.student.pacman.checks.search import SearchCheck
from grader.student.pacman.checks.wins import WinCheck
from grader.student.pacman.variant import Variant
from grader.student.tutor.plan import PLAN_PATH, is_exact

EDITION = "pacman"  # the one that has starters
_CHARGED_BY_THE_SCALE = {kind.code for kind in faults.ALL_KINDS}  # so a proved edit adds no points


def kit_files(settings: Settings, shaping: KitSettings, assignment: str, cases: Path) -> dict[str, str]:
    """All of a kit but its starters."""
    if assignment != EDITION:
        raise SetupError(
            f"There is no kit for '{assignment}': pacgrade marks it, but has starters and a handout "
            f"only for '{EDITION}'. Hand out the edition's own files."
        )
    plan = build_plan(settings, cases)
    files = _public_cases(plan, cases, variant_of(settings)) | handout_files(plan, settings, cases)
    return (
        files
        | student_side(for_lab=False, shaping=shaping)
        | {"grader/student/tutor/plan.json": plan_text(plan)}
    )


def _public_cases(plan: Plan, cases: Path, variant: Variant) -> dict[str, str]:
    """The cases, as the marker hands them to student code, so a parser that works at home works there."""
    files: dict[str, str] = {}
    for problem in plan.problems:
        folder = f"test_cases/{problem.id}"
        if is_exact(problem):
            for number, case in load_exact_cases(cases, problem.id, 4, variant).items():
                files |= {
                    f"{folder}/{number}.prob": case.layout.text,
                    f"{folder}/{number}.sol": case.expected,
                }
        else:
            for number, layout in load_layouts(cases, problem.id, most_ghosts=4).items():
                files[f"{folder}/{number}.prob"] = layout.under(variant).text
    return files


def expected_transcripts(cases: Path) -> dict[Path, str]:
    """The text that each .sol file should have."""
    transcripts = {}
    for problem_id, most_ghosts in (("p1", 1), ("p3", 4)):
        for number, layout in load_layouts(cases, problem_id, most_ghosts).items():
            path = cases / problem_id / f"{number}.prob"
            case = play_exact_case(layout, path)
            if Rule.GHOST_GUARDS_FOOD in rules_in_game(case.turns):
                raise SetupError(
                    f"{path}, line 1: with this seed Pac-Man steps on a ghost that stands on food. "
                    "Editions of the assignment score that differently, so choose another seed."
                )
            transcripts[path.with_suffix(".sol")] = case.expected
    return transcripts


def derived_files() -> dict[Path, str]:
    defaults = read_settings(None)
    plan = build_plan(defaults)
    handout = handout_files(plan, defaults, TEST_CASES)
    return {
        Path(PLAN_PATH): plan_text(plan),
        **{COURSE / "docs" / name: handout[name] for name in (MARKDOWN, TREE)},
    }


def build_plan(settings: Settings, cases: Path = TEST_CASES) -> Plan:
    """Make the plan for `check`: the marker's own checks, prepared under the public secret."""
    assignment = build_assignment(EDITION, PUBLIC_SECRET, cases, settings=settings)
    problems: list[ProblemPlan] = []
    for problem in assignment.problems:
        judge = problem.judge
        assert isinstance(judge, PacmanJudge)
        functions = judge.spec.spellings
        problems.append(ProblemPlan(problem.id, problem.title, problem.points, functions, judge.checks))
    never = NO_SLIPS | _CHARGED_BY_THE_SCALE | (alpha_beta.REFUSALS if settings.alpha_beta.share else set())
    slips = SlipPlan(settings.slips.cost, sorted(never)) if settings.slips.search else None
    return replace(plan_for(settings, assignment.files, problems), reader=READER, slips=slips)


def plan_text(plan: Plan) -> str:
    """Write a plan's public part as plan.json, with each layout on a line of its own."""
    problems = [replace(problem, checks=list(map(_public_part, problem.checks))) for problem in plan.problems]
    return replace(plan, problems=problems).to_json(indent=None).replace('{"layout"', '\n{"layout"')


def _public_part(check: Check) -> dict[str, Any]:
    """Pick what of a check may reach the kit. Figures are rounded, since a last bit may vary by machine."""

    def fields(value: Any, *left_out: str) -> dict[str, Any]:
        kept = {name: each for name, each in vars(value).items() if name not in left_out}
        return {name: round(each, 9) if isinstance(each, float) else each for name, each in kept.items()}

    def with_layout(value: Any) -> dict[str, Any]:
        return {"layout": value.layout.text, **fields(value, "layout", "turns")}

    if isinstance(check, ExactCheck):
        return {"unmarked": check.unmarked, "examples": list(map(with_layout, check.examples))}
    if isinstance(check, LineCheck):
        return with_layout(check)
    if isinstance(check, WinCheck):
        arenas = list(map(with_layout, check.arenas))
        return {"share": check.share, "test": fields(check.test), "arenas": arenas}
    assert isinstance(check, SearchCheck)
    probes = [
        with_layout(each) | {"decisions": list(map(astuple, decision_points(each)))} for each in check.probes
    ]
    unused = () if check.pruning_share else ("pruning_share",)
    return fields(check, "hidden", *unused) | {"probes": probes}
