import ast
import sys

import pytest

from tests.helpers import ROOT

STANDARD = tuple(sys.stdlib_module_names)
LIBRARIES = ("psutil", "landlockpy", "jinja2", "rich", "numpy", "pydantic")

MAY_IMPORT = {
    "solutions": (*STANDARD, "grader", "parse", "p2", "p5"),
    "grader/student": (*STANDARD, "grader.student", "grader.StudentFunction"),
    "grader/student/runner": STANDARD,
    "grader/marking": (
        *STANDARD,
        *LIBRARIES,
        "grader.marking",
        "grader.student.text",
        "grader.student.finding",
    ),
    "grader/reports": (*STANDARD, *LIBRARIES, "grader.marking", "grader.reports", "grader.student.watch"),
    "grader/similarity": (
        *STANDARD,
        *LIBRARIES,
        "charset_normalizer",
        "grader.marking",
        "grader.reports",
        "grader.similarity",
    ),
    "grader/lms": (
        *STANDARD,
        "charset_normalizer",
        "pydantic",
        *(f"grader.{n}" for n in ("lms", "marking", "reports", "course_files")),
    ),
    "grader/lab": (
        *STANDARD,
        "jinja2",
        *(f"grader.{n}" for n in ("lab", "marking", "student", "assignments", "course_files")),
        *(f"grader.authoring.{n}" for n in ("edits", "starters", "handout_page", "kit_parts")),
    ),
    "grader/pacman": (
        *STANDARD,
        *LIBRARIES,
        *(f"grader.{n}" for n in ("marking", "student", "pacman", "course_files")),
    ),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_go_one_way(folder):
    used = {name for path in (ROOT / folder).rglob("*.py") for name in imports(path)}
    allowed = tuple(f"{name}." for name in MAY_IMPORT[folder])
    assert used
    assert {name for name in used if not f"{name}.".startswith(allowed)} == set()
