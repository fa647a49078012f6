"""What each statement of a student's file reads and writes.

A *path* is a variable, with any attributes and indexes that follow it: `game.board[row]`.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import FrameType
from typing import Any

from .loading import edited, parse_file, relative
from .recording import members_of

_CHOOSERS = {"choice", "choices", "sample", "randint", "randrange", "max", "min"}
_UNKNOWN = object()


@dataclass(frozen=True)
class Statement:
    line: int
    writes: list[ast.expr]  # paths
    rereads: list[ast.expr]  # the paths that it reads from a variable that it also writes
    reads: list[ast.expr]  # the others
    flag: str  # the variable that an `if` around it tests
    chooses: bool  # one of several values
    is_return: bool
    is_for: bool
    is_open_loop: bool  # one that may go on until a game is over


def statements_in(path: str) -> dict[int, Statement]:
    """By line. Of an `if` or a loop, only the heading counts."""
    return _statements(path, edited.get(relative(path)))


@cache
def _statements(path: str, source: str | None) -> dict[int, Statement]:
    return dict(_by_line(parse_file(path) if source is None else ast.parse(source), ""))


def _by_line(node: ast.AST, flag: str) -> Iterator[tuple[int, Statement]]:
    if isinstance(node, ast.stmt):
        statement = _read(node, flag)
        yield from ((line, statement) for line in range(node.lineno, (node.end_lineno or 0) + 1))
    if isinstance(node, ast.If):
        flag = variable_of(node.test.operand if isinstance(node.test, ast.UnaryOp) else node.test) or flag
    for child in (each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr)):
        yield from _by_line(child, flag)


def _read(node: ast.stmt, flag: str) -> Statement:
    value = getattr(node, "iter", None) or getattr(node, "value", None) or ast.Constant(None)
    targets = list(getattr(node, "targets", [node.target] if hasattr(node, "target") else []))
    if isinstance(node, ast.Expr) and isinstance(value, ast.Call):  # as in `lines.append(line)`
        targets = [getattr(value.func, "value", None), *(each.value for each in value.keywords)]
    writes = [path for target in filter(None, targets) for path in _paths(target)]
    paths = [*_paths(value), *([] if isinstance(node, (ast.Assign, ast.For)) else writes)]
    paths += [path.value for path in writes if isinstance(path, ast.Subscript)]  # such as a cell's row
    written = set(map(variable_of, writes))
    calls = (each.func for each in ast.walk(value) if isinstance(each, ast.Call))
    called = {getattr(each, "attr", None) or getattr(each, "id", "") for each in calls}
    is_for = isinstance(node, ast.For)
    may_end_early = is_for and any(isinstance(each, (ast.Break, ast.Return)) for each in ast.walk(node))
    return Statement(
        node.lineno,
        writes,
        [path for path in paths if variable_of(path) in written],
        [path for path in paths if variable_of(path) not in written],
        flag,
        chooses=bool(called & _CHOOSERS),
        is_return=isinstance(node, ast.Return),
        is_for=is_for,
        is_open_loop=isinstance(node, ast.While) or (may_end_early and called in ({"range"}, {"count"})),
    )


def _paths(node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, ast.expr) and variable_of(node):
        yield node
    else:
        yield from (path for child in ast.iter_child_nodes(node) for path in _paths(child))


def variable_of(node: ast.expr) -> str:
    """The name that a path starts with. It is empty for anything but a path."""
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def along(node: ast.expr, frame: FrameType) -> list[Any]:
    """The values on a path, as far as it can be followed without running any of the student's code."""
    return [value for value in _along(node, frame) if value is not _UNKNOWN] or [_UNKNOWN]


def _along(node: ast.expr, frame: FrameType) -> list[Any]:
    if isinstance(node, ast.Name):
        return [frame.f_locals.get(node.id, frame.f_globals.get(node.id, _UNKNOWN))]
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub)):  # as in `grid[row + 1]`
        left, right = (_along(side, frame)[-1] for side in (node.left, node.right))
        sign = 1 if isinstance(node.op, ast.Add) else -1
        return [left + sign * right if type(left) is type(right) is int else _UNKNOWN]
    if not isinstance(node, (ast.Attribute, ast.Subscript)):
        return [getattr(node, "value", _UNKNOWN)]
    *outer, owner = _along(node.value, frame)
    key = node.attr if isinstance(node, ast.Attribute) else _along(node.slice, frame)[-1]
    inside = members_of(owner)
    if isinstance(owner, (list, tuple)):
        inside = dict(zip(getattr(owner, "_fields", ()), owner)) | dict(enumerate(owner))
    return [*outer, owner, inside.get(key, _UNKNOWN) if isinstance(key, (str, int)) else _UNKNOWN]
