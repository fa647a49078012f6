"""Make `labs.NAME` importable wherever the lab's folder is, with a model answer that finds its own files."""

from __future__ import annotations

import importlib.util
import os
import re
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

from grader.student.runner.lab_calls import ModuleSet, Student, builtins_importing, is_problem
from grader.student.text import read_files


def mount(folder: str) -> None:
    """After `mount("/course")`, `import labs.nim` finds /course/nim, ahead of any folder mounted earlier."""
    if "labs" not in sys.modules:
        sys.modules["labs"] = importlib.util.module_from_spec(ModuleSpec("labs", None, is_package=True))
    path = sys.modules["labs"].__path__
    if folder not in path:
        sys.modules["labs"].__path__ = [folder, *path]
    if _SolutionFinder not in sys.meta_path:
        sys.meta_path.insert(0, _SolutionFinder)


def student_in(folder: str) -> Student:
    """Load a folder's files as the `student` that glue takes: `student_in(".").p1.is_winning((1, 2))`."""
    names = [name for name in os.listdir(folder) if name.endswith(".py") and is_problem(name[:-3])]
    return Student(ModuleSet(read_files(folder, names), os.path.join(folder, "")).load)


class _SolutionFinder:
    """An import hook by which, in labs.NAME.solutions.p3, `import p2` means the p2.py beside it."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if re.fullmatch(r"labs\.\w+\.solutions\.p\d+", name) else None
        if spec and spec.origin:
            spec.loader = _SolutionLoader(name, spec.origin)
        return spec


class _SolutionLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        def sibling(name: str) -> ModuleType:
            return importlib.import_module(f"{module.__package__}.{name}")

        vars(module)["__builtins__"] = builtins_importing(sibling)
        super().exec_module(module)
