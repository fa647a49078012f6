"""Propose edits of a name, or of the text between quotes."""

import ast
import builtins
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache

from grader.repair.expressions import called
from grader.repair.kinds import LETTER, NEWLINE, TEXT, UNKNOWN_NAME, WRONG_NAME
from grader.repair.odds import (
    LESS_LIKELY,
    LIKELY,
    QUITE_LIKELY,
    RARE,
    SEEN_IN_THE_OUTPUT,
    UNLIKELY,
    USUAL,
    VERY_LIKELY,
)
from grader.repair.source import Candidate, Node, SourceFile, everywhere

_QUOTED = re.compile(
    rb"""#.*|("{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3})|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
)
_WITHOUT_LAST_NEWLINE = '.rstrip("\\n")'
_MOST_NAMES = 12  # tried in the place of one
_LONGEST_LINE, _MOST_PIECES = 200, 8  # of a wrong line that is compared with the right one
# How alike two names are, from 0 to 1.
_ANY_TWO, _LOOSELY_ALIKE, _ALIKE, _A_TYPO = 0.06, 0.4, 0.5, 0.7


def propose(source: SourceFile, sources: Sequence[SourceFile]) -> Iterator[Candidate]:
    yield from _variables(source, sources)
    yield from _members(source, sources)
    yield from _newlines(source)


def vocabulary(source: SourceFile, groups: Sequence[Sequence[str]]) -> Iterator[Candidate]:
    """Edit a literal into one of the task's own words. Those in one group are easily taken for each other."""
    known = {word for group in groups for word in group}
    written = {node.value for node in source.every(ast.Constant)}

    def edits() -> Iterator[Candidate]:
        for node in source.every(ast.Constant):
            if not isinstance(old := node.value, str) or not old:
                continue
            parent, quote = source.parents[node], source.code(node)[-1]
            beside = {
                getattr(each, "value", None) for each in getattr(parent, "elts", getattr(parent, "keys", ()))
            }
            for group in (group for group in groups if (len(old) == 1) == (len(group[0]) == 1)):
                if len(old) > 1 and not get_close_matches(old.title(), group):
                    continue
                odds = USUAL if old in group else UNLIKELY if old in known else QUITE_LIKELY
                if len(beside.intersection(group)) > 1:  # so the edit completes a list of the group
                    odds = VERY_LIKELY
                for new in (word for word in group if word not in beside and word != old):
                    weight = (QUITE_LIKELY if new in written else VERY_LIKELY) * odds / len(group)
                    yield source.replace(LETTER if len(old) == 1 else TEXT, node, quote + new + quote, weight)

    return everywhere(edits())


def rewordings(source: SourceFile, given: str, wanted: str) -> Iterator[Candidate]:
    """Edit the literals that may have written a wrong line, so that they write the right one."""
    if given.strip() == wanted.strip():
        return (replace(edit, odds=SEEN_IN_THE_OUTPUT * edit.odds) for edit in _newlines(source))
    pieces = []
    for tag, start, end, new_start, new_end in SequenceMatcher(
        None, given[:_LONGEST_LINE], wanted[:_LONGEST_LINE]
    ).get_opcodes():
        for before, after in ((2, 0), (0, 2), (1, 0), (0, 1)) if tag != "equal" else ():
            head, tail = given[max(0, start - before) : start], given[end : end + after]
            pieces.append((head + given[start:end] + tail, head + wanted[new_start:new_end] + tail))

    def edits() -> Iterator[Candidate]:
        for literal in (found for found in _QUOTED.finditer(source.text) if found[2]):
            text = literal[2].decode()
            versions = (
                text.replace(old, new, 1) for old, new in pieces[:_MOST_PIECES] if old and old in text
            )
            yield from (
                source.splice(TEXT, *literal.span(), new, VERY_LIKELY) for new in dict.fromkeys(versions)
            )

    return everywhere(edits())


def _variables(source: SourceFile, sources: Sequence[SourceFile]) -> Iterator[Candidate]:
    """Try the other variables in sight. A function's name is changed only if it is not defined."""
    scopes = defaultdict(list)
    for node in source.every(ast.Name, ast.arg):
        scopes[source.around(node, ast.FunctionDef)].append(node)
    constants = [name for name in _bound(scopes[source.tree]) if name.isupper()]
    defined = [*dict.fromkeys(name for each in sources for name in _top_level(each)), *vars(builtins)]
    for function, nodes in list(scopes.items()):
        bound, outer = _bound(nodes), function
        while (outer := source.around(outer, ast.FunctionDef)) is not source.tree:
            bound = {**_bound(scopes[outer]), **bound}
        reads = Counter(node.id for node in nodes if isinstance(getattr(node, "ctx", 0), ast.Load))
        for node in (node for node in nodes if isinstance(node, ast.Name)):
            is_read = isinstance(node.ctx, ast.Load)
            if node.id in bound or node.id in constants:
                others = constants if node.id in constants else [n for n in bound if bound[n] <= node.lineno]
                is_unread = not reads[node.id]
                odds = {
                    name: _likeness(node.id, name) * (LIKELY if is_unread or not reads[name] else USUAL)
                    for name in others
                }
                yield from _renamings(source, node, node.id, odds, USUAL if is_read or is_unread else RARE)
            elif node.id not in defined and is_read:
                yield from _definitions(source, node, [*bound, *defined])
            elif is_read and node.id in _bound(scopes[source.tree]):  # perhaps only in the main block
                yield from _renamings(
                    source, node, node.id, {name: _likeness(node.id, name) for name in bound}, 1
                )


def _bound(nodes: Iterable[Node]) -> dict[str, int]:
    """The names that are given a value, each with the line from which it may be in use."""
    lines = {}
    for node in sorted(nodes, key=lambda node: node.lineno, reverse=True):
        if isinstance(node, ast.arg) or isinstance(node.ctx, ast.Store):
            lines[node.arg if isinstance(node, ast.arg) else node.id] = max(1, node.lineno - 1)
    return lines


def _top_level(source: SourceFile) -> Iterator[str]:
    yield from (
        node.name for node in source.every(ast.FunctionDef, ast.ClassDef, ast.ExceptHandler) if node.name
    )
    yield from ((node.asname or node.name).split(".")[0] for node in source.every(ast.alias))
    for node in source.every(ast.Name):
        if isinstance(node.ctx, ast.Store) and source.around(node, ast.FunctionDef) is source.tree:
            yield node.id


def _definitions(source: SourceFile, node: Node, names: list[str]) -> Iterator[Candidate]:
    for rank, name in enumerate(get_close_matches(node.id, dict.fromkeys(names), cutoff=_LOOSELY_ALIKE)):
        yield source.replace(
            UNKNOWN_NAME if _likeness(node.id, name) > _ALIKE else WRONG_NAME, node, name, 1 / (1 + rank)
        )
    for statement in source.tree.body if node.id in sys.stdlib_module_names else ():
        if isinstance(statement, ast.Import | ast.ImportFrom):
            joint = "," if isinstance(statement, ast.Import) else "; import"
            yield source.replace(
                UNKNOWN_NAME, statement, f"{source.code(statement)}{joint} {node.id}", LIKELY
            )
            break


def _members(source: SourceFile, sources: Sequence[SourceFile]) -> Iterator[Candidate]:
    """Try the other attributes, and the other keys, that the code uses on the same thing."""
    uses: dict[tuple[str, object], dict[str, None]] = defaultdict(dict)

    def members(each: SourceFile) -> Iterator[tuple[Node, tuple[str, object], str]]:
        for node in each.every(ast.Attribute, ast.Subscript):
            if isinstance(node, ast.Attribute):
                is_called = getattr(each.parents[node], "func", None) is node
                yield node, (each.code(node.value), (is_called, node.attr.isupper())), node.attr
            elif isinstance(getattr(node.slice, "value", None), str):
                yield node, (each.code(node.value), "key"), node.slice.value

    for each in sources:
        for _, owner, member in members(each):
            uses[owner][member] = None
    for node, owner, old in members(source):
        odds = {name: _likeness(old, name) for name in uses[owner]}
        if owner[1] == (True, False):  # another function is other code, unless the name is a mere typo
            odds = {name: value for name, value in odds.items() if value > _A_TYPO}
        yield from _renamings(source, getattr(node, "slice", node), old, odds, 1)


def _renamings(
    source: SourceFile, node: Node, old: str, odds: dict[str, float], scale: float
) -> Iterator[Candidate]:
    names = sorted((name for name in odds if name not in (old, "_")), key=lambda name: -odds[name])
    head, found, tail = source.code(node).rpartition(old)
    total = max(_ALIKE, sum(odds[name] for name in names))
    for name in names[:_MOST_NAMES] if found else ():
        yield source.replace(WRONG_NAME, node, head + name + tail, scale * odds[name] / total)


@lru_cache(10_000)
def _likeness(first: str, second: str) -> float:
    are_letters = len(first) <= 2 and len(second) <= 2
    return _ANY_TWO + max(_ALIKE * are_letters, SequenceMatcher(None, first, second).ratio() ** 2)


def _newlines(source: SourceFile) -> Iterator[Candidate]:
    yield from everywhere(_newlines_in_literals(source))
    for node in source.every(ast.Return):
        if isinstance(node.value, ast.Name | ast.Call | ast.BinOp):
            stripped = source.operand(node.value) + _WITHOUT_LAST_NEWLINE
            yield source.replace(NEWLINE, node.value, stripped, LESS_LIKELY)
    for node in source.every(ast.Call):
        if called(node) in ("strip", "rstrip") and not node.args and isinstance(node.func, ast.Attribute):
            stripped = source.operand(node.func.value) + _WITHOUT_LAST_NEWLINE
            yield source.replace(NEWLINE, node, stripped, QUITE_LIKELY)
    for node in source.every(ast.AugAssign):
        if isinstance(node.value, ast.Call):
            yield source.replace(NEWLINE, node.value, f'{source.code(node.value)} + "\\n"')


def _newlines_in_literals(source: SourceFile) -> Iterator[Candidate]:
    """Add a newline at either end or after a field, or take one out."""
    for literal in (found for found in _QUOTED.finditer(source.text) if found[2]):
        quote, text = literal[2].decode()[0], literal[2].decode()[1:-1]
        versions = [text + "\\n", "\\n" + text] if re.search(r"[:{]|^$|\\n", text) else []
        for found in re.finditer(r"\\n|\}", text):
            versions.append(text[: found.start()] + ("}\\n" if found[0] == "}" else "") + text[found.end() :])
        for new in dict.fromkeys(versions):
            odds = QUITE_LIKELY if len(new) < len(text) else USUAL
            yield source.splice(NEWLINE, *literal.span(), quote + new + quote, odds)
