"""From the line where a fault shows, go back to the line that should change. This never decides a mark."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from operator import attrgetter
from typing import Any

from grader.student.core.syntax import in_utf8, parse
from grader.student.pacman.audit.calls import Line

_ASSIGNMENTS = (ast.Assign, ast.AugAssign, ast.AnnAssign)


class Source:
    """The student's files. Each method gives no line if it finds none."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._functions = cache(self._read_functions)
        self.moves_for = cache(self._moves_for)  # which is asked at every faulty step

    def _moves_for(self, call: Line) -> list[Line]:
        """Where the moves come from that the loop around this call tries."""
        loops = [node for node in self._nodes(call, ast.For) if node.lineno <= call[1] <= node.end_lineno]
        for loop in loops[-1:]:
            listed = [
                node for node in self._assignments(call, _names(loop.iter)) if node.lineno < loop.lineno
            ]
            is_named = isinstance(loop.iter, ast.Name) and listed
            return [(call[0], (listed[-1] if is_named else loop).lineno)]
        return []

    def combining(self, call: Line, end: Line) -> list[Line]:
        """Where the values from a call are made into the result that is returned at `end`."""
        for returned in (node.value for node in self._nodes(end, ast.Return) if node.lineno == end[1]):
            parts = returned.elts if isinstance(returned, ast.Tuple) else [returned]
            if not all(isinstance(part, (ast.Name, ast.Constant)) for part in parts):
                break
            for node in self._assignments(end, _names(returned)):
                if call[1] <= node.lineno <= end[1]:
                    tests = [each for each in self._nodes(end, ast.If) if node in each.body[:2]]
                    is_tested = tests and isinstance(node.value, (ast.Name, ast.Tuple))
                    return [(end[0], (tests[0] if is_tested else node).lineno)]
        return []

    def decorator(self, definition: Line) -> list[Line]:
        """A function's first line, if that is a decorator. It may be a cache that answers in its place."""
        file, number = definition
        decorators = (node for function, _ in self._functions(file) for node in function.decorator_list)
        return [definition] if any(node.lineno == number for node in decorators) else []

    def choosing(self, call: Line) -> list[Line]:
        """The first line, from this call on, that compares values."""
        comparisons = [node for node in self._nodes(call, ast.Compare, ast.Name) if node.lineno >= call[1]]
        found = [node for node in comparisons if isinstance(node, ast.Compare) or node.id in ("min", "max")]
        return [(call[0], node.lineno) for node in found[:1]]

    def breaking(self, call: Line) -> list[Line]:
        """The first test after this call that leaves the loop."""
        tests = [node for node in self._nodes(call, ast.If) if node.lineno > call[1]]
        found = [node for node in tests if isinstance(node.body[-1], (ast.Break, ast.Return))]
        return [(call[0], node.lineno) for node in found[:1]]

    def working_with(self, line: Line, names: Collection[str]) -> list[Line]:
        """The last line, up to this one, that does arithmetic on one of these variables or sets one."""
        numbers = []
        for statement in self._nodes(line, *_ASSIGNMENTS, ast.Return, ast.Expr):
            is_here = statement.lineno <= line[1] <= statement.end_lineno
            if is_here or (statement.lineno < line[1] and isinstance(statement, _ASSIGNMENTS)):
                sums = [node for node in ast.walk(statement) if isinstance(node, (ast.BinOp, ast.AugAssign))]
                is_sum = any(_names(node).intersection(names) for node in sums)
                is_passed_on = (
                    is_here or _targets(statement) & self._names_at(line) or _targets(statement) & set(names)
                )
                numbers += (
                    [statement.lineno]
                    if (is_sum and is_passed_on) or _targets(statement) & set(names)
                    else []
                )
        return [(line[0], number) for number in numbers[-1:]]

    def _names_at(self, line: Line) -> set[str]:
        return {node.id for node in self._nodes(line, ast.Name) if node.lineno == line[1]}

    def _assignments(self, line: Line, names: Collection[str]) -> Iterator[Any]:
        return (node for node in self._nodes(line, *_ASSIGNMENTS) if _targets(node).intersection(names))

    def _nodes(self, line: Line, *kinds: type) -> list[Any]:
        """The nodes of these kinds in the innermost function around a line, in the order of their lines."""
        file, number = line
        around = [nodes for each, nodes in self._functions(file) if each.lineno <= number <= each.end_lineno]
        return [node for nodes in around[-1:] for node in nodes if isinstance(node, kinds)]

    def _read_functions(self, file: str) -> list[tuple[Any, list[Any]]]:
        def placed(root: ast.AST) -> list[Any]:
            return sorted(
                (node for node in ast.walk(root) if hasattr(node, "lineno")), key=attrgetter("lineno")
            )

        tree = parse(in_utf8(self._files.get(file, b"")) or b"")
        nodes = placed(tree) if isinstance(tree, ast.Module) else []
        return [(node, placed(node)) for node in nodes if isinstance(node, ast.FunctionDef)]


def _names(node: ast.AST | None) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)} if node else set()


def _targets(statement: Any) -> set[str]:
    targets = getattr(statement, "targets", None) or [getattr(statement, "target", None)]
    return set().union(*map(_names, targets))
