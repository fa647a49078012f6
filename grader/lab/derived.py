"""The files that are made from a lab: its starters, cases and handout, and its kit."""

import re
from dataclasses import replace
from pathlib import Path

from grader.kits.building import HTML, MARKDOWN, handout_page, handout_templates, student_side
from grader.kits.course_text import for_course
from grader.kits.sources import cut_starter
from grader.lab import planning
from grader.lab.folder import HANDOUT_TEMPLATE, LabFolder, lab_folder, ships_is_missing
from grader.marking.kit_record import KitSettings
from grader.marking.saved_text import read_saved
from grader.marking.settings import Settings
from grader.student.core.plan import PUBLIC_SHARE, Plan
from grader.student.home.commands import ZIP_NAME
from grader.student.home.kit import PLAN_FILE
from grader.student.lab.plan import MatchPlan, TablePlan, cases_file, cases_text

_SHIM = Path(__file__).resolve().parent / "templates" / "grader.py.txt"
_BORROWED_SHIM = _SHIM.with_name("borrowed_grader.py.txt")
_SET, _DROPPED = "\0set\0", "\0dropped\0"  # stand where the template calls `marking`


def lab_derived_files(folder: LabFolder) -> dict[Path, str]:
    plan, shim = planning.lab_plan(folder, Settings()), _SHIM.read_text(encoding="utf-8")
    files = {
        **folder.starters(),
        **{f"test_cases/{name}": text for name, text in planning.stored_files(folder).items()},
        MARKDOWN: handout_markdown(folder, plan, Settings()),
        "grader.py": shim,
        "solutions/grader.py": shim,
    }
    return {folder.path / name: text for name, text in files.items()}


def lab_kit_files(folder: LabFolder, settings: Settings, shaping: KitSettings) -> dict[str, str]:
    """All of a kit but its starters."""
    if folder.lab.ships is None:
        raise ships_is_missing(folder.path)
    plan = planning.lab_plan(folder, settings)
    markdown = for_course(handout_markdown(folder, plan, settings), settings)
    files = {MARKDOWN: markdown, HTML: handout_page(markdown), "labs/__init__.py": ""}
    files |= _public_checks(folder, plan, "test_cases") | _borrowed_checks(folder)
    return files | student_side(for_lab=True, shaping=shaping)


def _public_checks(folder: LabFolder, plan: Plan, test_cases: str) -> dict[str, str]:
    """A plan and its public cases, in the kit's folder `test_cases`, with the lab's code that they need."""
    files = {f"{test_cases}/{PLAN_FILE}": plan.to_json()}
    for problem in plan.problems:
        for check in (check for check in problem.checks if isinstance(check, TablePlan)):
            with planning.authors_errors(folder, f"checking the public cases of {problem.id}"):
                cases = planning.stored_cases(folder, problem.id, check)
            files[f"{test_cases}/{cases_file(problem.id, check.name)}"] = cases_text(cases)
    for name, text in folder.library.items():
        # Another lab's answer, on which this one builds, goes in as its starter: students bring their own.
        files[name] = cut_starter(text) if "/solutions/" in name else text
    return files


def _borrowed_checks(folder: LabFolder) -> dict[str, str]:
    """The files with which `python p2.py` works in labs/NAME/solutions, as it does in that lab's own kit."""
    files: dict[str, str] = {}
    for path in dict.fromkeys(path for path, _ in folder.packages):
        home = f"labs/{path.name}"
        names = [Path(name).name for name in folder.library if name.startswith(f"{home}/solutions/p")]
        if names and (path / "lab.py").is_file():
            lender = lab_folder(path.resolve())
            plan = planning.lab_plan(lender, Settings())
            plan = replace(plan, files=names, problems=[p for p in plan.problems if f"{p.id}.py" in names])
            files |= _public_checks(lender, plan, f"{home}/test_cases")
            files[f"{home}/solutions/grader.py"] = _BORROWED_SHIM.read_text(encoding="utf-8")
    return files


def handout_markdown(folder: LabFolder, plan: Plan, settings: Settings) -> str:
    environment = handout_templates("grader.lab")
    environment.tests.update(match=lambda check: isinstance(check, MatchPlan))
    common = {"plan": plan, "settings": settings, "zip_name": ZIP_NAME, "public_share": PUBLIC_SHARE}
    planned = {problem.id: problem for problem in plan.problems}

    def part(name: str, **values: object) -> str:
        return environment.get_template(name).render(**common, **values).strip()

    def marking(id: str) -> str:
        uses = folder.problem(id).uses
        return part("marking.md", problem=planned[id], uses=uses) + _SET if id in planned else _DROPPED

    commands = part("commands.md", is_playable=(folder.path / "play.py").is_file())
    values = {"lab": folder.lab, "marking": marking, "problems": list(planned), "commands": commands}
    with planning.authors_errors(folder, f"filling in {HANDOUT_TEMPLATE}"):
        template = environment.from_string(read_saved(folder.path / HANDOUT_TEMPLATE))
        return _without_dropped(
            template.render({**values, "points_table": part("points.md"), **folder.lab.facts})
        )


def _without_dropped(handout: str) -> str:
    """Leave out each section that tells how a dropped problem is marked, and no other problem."""
    opening, *sections = re.split(r"(?m)^(?=## )", handout)
    kept = (section for section in sections if _SET in section or _DROPPED not in section)
    return "".join([opening, *kept]).replace(_SET, "").replace(_DROPPED, "")
