"""Read the files to be submitted, and warn of what will not work at marking."""

from __future__ import annotations

import ast
import os
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib.machinery import PathFinder

from grader.student.core.plan import Plan
from grader.student.runner.loading import parse_file

# In the standard library, but only on Windows or with a screen.
_NOT_ON_A_SERVER = ("msvcrt", "winreg", "winsound", "tkinter", "turtle", "idlelib")


def source_warnings(files: dict[str, bytes], plan: Plan, folder: str) -> Iterator[str]:
    functions = {f"{problem.id}.py": problem.functions for problem in plan.problems}
    functions |= {f"{plan.reader[0]}.py": plan.reader[1:]} if plan.reader else {}
    for name in plan.files:
        if name not in files:
            yield f"{name} is missing from {folder}."
            continue
        try:
            tree = parse_file(os.path.join(folder, name))
        except (SyntaxError, ValueError) as error:
            yield f"Python cannot read {name}: {error}"
            continue
        if _is_blank(tree, functions[name]):
            yield f"{name} is still blank."
        for line, module in sorted(set(_imports(tree))):
            is_supplied = plan.library and module.split(".")[0] == "labs"
            if reason := not is_supplied and _why_unavailable(module, plan, folder):
                yield f"{name}, line {line}: {reason}"


def _is_blank(tree: ast.Module, names: Sequence[str]) -> bool:
    written = [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name in names]
    if not written:
        return not tree.body
    body = written[-1].body[ast.get_docstring(written[-1]) is not None :]
    return all(isinstance(node, (ast.Raise, ast.Pass)) for node in body)


def _imports(tree: ast.Module) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module == "grader":
            yield from ((node.lineno, f"grader.{alias.name}") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.lineno, "." * node.level + (node.module or "")


def _why_unavailable(module: str, plan: Plan, folder: str) -> str | None:
    top = module.split(".")[0]
    if not top:
        return "a relative import does not work at marking. Leave out the leading dot."
    if f"{module}.".startswith("grader.student."):
        return f"{module} is part of the kit, which is not there at marking. Write that code yourself."
    if top == "grader" or f"{top}.py" in plan.files:
        return None
    if os.path.isfile(os.path.join(folder, f"{top}.py")) or os.path.isdir(os.path.join(folder, top)):
        home = f"{plan.reader[0]}.py" if plan.reader else "one of them"
        return f"{top} is not one of the files that you submit. Move its code into {home}."
    if top in _NOT_ON_A_SERVER:
        return f"{top} may not be there at marking. If your editor added this import, delete it."
    return (
        None if _is_standard(top) else f"{top} is not in the standard library, so it is not there at marking."
    )


def _is_standard(module: str) -> bool:
    """Whether a module is in the standard library. Python 3.9 has no list, so its folders are searched."""
    if names := getattr(sys, "stdlib_module_names", None):
        return module in names
    library = sysconfig.get_path("stdlib")
    folders = [library, os.path.join(library, "lib-dynload"), os.path.join(sys.base_prefix, "DLLs")]
    return module in sys.builtin_module_names or PathFinder.find_spec(module, folders) is not None
