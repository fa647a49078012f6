"""The files that are made from a lab: those kept in its folder, and its kit."""

from pathlib import Path

from grader.kits.handout import HTML, MARKDOWN, handout_page
from grader.kits.shipping import student_side
from grader.kits.starters import cut_starter
from grader.lab import planning
from grader.lab.folder import LabFolder
from grader.lab.handout import handout_markdown
from grader.marking.settings import Settings
from grader.student.core.kit import PLAN_FILE
from grader.student.lab.plan import TablePlan, cases_file, cases_text

_SHIM = Path(__file__).resolve().parent / "templates" / "grader.py.txt"


def derived_files(folder: LabFolder) -> dict[Path, str]:
    plan, shim = planning.lab_plan(folder, Settings()), _SHIM.read_text(encoding="utf-8")
    files = {
        **folder.starters(),
        **{f"test_cases/{name}": text for name, text in planning.stored_files(folder).items()},
        MARKDOWN: handout_markdown(folder, plan, Settings()),
        "grader.py": shim,
        "solutions/grader.py": shim,
    }
    return {folder.path / name: text for name, text in files.items()}


def kit_files(folder: LabFolder, settings: Settings) -> dict[str, str]:
    plan = planning.lab_plan(folder, settings)
    markdown = handout_markdown(folder, plan, settings)
    files = {**folder.starters(), MARKDOWN: markdown, HTML: handout_page(markdown), "labs/__init__.py": ""}
    files[f"test_cases/{PLAN_FILE}"] = plan.to_json()
    for problem in plan.problems:
        for check in (check for check in problem.checks if isinstance(check, TablePlan)):
            with planning.authors_errors(folder, f"checking the public cases of {problem.id}"):
                cases = planning.stored_cases(folder, problem.id, check)
            files[f"test_cases/{cases_file(problem.id, check.name)}"] = cases_text(cases)
    for name, text in folder.library.items():
        # Another lab's answer, on which this one builds, goes in as its starter: students bring their own.
        files[name] = cut_starter(text) if "/solutions/" in name else text
    return files | student_side(for_lab=True)
