"""Propose edits of an operator, a number or a call."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from grader.repair.source import Candidate, Node, SlipKind, SourceFile, everywhere

COMPARISON = SlipKind("a comparison", "The test was true in the wrong cases.", 1)
LOGIC = SlipKind("a condition", "The code took the wrong branch.", 0.8)
ARITHMETIC = SlipKind("an operator", "The value was worked out with the wrong operator.", 0.8)
NUMBER = SlipKind("a number", "The number was wrong.", 0.6)
OFF_BY_ONE = SlipKind("off by one", "The count was out by one.", 0.8)
INDEX = SlipKind("an index", "It picked the wrong item. Python counts from 0.", 0.9)
ORDER = SlipKind("the order of two values", "They were the wrong way round.", 0.2)
EXTREME = SlipKind("min and max", "It picked the opposite of the one that was wanted.", 1)
SORT = SlipKind("a missing sort", "What is picked from a list depends on the list's order.", 0.1)
CONVERSION = SlipKind("a missing int", "What is read from a file is text until it is converted.", 0.2)
COPY = SlipKind("a missing copy", "Two names shared one object, so a change to one changed both.", 0.15)
NOTHING_THERE = SlipKind(
    "a zero or an empty list", "Python cannot work this out when there is nothing.", 0.01, True
)

_LIKELY, _UNLIKELY = 1, 0.25
# For each operator, those that it may have been meant for.
_COMPARISONS = {
    "<": "<= > ==",
    "<=": "< >= ==",
    ">": ">= < ==",
    ">=": "> <= ==",
    "==": "!= <= >=",
    "!=": "==",
}
_NEGATIONS = {"in": "not in", "not in": "in", "is": "is not", "is not": "is", "and": "or", "or": "and"}
_OPERATORS = {"+": "- *", "-": "+", "*": "+ /", "/": "* //", "//": "/ %", "%": "//", "|": "&", "&": "|"}
_ASSIGNMENTS = {"+=": "-= =", "-=": "+= =", "*=": "+="}
_NEAR_MISSES = {
    "list": (SORT, "sorted"),
    "tuple": (SORT, "sorted"),
    "str": (CONVERSION, "int"),
    "float": (CONVERSION, "int"),
}
_OPERATOR = re.compile(rb"#.*|(not in|is not|in|is|and|or|[-+*/%|&<>=!]+)")


def propose(source: SourceFile) -> Iterator[Candidate]:
    for rule in (_operators, _conditions, _numbers, _orders, _wrappers, _guards):
        yield from rule(source)
    yield from everywhere(_offsets(source))


def is_integer(node: Node) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is int


def called(node: Node) -> str:
    """The last name of what a call calls. Empty for any other node."""
    function = getattr(node, "func", None)
    return str(getattr(function, "id", "") or getattr(function, "attr", ""))


def _operators(source: SourceFile) -> Iterator[Candidate]:
    def swaps(kind: SlipKind, left: Node, right: Node, table: dict[str, str]) -> Iterator[Candidate]:
        between = _OPERATOR.finditer(source.text, source.span(left)[1], source.span(right)[0])
        for found in (found for found in between if found[1]):
            old = found[1].decode()
            for rank, new in enumerate(
                [_NEGATIONS[old]] if old in _NEGATIONS else table.get(old, "").split()
            ):
                is_likely = rank == 0 or (rank == 1 and old[0] in "<>")
                yield source.splice(kind, *found.span(), new, _LIKELY if is_likely else _UNLIKELY)

    for node in source.every(ast.Compare):
        for left, right in pairwise([node.left, *node.comparators]):
            yield from swaps(COMPARISON, left, right, _COMPARISONS)
    for node in source.every(ast.BoolOp):
        for left, right in pairwise(node.values):
            yield from swaps(LOGIC, left, right, {})
    for node in source.every(ast.BinOp):
        if not re.search("['\"]", source.code(node.left)[-1] + source.code(node.right)[0]):
            yield from swaps(ARITHMETIC, node.left, node.right, _OPERATORS)
    for node in source.every(ast.AugAssign):
        yield from swaps(ARITHMETIC, node.target, node.value, _ASSIGNMENTS)
    assigned = Counter(source.code(node.targets[0]) for node in source.every(ast.Assign))
    added_to = {source.code(node.target) for node in source.every(ast.AugAssign)}
    for node in source.every(ast.Assign):
        target, gap = (
            source.code(node.targets[0]),
            (source.span(node.targets[0])[1], source.span(node.value)[0]),
        )
        is_in_loop = source.around(node, ast.For, ast.While) is not source.tree
        if source.text[slice(*gap)].strip() == b"=" and (
            target in added_to or (is_in_loop and assigned[target] > 1)
        ):
            yield source.splice(ARITHMETIC, *gap, " += ", 0.7)
            yield source.splice(ARITHMETIC, *gap, " -= ", 0.2)


def _conditions(source: SourceFile) -> Iterator[Candidate]:
    tests = [node.test for node in source.every(ast.If, ast.While, ast.IfExp)]
    for node in source.every(ast.BoolOp):
        tests += node.values
        for index in range(len(node.values)):
            others = (source.code(each) for each in node.values if each is not node.values[index])
            word = " and " if isinstance(node.op, ast.And) else " or "
            yield source.replace(LOGIC, node, word.join(others), 0.08)
    for test in tests:
        if not isinstance(test, ast.Compare | ast.BoolOp | ast.UnaryOp | ast.Constant):
            yield source.replace(LOGIC, test, f"not {source.code(test)}", 0.7)
    for node in source.every(ast.UnaryOp):
        kind = LOGIC if isinstance(node.op, ast.Not) else ARITHMETIC
        yield source.replace(kind, node, re.sub(r"^(not|\W)\s*", "", source.code(node)), 0.6)
    for node in source.every(ast.Constant):
        if isinstance(node.value, bool):
            yield source.replace(LOGIC, node, str(not node.value))


def _numbers(source: SourceFile) -> Iterator[Candidate]:
    for node in source.every(ast.Constant):
        if type(node.value) not in (int, float):
            continue
        parent = source.parents[node]
        is_negative = isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.USub)
        value, whole = (-node.value, parent) if is_negative else (node.value, node)
        holder = source.parents[whole]
        is_index = isinstance(holder, ast.Slice) or getattr(holder, "slice", None) is whole
        for new in (value - 1, value + 1) if is_integer(node) else ():
            is_odd = new < 0 <= value or (new > 1 >= value if is_index else new == 0 and _is_term(holder))
            yield source.replace(INDEX if is_index else NUMBER, whole, str(new), 0.15 if is_odd else 1)
        if value > 0 and not _is_term(holder) and not is_index:
            yield source.replace(ARITHMETIC, node, f"-{source.code(node)}", 0.4)


def _is_term(node: Node) -> bool:
    return isinstance(node, ast.BinOp | ast.AugAssign)


def _offsets(source: SourceFile) -> Iterator[Candidate]:
    """Drop a `+ 1` or a `- 1`, or add one where something is counted."""
    counts: list[tuple[Node, float]] = []
    for node in source.nodes:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            for term, rest in ((node.right, node.left), (node.left, node.right)):
                if source.code(term) == "1":
                    is_safe = (
                        isinstance(rest, ast.BinOp) and rest is node.left and source.code(node)[0] != "("
                    )
                    yield source.replace(
                        OFF_BY_ONE, node, source.code(rest) if is_safe else source.operand(rest)
                    )
        elif isinstance(node, ast.Call):
            counts += [(each, 0.5 if called(node) == "range" else 0.03) for each in node.args]
        elif isinstance(node, ast.Subscript):
            counts.append((node.slice, 0.12))
        elif isinstance(node, ast.Slice):
            counts += [(node.lower, 0.4), (node.upper, 0.4)]
        elif isinstance(node, ast.Compare):
            counts.append((node.comparators[-1], 0.05))
        elif isinstance(node, ast.Assign | ast.FormattedValue | ast.Return):
            counts.append((node.value, 0.03))
        elif isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Load) and len(node.elts) == 2:
            counts += [(each, 0.05) for each in node.elts]
    for node, odds in counts:
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.BinOp) or called(node) == "len":
            is_count = re.search(r"^len\(|^\w$|\[[01]\]$|(?i:ind|idx|num|count|turn|step)", source.code(node))
            for sign in "+-":
                yield source.replace(
                    OFF_BY_ONE, node, f"{source.code(node)} {sign} 1", odds * (3 if is_count else 0.7)
                )


def _orders(source: SourceFile) -> Iterator[Candidate]:
    pairs = []
    for node in source.every(ast.Call, ast.Tuple, ast.List):
        items = node.args if isinstance(node, ast.Call) else node.elts
        if called(node) not in ("min", "max") and len(items) <= 8:
            pairs += [(a, b, 1 / (len(items) - 1)) for a, b in pairwise(items)]
    for node in source.every(ast.Subscript):
        if isinstance(node.value, ast.Subscript) and not re.search("['\"]", source.code(node)):
            pairs.append((node.value.slice, node.slice, 1))
    for first, second, odds in pairs:
        if source.code(first) != source.code(second) and first.lineno == second.end_lineno:
            swapped = (
                source.replace(ORDER, a, source.code(b)) for a, b in ((first, second), (second, first))
            )
            yield Candidate(ORDER, source, tuple(each.patches[0] for each in swapped), odds)


def _wrappers(source: SourceFile) -> Iterator[Candidate]:
    """Put a value in `sorted`, `int` or a copy."""
    for node in source.every(ast.Name):
        if node.id in ("min", "max") and isinstance(node.ctx, ast.Load):
            yield source.replace(EXTREME, node, "min" if node.id == "max" else "max")
        elif node.id in _NEAR_MISSES and called(source.parents[node]) == node.id:
            yield source.replace(_NEAR_MISSES[node.id][0], node, _NEAR_MISSES[node.id][1], 8)
    for node in source.every(ast.Call):
        for value in node.args[:1] if called(node) in ("choice", "seed") else ():
            kind, name = (SORT, "sorted") if called(node) == "choice" else (CONVERSION, "int")
            reversal = source.code(value).removesuffix("[::-1]")
            yield source.replace(
                kind, value, reversal if reversal != source.code(value) else f"{name}({reversal})", 5
            )
    for value in (node.value for node in source.every(ast.Assign, ast.Return) if node.value):
        code = source.code(value)
        if isinstance(value, ast.Name | ast.ListComp) or called(value) in ("list", "tuple", "keys"):
            yield source.replace(SORT, value, f"sorted({code})")
        if re.search(r"split\(|\[\d+:\]|strip\(", code) and called(value) != "int":
            yield source.replace(CONVERSION, value, f"int({code})")
        if isinstance(value, ast.Name | ast.Attribute | ast.Subscript) and isinstance(
            source.parents[value], ast.Assign
        ):
            yield source.replace(COPY, value, f"{code}.copy()", 0.5)
            if re.search(rb"(?m)^import .*\bcopy\b", source.text):
                yield source.replace(COPY, value, f"copy.deepcopy({code})", 0.4)
        if called(value) == "copy" and not value.args and re.search(rb"(?m)^import .*\bcopy\b", source.text):
            yield source.replace(COPY, value, f"copy.deepcopy({source.code(value.func.value)})", 2)
    for loop in source.every(ast.For):
        if isinstance(loop.iter, ast.Name | ast.Attribute | ast.Subscript) or called(loop.iter) in (
            "items",
            "keys",
        ):
            yield source.replace(SORT, loop.iter, f"sorted({source.code(loop.iter)})")


def _guards(source: SourceFile) -> Iterator[Candidate]:
    for node in source.every(ast.BinOp):
        if isinstance(node.op, ast.Div) and not isinstance(node.right, ast.Constant):
            yield source.replace(NOTHING_THERE, node.right, f"({source.code(node.right)} or 1)")
    for node in source.every(ast.Call):
        if called(node) in ("min", "max") and len(node.args) == 1 and not node.keywords:
            values = source.code(node.args[0])
            yield source.replace(NOTHING_THERE, node, f"{called(node)}({values}, default=0)")
