"""Import the student's files afresh for each call, so that no game depends on an earlier one."""

from __future__ import annotations

import ast
import builtins
import contextlib
import importlib
import importlib.machinery
import importlib.util
import json
import os
import re
import sys
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

from .stubs import grader as grader_stub

FOLDER = os.getcwd() + os.sep
LIBRARY = ".lab"  # the subfolder with a lab's own modules; no submitted folder can have this name
_MOST_COMPILED = 256
_DEFINITION = re.compile(r"(?m)(^@.*\n)*^(def|class) ")

skipped_imports: list[list[Any]] = []  # [file, line, reason], since modules were last forgotten
overlays: dict[str, Callable[[ModuleType], None]] = {}  # by path: what is done to a module once imported
edited: dict[str, str] = {}  # by file name: source that is run in the file's place
stoppable: list[str] = []  # the functions in which each pass of a loop calls `__stop__()`
counted = False  # whether each call, and each pass of a loop, calls `__step__()`


class _Loader(importlib.machinery.SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return _compile(self.path, edited.get(relative(self.path)), tuple(stoppable), counted)

    def exec_module(self, module: ModuleType) -> None:
        if self.path in overlays:
            with contextlib.suppress(Exception, SystemExit):  # a broken file has cost its own problem already
                super().exec_module(module)
            overlays[self.path](module)
            return
        for code in self._pieces() or [self.get_code(self.name)]:
            exec(code, vars(module))

    def _pieces(self) -> list[CodeType]:
        """Compile a file that is being tried one function at a time, so that an edit costs only its own."""
        source = edited.get(relative(self.path), "")
        if not (counted and source) or "__future__" in source:
            return []
        starts = [0, *(found.start() for found in _DEFINITION.finditer(source)), len(source)]
        pieces = (
            "\n" * source.count("\n", 0, start) + source[start:end] for start, end in zip(starts, starts[1:])
        )
        try:
            return [_compile(self.path, piece, tuple(stoppable), counted) for piece in pieces]
        except SyntaxError:  # perhaps only because a piece began inside a string
            return []


@lru_cache(_MOST_COMPILED)
def _compile(path: str, source: str | None, stoppable: tuple[str, ...], counted: bool) -> CodeType:
    tree = parse_file(path) if source is None else ast.parse(source, path)
    tree.body = [_forgive_import(statement) for statement in tree.body]
    if stoppable or counted:
        _add_hooks(tree, stoppable, counted, is_stoppable=False)
    # This file's __future__ import carries over. So annotations are not evaluated, as from Python 3.14.
    return compile(tree, path, "exec")


def _add_hooks(node: ast.AST, stoppable: tuple[str, ...], counted: bool, is_stoppable: bool) -> None:
    if isinstance(node, ast.FunctionDef):
        is_stoppable = node.name in stoppable
    for field in ("body", "orelse", "handlers"):
        for statement in getattr(node, field, ()):
            _add_hooks(statement, stoppable, counted, is_stoppable)
    if is_stoppable and isinstance(node, (ast.For, ast.While)):
        node.body.insert(0, _call("__stop__", node))
    if counted and isinstance(node, (ast.For, ast.While, ast.FunctionDef)):
        node.body.insert(0, _call("__step__", node))


def _call(name: str, at: ast.stmt) -> ast.stmt:
    """A call of our own, which tracebacks show at the place of the student's statement."""
    return ast.fix_missing_locations(
        ast.copy_location(ast.Expr(ast.Call(ast.Name(name, ast.Load()), [], [])), at)
    )


def parse_file(path: str) -> ast.Module:
    with open(path, "rb") as file:
        return ast.parse(as_python_reads(file.read()), path)


def as_python_reads(source: bytes) -> bytes:
    """The same bytes, but with the UTF-16 that Notepad and PowerShell can write turned into UTF-8."""
    return source.decode(json.detect_encoding(source), "surrogateescape").encode("utf-8", "surrogateescape")


def source_line(source: bytes, number: int) -> str | None:
    """A line of a file, counted from 1. It is empty if the file is not in the encoding that it declares."""
    try:
        lines = importlib.util.decode_source(as_python_reads(source)).split("\n")
    except (SyntaxError, ValueError, LookupError):
        lines = [""] * len(source.splitlines())
    return lines[number - 1] if 0 < number <= len(lines) else None


def _forgive_import(statement: ast.stmt) -> ast.stmt:
    """Let a top-level import fail quietly: editors add unused ones, such as `from turtle import pos`."""
    if not isinstance(statement, (ast.Import, ast.ImportFrom)):
        return statement
    if getattr(statement, "module", None) == "__future__":
        return statement
    (guard,) = ast.parse(f"try: pass\nexcept ImportError: __skip_import__(__file__, {statement.lineno})").body
    assert isinstance(guard, ast.Try)
    for node in ast.walk(guard):
        ast.copy_location(node, statement)
    guard.body = [statement]
    return guard


def _skip_import(path: str, line: int) -> None:
    skipped_imports.append([relative(path), line, str(sys.exc_info()[1])])


def _find_in_folder(path: str) -> importlib.machinery.FileFinder:
    if not is_students(os.path.abspath(path) + os.sep):
        raise ImportError
    return importlib.machinery.FileFinder(os.path.abspath(path), (_Loader, [".py"]))


def install() -> None:
    sys.dont_write_bytecode = True
    sys.path_hooks.insert(0, _find_in_folder)
    sys.path.insert(0, FOLDER)
    if os.path.isdir(LIBRARY):  # ahead of the student's folder, which may hold an edited copy of it
        sys.path.insert(0, FOLDER + LIBRARY)
    sys.modules["grader"] = grader_stub
    sys.path.append(os.path.dirname(grader_stub.__file__))  # for a pool's workers, where they start afresh
    vars(builtins)["__skip_import__"] = _skip_import


def forget_modules() -> None:
    """Make the next import of each of the student's files run it again."""
    os.chdir(FOLDER)
    skipped_imports.clear()
    for name, module in list(sys.modules.items()):
        if isinstance(getattr(module, "__loader__", None), _Loader):
            del sys.modules[name]


def is_students(path: str | None) -> bool:
    return path is not None and path.startswith(FOLDER) and not path.startswith(FOLDER + LIBRARY)


def relative(path: str) -> str:
    return path.removeprefix(FOLDER).replace(os.sep, "/")
