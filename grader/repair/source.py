"""A student's file as text and as a tree, and the edits that are proposed to it.

No edit adds or removes a line, so a line's number is the same in every version of a file.
"""

import ast
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from grader.repair.kinds import SlipKind
from grader.student.core.finding import Change
from grader.student.core.reading_code import words_imported
from grader.student.core.syntax import in_utf8, parse

_ATOMS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Constant, ast.List, ast.ListComp)

Node = Any  # of a syntax tree, with a position
Line = tuple[str, int]  # a file's name, and the number of a line in it


class Patch(NamedTuple):
    start: int
    end: int
    text: bytes


@dataclass(frozen=True, eq=False)
class Candidate:
    """One edit that might mend the code. One slip may need patches in several places."""

    kind: SlipKind
    source: "SourceFile"
    patches: tuple[Patch, ...]
    odds: float = 1  # against others of its kind

    @property
    def prior(self) -> float:
        """The odds of this edit, before anything is known of where the code fails."""
        return self.odds * self.kind.prior

    @cached_property
    def lines(self) -> frozenset[Line]:
        spans = (
            range(self.source.line_at(start), self.source.line_at(end) + 1) for start, end, _ in self.patches
        )
        return frozenset((self.source.name, number) for span in spans for number in span)

    @property
    def changes(self) -> tuple[Change, ...]:
        """Each run of lines that differs."""
        old, new = (
            text.decode().split("\n") for text in (self.source.text, self.source.patched(self.patches))
        )
        runs = groupby(range(len(old)), key=lambda index: old[index] != new[index])
        spans = [slice(some[0], some[-1] + 1) for differs, run in runs if differs and (some := list(run))]
        return tuple(
            Change(self.source.name, s.start + 1, "\n".join(old[s]), "\n".join(new[s])) for s in spans
        )


class SourceFile:
    """One file, in UTF-8 as the tree's positions count it. The tree is empty if Python cannot read it."""

    def __init__(self, name: str, text: bytes) -> None:
        self.name = name
        self.text = text
        self.lines = text.split(b"\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        parsed = parse(text)
        self.error = parsed if isinstance(parsed, SyntaxError) else None
        self.tree = parsed if isinstance(parsed, ast.Module) else ast.Module([], [])
        self.parents: dict[ast.AST, Node] = {}
        self.nodes: list[Node] = [self.tree]  # but for docstrings and annotations, which do nothing
        for node in self.nodes:
            for child in ast.iter_child_nodes(node):
                if hasattr(child, "lineno") or isinstance(child, ast.comprehension | ast.arguments):
                    self.parents[child] = node
                    self.nodes += [] if self._is_idle(child, node) else [child]

    def every(self, *kinds: type) -> Iterator[Node]:
        return (node for node in self.nodes if isinstance(node, kinds))

    def around(self, node: Node, *kinds: type) -> Node:
        """The nearest node of these kinds that holds this one, or else the whole tree."""
        while node is not self.tree and not isinstance(node := self.parents[node], kinds):
            pass
        return node

    def span(self, node: Node) -> tuple[int, int]:
        first, last = self.line_start(node.lineno), self.line_start(node.end_lineno)
        return first + node.col_offset, last + node.end_col_offset

    def line_start(self, number: int) -> int:
        return self._starts[number - 1]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def code(self, node: Node) -> str:
        return self.text[slice(*self.span(node))].decode(errors="replace")

    def operand(self, node: Node) -> str:
        """A node's code, in brackets unless it is safe beside any operator."""
        return self.code(node) if isinstance(node, _ATOMS) else f"({self.code(node)})"

    def replace(self, kind: SlipKind, node: Node, code: str, odds: float = 1) -> Candidate:
        return self.splice(kind, *self.span(node), code, odds)

    def splice(self, kind: SlipKind, start: int, end: int, code: str, odds: float = 1) -> Candidate:
        lost_lines = self.text.count(b"\n", start, end) - code.count("\n")
        return Candidate(kind, self, (Patch(start, end, code.encode() + b"\n" * lost_lines),), odds)

    def patched(self, patches: Iterable[Patch]) -> bytes:
        text = self.text
        for start, end, new in sorted(patches, reverse=True):
            text = text[:start] + new + text[end:]
        return text

    def _is_idle(self, node: Node, parent: Node) -> bool:
        if node is getattr(parent, "annotation", None) or node is getattr(parent, "returns", None):
            return True
        if isinstance(parent, ast.JoinedStr) and isinstance(node, ast.Constant):
            return True  # before Python 3.12 it has no position of its own
        return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def read_sources(files: Mapping[str, bytes], modules: Iterable[str]) -> list[SourceFile]:
    """These modules, and those that they may import. A file that cannot be read as text is left out."""
    sources, names = [], [f"{module}.py" for module in dict.fromkeys(modules)]
    for name in names:
        if name in files and (text := in_utf8(files[name])) is not None:
            sources.append(SourceFile(name, text))
            names += [f"{word}.py" for word in words_imported(text) if f"{word}.py" not in names]
    return sources


def edited_files(edits: Iterable[Candidate]) -> dict[str, str]:
    """The text of each file that the edits touch. An edit may be of the text that an earlier one left."""
    patches: dict[SourceFile, list[Patch]] = {}
    for edit in edits:
        patches.setdefault(edit.source, []).extend(edit.patches)
    return {source.name: source.patched(some).decode(errors="replace") for source, some in patches.items()}


def everywhere(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """The candidates, and one more for each edit that is proposed in a few places: in them all at once."""
    groups: dict[object, list[Candidate]] = {}
    for candidate in candidates:
        yield candidate
        (start, end, new), *_ = candidate.patches
        groups.setdefault((candidate.kind, candidate.source.text[start:end], new), []).append(candidate)
    for first, *others in groups.values():
        if 0 < len(others) < 4:
            patches = tuple(patch for each in (first, *others) for patch in each.patches)
            yield Candidate(first.kind, first.source, patches, first.odds / 2)
