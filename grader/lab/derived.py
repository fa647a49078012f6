"""The files that are made from a lab: those kept in its folder, and its kit."""

from pathlib import Path

from grader.authoring.handout_page import HTML, MARKDOWN, handout_page
from grader.authoring.starters import cut_starter
from grader.lab import planning
from grader.lab.folder import LabFolder
from grader.lab.handout import handout_markdown
from grader.marking.settings import Settings
from grader.student.lab.plan import PLAN_FILE

_SHIM = Path(__file__).resolve().parent / "templates" / "grader.py.txt"


def derived_files(folder: LabFolder) -> dict[Path, str]:
    shim = _SHIM.read_text(encoding="utf-8")
    files = {**_own_files(folder, Settings()), "grader.py": shim, "solutions/grader.py": shim}
    return {folder.path / name: text for name, text in files.items()}


def kit_files(folder: LabFolder, settings: Settings) -> dict[str, str]:
    """Another lab's answer that this one builds on goes in as its starter: students bring their own."""
    files = _own_files(folder, settings)
    library = {
        name: cut_starter(text) if "/solutions/" in name else text for name, text in folder.library.items()
    }
    return {**files, HTML: handout_page(files[MARKDOWN]), "labs/__init__.py": "", **library}


def _own_files(folder: LabFolder, settings: Settings) -> dict[str, str]:
    plan = planning.build_plan(folder, settings)
    stored = planning.stored_files(folder) | {PLAN_FILE: plan.to_json()}
    return {
        **folder.starters(),
        **{f"test_cases/{name}": text for name, text in stored.items()},
        MARKDOWN: handout_markdown(folder, plan, settings),
    }
