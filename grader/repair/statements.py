"""Propose edits of whole statements: their indentation, their syntax, and what they do with a result."""

import ast
import re
from collections.abc import Iterator

from grader.repair.expressions import LOGIC, called
from grader.repair.source import Candidate, Node, Patch, SlipKind, SourceFile
from grader.student.core.syntax import parse

INDENTATION = SlipKind("indentation", "In Python it decides which loop or `if` a line belongs to.", 0.6, True)
SYNTAX = SlipKind("syntax", "Python could not read the file, so none of it ran.", 5, True)
LOST_RESULT = SlipKind("a result that is not used", "The value was worked out and then thrown away.", 0.8)
EXTRA_STEP = SlipKind("a step too many", "This line changed a value that was already right.", 0.08)

_LONGEST_RUN = 40  # lines
_MOST_SYNTAX_TRIES = 400
_PURE = ("sorted", "replace", "strip", "rstrip", "union", "difference", "int", "min", "max")


def propose(source: SourceFile) -> Iterator[Candidate]:
    if source.error:
        yield from _syntax(source, min(source.error.lineno or 1, len(source.lines)))
    for node in source.nodes:
        for block in (getattr(node, field, None) for field in ("body", "orelse")):
            if isinstance(block, list) and block:
                yield from _indentation(source, node, block)
    for node in source.every(ast.Break, ast.Continue):
        yield source.replace(LOGIC, node, "continue" if isinstance(node, ast.Break) else "break", 0.4)
    for node in source.every(ast.AugAssign):
        yield source.replace(EXTRA_STEP, node, "pass")
    for node in source.every(ast.Expr):
        code, value = source.code(node), node.value
        if source.around(node, ast.FunctionDef).body[-1] is node or not isinstance(value, ast.Call):
            yield source.replace(LOST_RESULT, node, f"return {code}", 0.5)
        if isinstance(value, ast.Compare):
            yield source.replace(LOST_RESULT, node, code.replace("==", "=", 1), 4)
        elif isinstance(value, ast.Call) and called(value) != "print":
            targets = [getattr(value.func, "value", None), *value.args[:1]]
            for target in (each for each in targets if isinstance(each, ast.Name)):
                yield source.replace(
                    LOST_RESULT, node, f"{target.id} = {code}", 4 if called(value) in _PURE else 0.05
                )


def _indentation(source: SourceFile, owner: Node, block: list[Node]) -> Iterator[Candidate]:
    """Move a run of statements into the block before it, or out of the block that it ends."""
    for index, first in enumerate(block[1:], 1):
        before = block[index - 1]
        if isinstance(before, ast.If | ast.For | ast.While) and before.body[0].lineno > before.lineno:
            inner = _margin(source, before.body[0].lineno)
            made_before = _names(before, ast.Store) - _names(owner, ast.Store, but=before)
            for count, last in enumerate(block[index : index + 4], 1):
                # It uses what only that block makes; or it is a loop that has taken the block's `else`.
                odds: float = 4 if made_before & _names(last, ast.Load) else 1
                odds *= 40 if isinstance(last, ast.For | ast.While) and last.orelse else 1
                yield from _shift(source, first.lineno, last.end_lineno, inner, odds / count)
                for part in last.body[:-1] if isinstance(last, ast.For | ast.While | ast.If) else ():
                    yield from _shift(source, first.lineno, part.end_lineno or 0, inner, odds / 10)
            if block[index + 4 :]:
                yield from _shift(source, first.lineno, block[-1].end_lineno, inner, 0.3)
        if isinstance(owner, ast.If | ast.For | ast.While) and block is (owner.orelse or owner.body):
            # It can never run; or it alone makes a name that is used outside the block.
            function = source.around(owner, ast.FunctionDef)
            is_misplaced = isinstance(before, ast.Return | ast.Break | ast.Continue) or (
                (_names(first, ast.Store) & _names(function, ast.Load, but=owner))
                - _names(function, ast.Store, but=owner)
            )
            odds = (20 if is_misplaced else 1) / (len(block) - index)
            yield from _shift(source, first.lineno, block[-1].end_lineno, _margin(source, owner.lineno), odds)


def _names(node: Node, use: type, but: Node = None) -> set[str]:
    nodes = set(ast.walk(node)) - set(ast.walk(but) if but else ())
    return {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, use)}


def _margin(source: SourceFile, number: int) -> bytes:
    line = source.lines[number - 1]
    return line[: len(line) - len(line.lstrip())]


def _shift(source: SourceFile, first: int, last: int, margin: bytes, odds: float) -> Iterator[Candidate]:
    old = _margin(source, first)
    numbers = (
        n
        for n in range(first, last + 1)
        if source.lines[n - 1].startswith(old) and source.lines[n - 1].strip()
    )
    if last - first < _LONGEST_RUN and margin != old:
        patches = tuple(Patch(start, start + len(old), margin) for start in map(source.line_start, numbers))
        yield Candidate(INDENTATION, source, patches, odds)


def _syntax(source: SourceFile, number: int) -> Iterator[Candidate]:
    """Those of the small edits near the error after which Python can read the file."""
    previous = next((n for n in range(number - 1, 0, -1) if source.lines[n - 1].strip()), number)
    guesses = [guess for line in dict.fromkeys((number, previous)) for guess in _syntax_guesses(source, line)]
    margins = [
        Patch(*found.span(), found[0].expandtabs(4))
        for found in re.finditer(rb"(?m)^ *\t\s*?(?=\S)", source.text)
    ]
    guesses += [Candidate(SYNTAX, source, tuple(margins))] if margins else []
    for guess in sorted(guesses, key=lambda guess: -guess.odds)[:_MOST_SYNTAX_TRIES]:
        if isinstance(parse(source.patched(guess.patches)), ast.Module):
            yield guess


def _syntax_guesses(source: SourceFile, number: int) -> Iterator[Candidate]:
    start, line = source.line_start(number), source.lines[number - 1]
    code = re.sub(rb"\s*(#[^'\"]*)?$", b"", line)
    margin = _margin(source, number)
    near = range(max(1, number - 8), min(len(source.lines), number + 2) + 1)
    for other in dict.fromkeys(_margin(source, n) + extra for extra in (b"", b"    ") for n in near):
        yield source.splice(
            SYNTAX, start, start + len(margin), other.decode(), 1 / (1 + abs(len(other) - len(margin)))
        )
    for pattern, new in ((rb"\bprint (.*)", rb"print(\1)"), (rb"\belse if\b", b"elif")):
        yield source.splice(SYNTAX, start, start + len(code), re.sub(pattern, new, code).decode())
    for token in re.finditer(rb"[\w\x80-\xff]+|[<>=!]=|\S", code):
        begin, end = start + token.start(), start + token.end()
        for mark in ":)]},'\"(":
            yield source.splice(SYNTAX, end, end, mark, 1 if token.end() >= len(code) - 1 else 0.2)
        if not token[0][:1].isalnum():
            yield source.splice(SYNTAX, begin, end, "==" if token[0] == b"=" else "", 0.5)
