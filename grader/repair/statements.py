"""Propose edits of whole statements: their indentation, their syntax, and what they do with a result."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from grader.repair.expressions import called
from grader.repair.kinds import EXTRA_STEP, INDENTATION, LOGIC, LOST_RESULT, SYNTAX
from grader.repair.odds import ALMOST_SURE, LESS_LIKELY, LIKELY, RARE, UNLIKELY, USUAL, VERY_RARE
from grader.repair.source import Candidate, Node, Patch, SourceFile
from grader.student.core.syntax import parse

_LONGEST_RUN = 40  # lines
_MOST_STATEMENTS_MOVED = 4  # unless it is all the rest of the block
_LINES_WITH_MARGINS = 8  # above a syntax error, whose margins are tried
_MOST_SYNTAX_TRIES = 400
_BLOCKS = (ast.If, ast.For, ast.While)
_PURE = ("sorted", "replace", "strip", "rstrip", "union", "difference", "int", "min", "max")


def propose(source: SourceFile) -> Iterator[Candidate]:
    if source.error:
        yield from _syntax(source, min(source.error.lineno or 1, len(source.lines)))
    for node in source.nodes:
        for block in (getattr(node, field, []) for field in ("body", "orelse")):
            for index in range(1, len(block)) if isinstance(block, list) else ():
                yield from _indent(source, node, block[index - 1], block[index:])
                yield from _dedent(source, node, block, index)
    for node in source.every(ast.Break, ast.Continue):
        yield source.replace(LOGIC, node, "continue" if isinstance(node, ast.Break) else "break", LESS_LIKELY)
    for node in source.every(ast.AugAssign):
        yield source.replace(EXTRA_STEP, node, "pass")
    yield from _lost_results(source)


def _lost_results(source: SourceFile) -> Iterator[Candidate]:
    for node in source.every(ast.Expr):
        code, value = source.code(node), node.value
        if source.around(node, ast.FunctionDef).body[-1] is node or not isinstance(value, ast.Call):
            yield source.replace(LOST_RESULT, node, f"return {code}", LESS_LIKELY)
        if isinstance(value, ast.Compare):
            yield source.replace(LOST_RESULT, node, code.replace("==", "=", 1), LIKELY)
        elif isinstance(value, ast.Call) and called(value) != "print":
            odds = LIKELY if called(value) in _PURE else VERY_RARE
            for target in (getattr(value.func, "value", None), *value.args[:1]):
                if isinstance(target, ast.Name):
                    yield source.replace(LOST_RESULT, node, f"{target.id} = {code}", odds)


def _indent(source: SourceFile, owner: Node, before: Node, rest: list[Node]) -> Iterator[Candidate]:
    """Move the first few of the `rest` into the block before them."""
    if not (isinstance(before, _BLOCKS) and before.body[0].lineno > before.lineno):
        return
    inner, start = _margin(source, before.body[0].lineno), rest[0].lineno
    made_there = _names(before, ast.Store)
    made_only_there = set(made_there) - set(_names(owner, ast.Store) - made_there)
    for count, last in enumerate(rest[:_MOST_STATEMENTS_MOVED], 1):
        odds: float = LIKELY if made_only_there & set(_names(last, ast.Load)) else USUAL
        if isinstance(last, ast.For | ast.While) and last.orelse:  # it has taken the block's `else`
            odds *= ALMOST_SURE
        yield from _shift(source, start, last.end_lineno, inner, odds / count)
        for part in _possible_ends(last):
            yield from _shift(source, start, part.end_lineno or 0, inner, odds * RARE)
    if len(rest) > _MOST_STATEMENTS_MOVED:
        yield from _shift(source, start, rest[-1].end_lineno, inner, UNLIKELY)


def _possible_ends(block: Node) -> list[Node]:
    """The statements at which a block may have been meant to end. A loop keeps each use of its variable."""
    body = block.body if isinstance(block, _BLOCKS) else []
    own = _names(block.target, ast.Store).keys() if isinstance(block, ast.For) else set()
    last_use = max((at for at, each in enumerate(body) if own & _names(each, ast.Load).keys()), default=0)
    return body[last_use:-1]


def _dedent(source: SourceFile, owner: Node, block: list[Node], index: int) -> Iterator[Candidate]:
    """Move the statements from `index` on out of the block that they end."""
    if not (isinstance(owner, _BLOCKS) and block is (owner.orelse or owner.body)):
        return
    function = source.around(owner, ast.FunctionDef)
    read_outside, made_outside = (_names(function, use) - _names(owner, use) for use in (ast.Load, ast.Store))
    is_needed_outside = any(
        name in read_outside and name not in made_outside for name in _names(block[index], ast.Store)
    )
    never_runs = isinstance(block[index - 1], ast.Return | ast.Break | ast.Continue)
    odds = (ALMOST_SURE if never_runs or is_needed_outside else USUAL) / (len(block) - index)
    yield from _shift(source, block[index].lineno, block[-1].end_lineno, _margin(source, owner.lineno), odds)


@lru_cache(256)
def _names(node: Node, use: type) -> Counter[str]:
    """How often each name is read, or written, within a node."""
    return Counter(
        each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, use)
    )


def _margin(source: SourceFile, number: int) -> bytes:
    line = source.lines[number - 1]
    return line[: len(line) - len(line.lstrip())]


def _shift(source: SourceFile, first: int, last: int, margin: bytes, odds: float) -> Iterator[Candidate]:
    old = _margin(source, first)
    lines = enumerate(source.lines[first - 1 : last], first)
    numbers = (number for number, line in lines if line.startswith(old) and line.strip())
    if last - first < _LONGEST_RUN and margin != old:
        patches = tuple(Patch(start, start + len(old), margin) for start in map(source.line_start, numbers))
        yield Candidate(INDENTATION, source, patches, odds)


def _syntax(source: SourceFile, number: int) -> Iterator[Candidate]:
    """Those of the small edits near the error after which Python can read the file."""
    previous = next((n for n in range(number - 1, 0, -1) if source.lines[n - 1].strip()), number)
    guesses = [guess for line in dict.fromkeys((number, previous)) for guess in _syntax_guesses(source, line)]
    with_tabs = re.finditer(rb"(?m)^ *\t\s*?(?=\S)", source.text)
    margins = [Patch(*found.span(), found[0].expandtabs(4)) for found in with_tabs]
    guesses += [Candidate(SYNTAX, source, tuple(margins))] if margins else []
    for guess in sorted(guesses, key=lambda guess: -guess.odds)[:_MOST_SYNTAX_TRIES]:
        if isinstance(parse(source.patched(guess.patches)), ast.Module):
            yield guess


def _syntax_guesses(source: SourceFile, number: int) -> Iterator[Candidate]:
    start, line = source.line_start(number), source.lines[number - 1]
    code = re.sub(rb"\s*(#[^'\"]*)?$", b"", line)
    margin = _margin(source, number)
    near = range(max(1, number - _LINES_WITH_MARGINS), min(len(source.lines), number + 2) + 1)
    for other in dict.fromkeys(_margin(source, n) + extra for extra in (b"", b"    ") for n in near):
        yield source.splice(
            SYNTAX, start, start + len(margin), other.decode(), 1 / (1 + abs(len(other) - len(margin)))
        )
    for pattern, new in ((rb"\bprint (.*)", rb"print(\1)"), (rb"\belse if\b", b"elif")):
        yield source.splice(SYNTAX, start, start + len(code), re.sub(pattern, new, code).decode())
    for token in re.finditer(rb"[\w\x80-\xff]+|[<>=!]=|\S", code):
        begin, end = start + token.start(), start + token.end()
        for mark in ":)]},'\"(":
            yield source.splice(SYNTAX, end, end, mark, USUAL if token.end() >= len(code) - 1 else UNLIKELY)
        if not token[0][:1].isalnum():
            yield source.splice(SYNTAX, begin, end, "==" if token[0] == b"=" else "", LESS_LIKELY)
