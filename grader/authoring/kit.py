"""The files of the Pac-Man assignment's kit."""

from pathlib import Path

from grader.authoring.check_plan import EDITION, build_plan
from grader.authoring.handout import handout_files
from grader.authoring.kit_parts import student_side
from grader.authoring.starters import starters
from grader.course_files import TEST_CASES
from grader.marking.errors import SetupError
from grader.marking.settings import Settings
from grader.pacman.cases import load_exact_cases, load_layouts
from grader.pacman.editions import edition
from grader.student.check.plan import Plan


def kit_files(settings: Settings, assignment: str = EDITION, cases: Path = TEST_CASES) -> dict[str, str]:
    edition(assignment)  # refuses an unknown name
    if assignment != EDITION:
        raise SetupError(
            f"There is no kit for '{assignment}': pacgrade marks it, but has starters and a handout "
            f"only for '{EDITION}'. Hand out the edition's own files."
        )
    plan = build_plan(settings, cases)
    files = (
        starters()
        | _public_cases(plan, cases)
        | handout_files(plan, settings, cases)
        | student_side(for_lab=False)
    )
    return files | {"grader/student/check/plan.json": plan.to_json()}


def _public_cases(plan: Plan, cases: Path) -> dict[str, str]:
    """Written as the marker hands them to student code, so a parser that works at home works there."""
    files = {}
    for problem in plan.problems:
        folder = f"test_cases/{problem.id}"
        for number, layout in load_layouts(cases, problem.id, most_ghosts=4).items():
            files[f"{folder}/{number}.prob"] = layout.text
        if problem.exact:
            for number, case in load_exact_cases(cases, problem.id, most_ghosts=4).items():
                files[f"{folder}/{number}.sol"] = case.expected
    return files
