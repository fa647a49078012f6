"""Build the zip that the instructor hands out."""

import io
import zipfile
from pathlib import Path

import grader
from grader.authoring.check_plan import EDITION, build_plan
from grader.authoring.handout import handout_files
from grader.authoring.starters import starters
from grader.course_files import TEST_CASES
from grader.marking.errors import SetupError
from grader.marking.settings import Settings
from grader.pacman.cases import load_exact_cases, load_layouts
from grader.pacman.editions import edition
from grader.student.check.plan import PLAN_PATH, Plan
from grader.student.text import read_text

_PACKAGE = Path(grader.__file__).resolve().parent
_SHIPPED_SUFFIXES = (".py", ".html", ".css", ".js")
_REGULAR_FILE, _UNIX = 0o100644, 3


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
    return files | {Path(PLAN_PATH).resolve().relative_to(_PACKAGE.parent).as_posix(): plan.to_json()}


def zip_bytes(files: dict[str, str]) -> bytes:
    """Uncompressed and undated, so the bytes depend on neither the day, the system nor its zlib."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = _UNIX, _REGULAR_FILE << 16
            archive.writestr(entry, files[name])
    return buffer.getvalue()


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


def student_side(for_lab: bool) -> dict[str, str]:
    """The part of `grader` that is in a kit."""
    paths = [_PACKAGE / "__init__.py", _PACKAGE / "__main__.py", *(_PACKAGE / "student").rglob("*")]
    paths = [path for path in paths if for_lab or not path.is_relative_to(_PACKAGE / "student" / "lab")]
    files = {path: read_text(str(path)) for path in paths if path.suffix in _SHIPPED_SUFFIXES}
    return {path.relative_to(_PACKAGE.parent).as_posix(): text for path, text in files.items()}
