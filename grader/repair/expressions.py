"""Propose edits of an operator, a number or a call."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from grader.repair import kinds
from grader.repair.kinds import SlipKind
from grader.repair.odds import (
    LESS_LIKELY,
    LIKELY,
    QUITE_LIKELY,
    RARE,
    UNLIKELY,
    USUAL,
    VERY_LIKELY,
    VERY_RARE,
)
from grader.repair.source import Candidate, Node, Patch, SourceFile, everywhere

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
    "list": (kinds.SORT, "sorted"),
    "tuple": (kinds.SORT, "sorted"),
    "str": (kinds.CONVERSION, "int"),
    "float": (kinds.CONVERSION, "int"),
}
_VARIABLES = (ast.Name, ast.Attribute, ast.Subscript)
_MOST_SWAPPED = 8  # items of a call or a tuple
_OPERATOR = re.compile(rb"#.*|(not in|is not|in|is|and|or|[-+*/%|&<>=!]+)")


def propose(source: SourceFile) -> Iterator[Candidate]:
    of_operators = (_operators, _accumulations, _conditions, _stray_terms)
    for rule in (*of_operators, _numbers, _orders, _near_misses, _wrappers, _guards):
        yield from rule(source)
    yield from everywhere(_offsets(source))


def is_integer(node: Node) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is int


def called(node: Node) -> str:
    """The last name of what a call calls. Empty for any other node."""
    function = getattr(node, "func", None)
    return str(getattr(function, "id", "") or getattr(function, "attr", ""))


def _swaps(
    source: SourceFile, kind: SlipKind, left: Node, right: Node, table: dict[str, str]
) -> Iterator[Candidate]:
    """Change the operator between two nodes."""
    between = _OPERATOR.finditer(source.text, source.span(left)[1], source.span(right)[0])
    for found in (found for found in between if found[1]):
        old = found[1].decode()
        for rank, new in enumerate([_NEGATIONS[old]] if old in _NEGATIONS else table.get(old, "").split()):
            is_likely = rank == 0 or (rank == 1 and old[0] in "<>")
            yield source.splice(kind, *found.span(), new, USUAL if is_likely else UNLIKELY)


def _operators(source: SourceFile) -> Iterator[Candidate]:
    for node in source.every(ast.Compare):
        for left, right in pairwise([node.left, *node.comparators]):
            yield from _swaps(source, kinds.COMPARISON, left, right, _COMPARISONS)
    for node in source.every(ast.BoolOp):
        for left, right in pairwise(node.values):
            yield from _swaps(source, kinds.LOGIC, left, right, {})
    for node in source.every(ast.BinOp):
        if not re.search("['\"]", source.code(node.left)[-1] + source.code(node.right)[0]):
            yield from _swaps(source, kinds.ARITHMETIC, node.left, node.right, _OPERATORS)
    for node in source.every(ast.AugAssign):
        yield from _swaps(source, kinds.ARITHMETIC, node.target, node.value, _ASSIGNMENTS)


def _accumulations(source: SourceFile) -> Iterator[Candidate]:
    """Turn `=` into `+=` or `-=`, where the variable seems to be a running total."""
    assigned = Counter(source.code(node.targets[0]) for node in source.every(ast.Assign))
    added_to = {source.code(node.target) for node in source.every(ast.AugAssign)}
    for node in source.every(ast.Assign):
        target = source.code(node.targets[0])
        gap = source.span(node.targets[0])[1], source.span(node.value)[0]
        is_in_loop = source.around(node, ast.For, ast.While) is not source.tree
        is_total = target in added_to or (is_in_loop and assigned[target] > 1)
        if is_total and source.text[slice(*gap)].strip() == b"=":
            yield source.splice(kinds.ARITHMETIC, *gap, " += ", USUAL)
            yield source.splice(kinds.ARITHMETIC, *gap, " -= ", UNLIKELY)


def _conditions(source: SourceFile) -> Iterator[Candidate]:
    tests = [node.test for node in source.every(ast.If, ast.While, ast.IfExp)]
    for node in source.every(ast.BoolOp):
        tests += node.values
        for index in range(len(node.values)):
            others = (source.code(each) for each in node.values if each is not node.values[index])
            word = " and " if isinstance(node.op, ast.And) else " or "
            yield source.replace(kinds.LOGIC, node, word.join(others), RARE)
    for test in tests:
        if not isinstance(test, ast.Compare | ast.BoolOp | ast.UnaryOp | ast.Constant):
            yield source.replace(kinds.LOGIC, test, f"not {source.code(test)}", USUAL)
    for node in source.every(ast.UnaryOp):
        kind = kinds.LOGIC if isinstance(node.op, ast.Not) else kinds.ARITHMETIC
        yield source.replace(kind, node, re.sub(r"^(not|\W)\s*", "", source.code(node)), LESS_LIKELY)
    for node in source.every(ast.Constant):
        if isinstance(node.value, bool):
            yield source.replace(kinds.LOGIC, node, str(not node.value))


def _stray_terms(source: SourceFile) -> Iterator[Candidate]:
    """Turn `a + b`, `a - b` or `a | b` into `a`. Where b is a 1, `_offsets` does that."""
    for node in source.every(ast.BinOp):
        if isinstance(node.op, ast.Add | ast.Sub | ast.BitOr) and not is_integer(node.right):
            yield source.replace(kinds.STRAY_TERM, node, source.operand(node.left))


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
            yield source.replace(
                kinds.INDEX if is_index else kinds.NUMBER, whole, str(new), RARE if is_odd else USUAL
            )
        if value > 0 and not _is_term(holder) and not is_index:
            yield source.replace(kinds.ARITHMETIC, node, f"-{source.code(node)}", LESS_LIKELY)


def _is_term(node: Node) -> bool:
    return isinstance(node, ast.BinOp | ast.AugAssign)


def _offsets(source: SourceFile) -> Iterator[Candidate]:
    """Drop a `+ 1` or a `- 1`, or add one where something is counted."""
    for node in source.every(ast.BinOp):
        for term, rest in ((node.right, node.left), (node.left, node.right)):
            if isinstance(node.op, ast.Add | ast.Sub) and source.code(term) == "1":
                is_safe = isinstance(rest, ast.BinOp) and rest is node.left and source.code(node)[0] != "("
                yield source.replace(
                    kinds.OFF_BY_ONE, node, source.code(rest) if is_safe else source.operand(rest)
                )
    for node, odds in (each for holder in source.nodes for each in _counts_in(holder)):
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.BinOp) or called(node) == "len":
            is_count = re.search(r"^len\(|^\w$|\[[01]\]$|(?i:ind|idx|num|count|turn|step)", source.code(node))
            odds *= LIKELY if is_count else USUAL
            for sign in "+-":
                yield source.replace(kinds.OFF_BY_ONE, node, f"{source.code(node)} {sign} 1", odds)


def _counts_in(node: Node) -> list[tuple[Node, float]]:
    """The parts of a node that may be counts, each with the odds that it is out by one."""
    match node:
        case ast.Call():
            return [(each, LESS_LIKELY if called(node) == "range" else VERY_RARE) for each in node.args]
        case ast.Subscript():
            return [(node.slice, RARE)]
        case ast.Slice():
            return [(node.lower, UNLIKELY), (node.upper, UNLIKELY)]
        case ast.Compare():
            return [(node.comparators[-1], VERY_RARE)]
        case ast.Assign() | ast.FormattedValue() | ast.Return():
            return [(node.value, VERY_RARE)]
        case ast.Tuple(elts=[_, _], ctx=ast.Load()):
            return [(each, VERY_RARE) for each in node.elts]
    return []


def _orders(source: SourceFile) -> Iterator[Candidate]:
    pairs = []
    for node in source.every(ast.Call, ast.Tuple, ast.List):
        items = node.args if isinstance(node, ast.Call) else node.elts
        if called(node) not in ("min", "max") and len(items) <= _MOST_SWAPPED:
            pairs += [(a, b, 1 / (len(items) - 1)) for a, b in pairwise(items)]
    for node in source.every(ast.Subscript):
        if isinstance(node.value, ast.Subscript) and not re.search("['\"]", source.code(node)):
            pairs.append((node.value.slice, node.slice, 1))
    for first, second, odds in pairs:
        if source.code(first) != source.code(second) and first.lineno == second.end_lineno:
            swaps = ((first, second), (second, first))
            patches = tuple(Patch(*source.span(a), source.code(b).encode()) for a, b in swaps)
            yield Candidate(kinds.ORDER, source, patches, odds)


def _near_misses(source: SourceFile) -> Iterator[Candidate]:
    """Call a similar built-in function, or sort what is chosen from or looped over."""
    for node in source.every(ast.Name):
        if node.id in ("min", "max") and isinstance(node.ctx, ast.Load):
            yield source.replace(kinds.EXTREME, node, "min" if node.id == "max" else "max")
        elif node.id in _NEAR_MISSES and called(source.parents[node]) == node.id:
            yield source.replace(_NEAR_MISSES[node.id][0], node, _NEAR_MISSES[node.id][1], VERY_LIKELY)
    for node in source.every(ast.Call):
        if called(node) in ("choice", "seed") and node.args:
            value = node.args[0]
            kind, name = (kinds.SORT, "sorted") if called(node) == "choice" else (kinds.CONVERSION, "int")
            reversal = source.code(value).removesuffix("[::-1]")
            mended = reversal if reversal != source.code(value) else f"{name}({reversal})"
            yield source.replace(kind, value, mended, LIKELY)
    for loop in source.every(ast.For):
        if isinstance(loop.iter, _VARIABLES) or called(loop.iter) in ("items", "keys"):
            yield source.replace(kinds.SORT, loop.iter, f"sorted({source.code(loop.iter)})")


def _wrappers(source: SourceFile) -> Iterator[Candidate]:
    """Put a value that is assigned or returned in `sorted`, `int` or a copy."""
    has_deepcopy = re.search(rb"(?m)^import .*\bcopy\b", source.text)
    for value in (node.value for node in source.every(ast.Assign, ast.Return) if node.value):
        code = source.code(value)
        if isinstance(value, ast.Name | ast.ListComp) or called(value) in ("list", "tuple", "keys"):
            yield source.replace(kinds.SORT, value, f"sorted({code})")
        if re.search(r"split\(|\[\d+:\]|strip\(", code) and called(value) != "int":
            yield source.replace(kinds.CONVERSION, value, f"int({code})")
        if isinstance(value, _VARIABLES) and isinstance(source.parents[value], ast.Assign):
            copies = [f"{code}.copy()", f"copy.deepcopy({code})"] if has_deepcopy else [f"{code}.copy()"]
            yield from (source.replace(kinds.COPY, value, each, LESS_LIKELY) for each in copies)
        if has_deepcopy and code.endswith(".copy()"):
            deep = f"copy.deepcopy({code.removesuffix('.copy()')})"
            yield source.replace(kinds.COPY, value, deep, QUITE_LIKELY)


def _guards(source: SourceFile) -> Iterator[Candidate]:
    for node in source.every(ast.BinOp):
        if isinstance(node.op, ast.Div) and not isinstance(node.right, ast.Constant):
            yield source.replace(kinds.NOTHING_THERE, node.right, f"({source.code(node.right)} or 1)")
    for node in source.every(ast.Call):
        if called(node) in ("min", "max") and len(node.args) == 1 and not node.keywords:
            values = source.code(node.args[0])
            yield source.replace(kinds.NOTHING_THERE, node, f"{called(node)}({values}, default=0)")
