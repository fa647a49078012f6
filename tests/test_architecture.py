"""The layers of docs/architecture.md."""

import ast
import re
import sys
from collections import defaultdict

from tests.helpers import ROOT

SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removeprefix("grader."): path
    for path in (ROOT / "grader").rglob("*.py")
}
ANYWHERE_IN_THE_KIT = "student.core student.runner student.text student.console"
ANY_MARKER = f"{ANYWHERE_IN_THE_KIT} marking course_files"

# What each part of `grader` may import besides itself. The longest name that fits a module gives its rule.
MAY_IMPORT = {
    "__init__": "moved student",
    "__main__": "student",
    "moved": "",
    "student": "",
    "student.runner": "",
    "student.core": ANYWHERE_IN_THE_KIT,
    "student.watch": ANYWHERE_IN_THE_KIT,
    "student.lab": f"{ANYWHERE_IN_THE_KIT} student.watch",
    "student.pacman": f"{ANYWHERE_IN_THE_KIT} student.watch StudentFunction",
    "course_files": "",
    "marking": ANYWHERE_IN_THE_KIT,
    "kits": ANY_MARKER,
    "reports": f"{ANY_MARKER} student.watch",
    "similarity": f"{ANY_MARKER} reports",
    "lms": f"{ANY_MARKER} reports",
    "repair": ANY_MARKER,
    "pacman": f"{ANY_MARKER} kits repair student.pacman",
    "lab": f"{ANY_MARKER} kits repair student.lab",
    "assignments": f"{ANY_MARKER} pacman lab",
    "lab.trying": f"{ANY_MARKER} kits student.lab lab assignments",
    "cluster": f"{ANY_MARKER} assignments",
    "workflow": f"{ANY_MARKER} assignments cluster lms reports similarity",
    "appeals": f"{ANY_MARKER} assignments lms reports workflow",
    "desk": f"{ANY_MARKER} student.watch appeals lms reports",
    "commands": f"{ANY_MARKER} student assignments appeals desk workflow kits lms pacman reports similarity",
    "cli": "commands",
    "start": "cli",
}
KNOW_NO_GAME = "student.core student.runner student.watch student.lab marking kits reports lms lab cluster"
KNOW_NO_GAME += " desk repair"


def is_in(module, parts):
    return any(f"{module}.".startswith(f"{part}.") for part in parts.split())


def tree(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def imports(path):
    for node in ast.walk(tree(path)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_go_one_way():
    breaches = []
    for module, path in SOURCES.items():
        part = max((part for part in MAY_IMPORT if is_in(module, part)), key=len)
        own = (name.removeprefix("grader.") for name in imports(path) if name.startswith("grader."))
        breaches += [(module, name) for name in own if not is_in(name, f"{part} {MAY_IMPORT[part]}")]
    assert breaches == []


def test_what_students_get_needs_the_standard_library_alone():
    shipped = [path for module, path in SOURCES.items() if is_in(module, "student __init__ __main__ moved")]
    used = {name.split(".")[0] for path in (*shipped, *ROOT.glob("solutions/*.py")) for name in imports(path)}
    assert {name for name in used - sys.stdlib_module_names if not re.fullmatch(r"parse|p\d", name)} == {
        "grader"
    }


def test_layers_that_claim_to_know_no_game_know_none():
    """Two files describe what the first release stored, and how its scenes name their shapes."""
    words = re.compile(r"(?i)ghost|minimax|expectimax|PWXYZ|WIN:|\bmoving\b|\bfood\b")
    paths = [path for module, path in SOURCES.items() if is_in(module, KNOW_NO_GAME)]
    knowing = {path.name for path in paths if words.search(path.read_text(encoding="utf-8"))}
    assert knowing == {"clips_migration.py", "scene.py"}


def test_no_two_classes_share_a_name():
    modules = defaultdict(list)
    for module, path in SOURCES.items():
        for node in tree(path).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                modules[node.name].append(module)
    assert {name: some for name, some in modules.items() if some[1:]} == {}
