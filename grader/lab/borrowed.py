"""Where a lab builds on another lab's answer, put that answer's public checks into the kit beside it."""

import importlib
import re
from dataclasses import replace
from pathlib import Path

from grader.kits.sources import cut_starter
from grader.lab import planning
from grader.lab.folder import LabFolder, lab_folder
from grader.marking.settings import Settings
from grader.student.home.kit import PLAN_FILE
from grader.student.lab.plan import TablePlan, cases_file, cases_text

_SHIM = Path(__file__).resolve().parent / "templates" / "borrowed_grader.py.txt"


def borrowed_checks(folder: LabFolder) -> dict[str, str]:
    """The files with which `python p2.py` works in labs/NAME/solutions, as it does in that lab's own kit."""
    borrowed: dict[str, list[str]] = {}
    for package, problem in re.findall(r"(?m)^labs/(\w+)/solutions/(p\d+)\.py$", "\n".join(folder.library)):
        borrowed.setdefault(package, []).append(problem)
    files: dict[str, str] = {}
    for package, problems in borrowed.items():
        path = Path(importlib.import_module(f"labs.{package}").__path__[0]).resolve()
        if (path / "lab.py").is_file():
            files |= _checks_of(lab_folder(path), problems)
    return files


def _checks_of(lender: LabFolder, ids: list[str]) -> dict[str, str]:
    home, plan = f"labs/{lender.path.name}", planning.lab_plan(lender, Settings())
    problems = [problem for problem in plan.problems if problem.id in ids]
    plan = replace(plan, files=[f"{problem.id}.py" for problem in problems], problems=problems)
    files = {
        name: cut_starter(text) if "/solutions/" in name else text for name, text in lender.library.items()
    }
    files[f"{home}/solutions/grader.py"] = _SHIM.read_text(encoding="utf-8")
    files[f"{home}/test_cases/{PLAN_FILE}"] = plan.to_json()
    for problem in problems:
        for check in (check for check in problem.checks if isinstance(check, TablePlan)):
            cases = planning.stored_cases(lender, problem.id, check)
            files[f"{home}/test_cases/{cases_file(problem.id, check.name)}"] = cases_text(cases)
    return files
