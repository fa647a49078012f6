"""The layers of docs/architecture.md."""

import ast
import re
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from itertools import islice

import pytest

from tests.helpers import ROOT

SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removeprefix("grader."): path
    for path in (ROOT / "grader").rglob("*.py")
}
# Who may import a game. Any other folder works for every assignment.
KNOW_PAC_MAN = "pacman student.pacman student.tutor assignments commands __init__ __main__"
KNOW_NO_GAME = (
    "student.core student.home student.runner student.watch student.lab marking kits reports lms lab cluster"
)
KNOW_NO_GAME += " desk repair workflow"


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


def own_imports(module):
    """The modules of `grader` that one imports."""
    for name in imports(SOURCES[module]):
        parts = name.split(".")[1:] if name.startswith("grader.") else []
        names = (
            ".".join([*parts[:end], *last]) for end in range(len(parts), 0, -1) for last in ([], ["__init__"])
        )
        yield from islice((name for name in names if name in SOURCES), 1)


def folder_of(module):
    """A folder stands for the modules directly in it. One at the top of `grader` stands alone."""
    return module.rpartition(".")[0] or module


def test_no_folders_import_each_other_however_indirectly():
    needs = defaultdict(set)
    for module in SOURCES:
        needs[folder_of(module)] |= set(map(folder_of, own_imports(module))) - {folder_of(module)}
    assert "marking.sandbox" in needs["marking.judging"]
    TopologicalSorter(needs).prepare()  # This raises CycleError, naming the folders.


@pytest.mark.parametrize(
    ("importers", "never"),
    [
        ("student.runner", "student.core student.home student.text"),
        ("student.core student.pacman marking.judging marking.sandbox", "student.home student.tutor"),
        ("student.lab", "student.pacman student.tutor"),
        ("student.pacman student.tutor", "student.lab"),
        ("marking repair pacman lab kits", "reports lms desk workflow"),
    ],
)
def test_a_lower_layer_does_not_import_a_higher_one(importers, never):
    modules = [module for module in SOURCES if is_in(module, importers)]
    assert [(module, name) for module in modules for name in own_imports(module) if is_in(name, never)] == []


def test_only_the_entry_points_import_pac_man_from_outside():
    others = [module for module in SOURCES if not is_in(module, KNOW_PAC_MAN)]
    pac_mans = "pacman student.pacman student.tutor"
    assert [
        (module, name) for module in others for name in own_imports(module) if is_in(name, pac_mans)
    ] == []


def test_what_students_get_needs_the_standard_library_alone():
    shipped = [path for module, path in SOURCES.items() if is_in(module, "student __init__ __main__")]
    used = {name.split(".")[0] for path in (*shipped, *ROOT.glob("solutions/*.py")) for name in imports(path)}
    own = {name for module in SOURCES if is_in(module, "student") for name in own_imports(module)}
    assert [name for name in own if not is_in(name, "student")] == []
    assert {name for name in used - sys.stdlib_module_names if not re.fullmatch(r"parse|p\d", name)} == {
        "grader"
    }


def test_layers_that_claim_to_know_no_game_know_none():
    """Two files describe what the first release stored, and how its scenes name their shapes."""
    words = re.compile(r"(?i)ghost|minimax|expectimax|PWXYZ|WIN:|\bmoving\b|\bfood\b")
    paths = [path for module, path in SOURCES.items() if is_in(module, KNOW_NO_GAME)]
    knowing = {path.name for path in paths if words.search(path.read_text(encoding="utf-8"))}
    assert knowing == {"clips_migration.py", "scene.py"}
