"""Read the files to be submitted, and warn of what will not work at marking."""

from __future__ import annotations

import ast
import contextlib
import os
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

from grader.student.core.clashes import is_standard
from grader.student.core.file_kinds import START_BYTES, kind_by_content, wrong_kinds
from grader.student.core.plan import Plan
from grader.student.core.surroundings import NOT_ON_A_SERVER
from grader.student.core.versions import OLDEST_MARKER, lacked_by
from grader.student.home.course import kit_settings
from grader.student.runner.loading import as_python_reads, parse_file
from grader.student.text import printable, read_files

_NOT_CONTAINED = re.compile(rb"\bManager(?=\()|\bshared_memory")


def read_submission(folder: str, plan: Plan) -> dict[str, bytes]:
    """Read the files that are asked for, and the student's own modules that those import, at any remove."""
    files = {name: data for name, data in read_files(folder, plan.files).items() if not kind_by_content(data)}
    waiting = list(files)
    while waiting:
        name = waiting.pop()
        with contextlib.suppress(SyntaxError, ValueError):
            imported = files_imported(parse_file(os.path.join(folder, name)), name)
            helpers = read_files(folder, filter(_may_be_own, imported))
            waiting += [helper for helper in helpers if helper not in files]
            files.update(helpers)
    return files


def _may_be_own(path: str) -> bool:
    top = path.split("/")[0].removesuffix(".py")
    return top not in ("grader", "labs") and not is_standard(top)


def _imports(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Each line that imports something, with the full name of that: `from .a import b` gives ".a.b"."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = "." * node.level + (f"{node.module}." if node.module else "")
            yield from ((node.lineno, package + alias.name) for alias in node.names)


def files_imported(tree: ast.Module, importer: str) -> Iterator[str]:
    """Every path that a file's imports could mean."""
    for _, name in _imports(tree):
        level = len(name) - len(name.lstrip("."))
        package = importer.split("/")[:-level] if level else []
        for stem in accumulate(filter(str.isidentifier, [*package, *name.split(".")]), "{}/{}".format):
            yield from (f"{stem}.py", f"{stem}/__init__.py")


def wrong_kinds_in(folder: str, plan: Plan, lacking: Collection[str]) -> list[str]:
    """Name the notebooks and the like that may hold the work of the files that are missing or blank."""
    starts = {}
    for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
        if not name.startswith(".") and os.path.isfile(path := os.path.join(folder, name)):
            with contextlib.suppress(OSError), open(path, "rb") as file:
                starts[name] = file.read(START_BYTES)
    return list(wrong_kinds(starts, plan.files, lacking))


def missing_file(name: str, folder: str, plan: Plan) -> str:
    """Say what to do about a missing file. It is often there under a name such as p1.py.txt."""
    if named := wrong_kinds_in(folder, plan, [name]):
        return named[0]
    alike = re.compile(re.escape(name.removesuffix(".py")) + r"(\W.*)?\.py", re.IGNORECASE)
    for other in filter(alike.fullmatch, sorted(os.listdir(folder))):
        return f"You have {printable(other)}. Rename it to {name}."
    return "For a problem that you have not done, copy the blank file from the kit."


def source_warnings(files: dict[str, bytes], plan: Plan, folder: str) -> Iterator[str]:
    functions = {f"{problem.id}.py": problem.functions for problem in plan.problems}
    functions |= {f"{plan.reader[0]}.py": plan.reader[1:]} if plan.reader else {}
    python = kit_settings().get("course.python", OLDEST_MARKER)
    for name in dict.fromkeys((*plan.files, *files)):
        if name not in files:
            yield f"{name} is missing from {folder}. {missing_file(name, folder, plan)}"
            continue
        if kind_by_content(files[name]):  # a module of the student's own
            wanted = [os.path.basename(name)]
            yield from wrong_kinds({name: files[name]}, wanted, lacking=wanted)
            continue
        try:
            tree = parse_file(os.path.join(folder, name))
        except (SyntaxError, ValueError) as error:
            yield f"Python cannot read {name}: {error}"
            continue
        if name in functions and _is_blank(tree, functions[name]):
            yield " ".join([f"{name} is still blank.", *wrong_kinds_in(folder, plan, [name])[:1]])
        reasons = {(line, _why_unavailable(module, name, files, plan)) for line, module in _imports(tree)}
        yield from (f"{name}, line {line}: {reason}" for line, reason in sorted(reasons) if reason)
        for line, lack in lacked_by(python, as_python_reads(files[name])):
            yield f"{name}, line {line}: {lack}. Marking uses Python {python}, so write this another way."
        if b"multiprocessing" in files[name] and (found := _NOT_CONTAINED.search(files[name])):
            yield f"{name}: {found[0].decode()} of multiprocessing fails at marking. Use a Pool."


def _is_blank(tree: ast.Module, names: Sequence[str]) -> bool:
    written = [node for node in tree.body if getattr(node, "name", None) in names]
    return _does_nothing(written[-1]) if written else not tree.body


def _does_nothing(node: ast.stmt) -> bool:
    if not isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return isinstance(node, (ast.Raise, ast.Pass))
    body = node.body[ast.get_docstring(node) is not None :]
    return not getattr(node, "bases", ()) and all(map(_does_nothing, body))


def _why_unavailable(imported: str, importer: str, files: Collection[str], plan: Plan) -> str:
    """Why an import will fail at marking. Empty if it will not."""
    top = imported.split(".")[0]
    own_modules = {name.split("/")[0].removesuffix(".py") for name in (*plan.files, *files)}
    if not top and "/" not in importer:
        return "a relative import does not work at marking. Leave out the leading dot."
    if f"{imported}.".startswith("grader.student."):
        return "grader.student is part of the kit. It is not there at marking. Write that code yourself."
    if not top or top == "grader" or top in own_modules or (top == "labs" and plan.library):
        return ""
    if top in NOT_ON_A_SERVER:
        return f"{top} may not be there at marking. If your editor added this import, delete it."
    return "" if is_standard(top) else f"{top} is not in the standard library, so it is not there at marking."
