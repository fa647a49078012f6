"""From the line where a fault shows, go back to the line that should change. This never decides a mark."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from operator import attrgetter
from typing import Any

from grader.student.core.syntax import in_utf8, parse
from grader.student.pacman.audit.calls import Line

_ASSIGNMENTS = (ast.Assign, ast.AugAssign, ast.AnnAssign)


class Source:
    """The student's files. Each method looks in the function around a line, and may find none."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._functions = cache(self._read_functions)
        self._nodes = cache(self._find_nodes)

    def moves_for(self, call: Line) -> list[Line]:
        """Where the moves come from that the loop around this call tries."""
        if not isinstance(loop := self._loop_around(call), ast.For):
            return []
        lists = [node for node in self._setting(call, _names(loop.iter)) if node.lineno < loop.lineno]
        return _first(call, [lists[-1] if lists and isinstance(loop.iter, ast.Name) else loop])

    def picking(self, call: Line, integers: Collection[str]) -> list[Line]:
        """Where one of these numbers picks the player whose moves the loop around this call tries."""
        blocks = [each for node in self._nodes(call, ast.If) for each in (node.body, node.orelse)]
        loop = [call, *self.moves_for(call)][-1]
        around = [block for block in blocks if _holds_any(block, loop)]
        before = (each for each in (around[-1] if around else self._nodes(call, ast.Assign)))
        picks = (each for each in before if isinstance(each, ast.Assign) and each.lineno < call[1])
        return _first(call, (each for each in picks if _names(each.value).intersection(integers)))

    def guard(self, line: Line) -> list[Line]:
        """The `if` that leads straight to this line."""
        tests = self._nodes(line, ast.If)[::-1]
        return _first(line, (node for node in tests if _holds_any([node.body[0], *node.orelse[:1]], line)))

    def first_stop(self, definition: Line) -> list[Line]:
        """The first test at which a function returns."""
        tests = self._nodes(definition, ast.If)
        return _first(definition, (node for node in tests if isinstance(node.body[-1], ast.Return)))

    def before(self, call: Line) -> list[Line]:
        """The line that makes the move for this call, by calling something for its arguments. Then itself."""
        used = {name for node in self._nodes(call, ast.Call) if _holds(node, call) for name in _names(node)}
        made = (node for node in self._setting(call, used)[::-1] if isinstance(node.value, ast.Call))
        return [*_first(call, (node for node in made if node.lineno < call[1])), call]

    def combining(self, call: Line, end: Line) -> list[Line]:
        """Where the values from a call are made into the variable that is returned at `end`."""
        returned = [node.value for node in self._nodes(end, ast.Return) if node.lineno == end[1]]
        parts = (part for value in returned for part in getattr(value, "elts", [value]))
        names = {part.id for part in parts if isinstance(part, ast.Name)}
        for node in (node for node in self._setting(end, names) if call[1] <= node.lineno <= end[1]):
            line = end[0], node.lineno
            return (self.guard(line) if isinstance(node.value, (ast.Name, ast.Tuple)) else []) or [line]
        return []

    def decorator(self, definition: Line) -> list[Line]:
        """A function's first line, if that is a decorator. It may be a cache that answers in its place."""
        decorators = (node for each, _ in self._functions(definition[0]) for node in each.decorator_list)
        return _first(definition, (node for node in decorators if node.lineno == definition[1]))

    def choosing(self, call: Line) -> list[Line]:
        """The first line, from this call on, that compares values."""
        later = (node for node in self._nodes(call, ast.Compare, ast.Name) if node.lineno >= call[1])
        return _first(call, (node for node in later if getattr(node, "id", "min") in ("min", "max")))

    def writing(self, line: Line, word: str) -> list[Line]:
        """The next line that writes this word of the transcript, with something after it."""
        texts = (
            node
            for node in self._nodes(line, ast.Constant)
            if re.search(f"{re.escape(word)} (\\Z|[{{%])", str(node.value))
        )
        return _first(line, (node for node in texts if node.lineno >= line[1]))

    def breaking(self, call: Line, is_pacmans: bool) -> list[Line]:
        """The tests after this call that leave its loop. Of two, Pac-Man's usually stands first."""
        loop = self._loop_around(call)
        last = loop.end_lineno if loop else 0
        tests = (node for node in self._nodes(call, ast.If) if call[1] < node.lineno <= last)
        lines = [(call[0], node.lineno) for node in tests if type(node.body[-1]) in (ast.Break, ast.Return)]
        return lines if is_pacmans else lines[::-1]

    def working_with(self, line: Line, names: Collection[str]) -> list[Line]:
        """All the lines, up to this one, that set one of these variables or hand on a sum made from one."""
        sums = [node for node in self._nodes(line, ast.BinOp) if _names(node).intersection(names)]
        statements = self._nodes(line, *_ASSIGNMENTS, ast.Return, ast.Expr)
        here = [statement for statement in statements if _holds(statement, line)]
        inputs = [*self._setting(line, set().union(*map(_names, here))), *here]
        found = [each for each in inputs if any(_holds(each, (line[0], node.lineno)) for node in sums)]
        earlier = (node for node in (*found, *self._setting(line, names)) if node.lineno <= line[1])
        return sorted({(line[0], node.lineno) for node in earlier})

    def counting(self, function: Line, names: Collection[str]) -> list[Line]:
        """All the lines where a function adds 1 to one of these variables, or takes 1 away."""
        sums = (node for node in self._nodes(function, ast.BinOp, ast.AugAssign) if _names(node) & set(names))
        amounts = ((node, node.right if isinstance(node, ast.BinOp) else node.value) for node in sums)
        return [(function[0], node.lineno) for node, amount in amounts if getattr(amount, "value", 0) == 1]

    def _loop_around(self, line: Line) -> Any:
        loops = self._nodes(line, ast.For, ast.While)
        return next((node for node in reversed(loops) if _holds(node, line)), None)

    def _setting(self, line: Line, names: Collection[str]) -> list[Any]:
        def targets(node: Any) -> set[str]:
            return set().union(*map(_names, getattr(node, "targets", None) or [node.target]))

        return [node for node in self._nodes(line, *_ASSIGNMENTS) if targets(node).intersection(names)]

    def _find_nodes(self, line: Line, *kinds: type) -> list[Any]:
        """The nodes of these kinds in the innermost function around a line, in the order of their lines."""
        functions = self._functions(line[0])
        around = [nodes for each, nodes in functions if _holds_any([each, *each.decorator_list], line)]
        return [node for node in around[-1] if isinstance(node, kinds)] if around else []

    def _read_functions(self, file: str) -> list[tuple[Any, list[Any]]]:
        def placed(root: ast.AST) -> list[Any]:
            return sorted(
                (each for each in ast.walk(root) if hasattr(each, "lineno")), key=attrgetter("lineno")
            )

        tree = parse(in_utf8(self._files.get(file, b"")) or b"")
        nodes = placed(tree) if isinstance(tree, ast.Module) else []
        return [(node, placed(node)) for node in nodes if isinstance(node, ast.FunctionDef)]


def _first(near: Line, nodes: Iterable[Any]) -> list[Line]:
    return [(near[0], node.lineno) for node in nodes][:1]


def _holds(node: Any, line: Line) -> bool:
    return bool(node.lineno <= line[1] <= node.end_lineno)


def _holds_any(nodes: Iterable[Any], line: Line) -> bool:
    return any(_holds(node, line) for node in nodes)


def _names(node: ast.AST) -> set[str]:
    """The variables, attributes and keys that a piece of code mentions."""
    names = (getattr(each, field, None) for each in ast.walk(node) for field in ("id", "attr", "value"))
    return {name for name in names if isinstance(name, str)}
