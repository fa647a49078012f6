"""Run a student's code on one small case, contained, and read what it did."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any

from pydantic import TypeAdapter

from grader.marking.sandbox.link import ContainedLink
from grader.repair.source import Node, SourceFile
from grader.student.core.syntax import in_utf8
from grader.student.runner.lab_calls import Message
from grader.student.runner.stepping import MOST_STEPS, UNKNOWN
from grader.student.text import printable

NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_SUM = re.compile(r"[\w)\]] *[-+*/]|\b(?:min|max|sum)\(")
_MOST_GIVEN = 560  # characters
_LONG_FUNCTION, _CONTEXT = 80, 3  # lines
_NOT_GIVEN = re.compile(r"\b(set|open|time)\(")  # What these give, or in what order, cannot be known.
_NOT_BY_HAND = re.compile(r"\b(random|getrandbits|exp|log|sqrt|hypot|tanh)\(")
_source = lru_cache(16)(lambda name, data: SourceFile(name, in_utf8(data) or b""))


@dataclass
class Called:
    """One call, as `runner/stepping.py` recorded it."""

    number: int
    name: str
    file: str  # empty for a function of `random`, or of a lab's own code
    callers: dict[int, int]  # the line of each running call, by its number. The outermost is first
    made: list[int]  # the numbers of its own calls
    counters: dict[str, int]  # its arguments that are small whole numbers
    lines: list[int]  # that it ran, in order. A 0 is an exception
    certain: int  # how many of those ran before chance had a part in the game
    seen: list[list[str]]  # its variables: at its start, then before and after each call that it made
    result: str = ""  # empty if the run ended first
    source: Any = None  # the file, which the parent adds

    @cached_property
    def code(self) -> str:
        """The lines that it ran, each once, without comments."""
        return "\n".join(self.source.lines[n - 1].decode().split("#")[0] for n in set(self.lines) if n)

    @cached_property
    def sums(self) -> int:
        """How much arithmetic it did, if it gave a number."""
        return len(_SUM.findall(self.code)) if NUMBER.fullmatch(self.result) else 1

    def is_by_hand(self) -> bool:
        return bool(self.file) and self.name.isidentifier() and not _NOT_BY_HAND.search(self.code)

    def given(self, calls: list["Called"]) -> str:
        """All that it depends on, as a question states it. Empty if it cannot be done by hand from that."""
        if len(self.lines) + len(self.made) > MOST_STEPS or not self._follows_from_its_values:
            return ""
        made = [calls[at] for at in self.made]
        values = list(self.seen[0]) if self.seen else []
        for name in dict.fromkeys(each.name for each in made):
            results = ", then ".join(each.result for each in made if each.name == name)
            values.append(f"{name}(...) returns {results}" if name in self.code else UNKNOWN)
        if UNKNOWN in "".join(values) or not 0 < len("".join(values)) <= _MOST_GIVEN:
            return ""
        listed = "".join(f"\n    {printable(each, _MOST_GIVEN)}" for each in values)
        return f"Your `{self.name}` in {printable(self.file)} is called, with these values:\n{listed}"

    @cached_property
    def _follows_from_its_values(self) -> bool:
        """Whether it returned, met no exception, and made no call that changed one of its variables."""
        before_calls, after_calls = self.seen[1::2], self.seen[2::2]
        is_plain = self.is_by_hand() and not _NOT_GIVEN.search(self.code)
        return bool(self.result) and 0 not in self.lines and before_calls == after_calls and is_plain

    def changed(self, old: str, new: str) -> Iterator[tuple[int, dict[str, str]]]:
        """Each place where `old` stands in a line that it ran: the line, and the file with `new` there."""
        for line in sorted(set(self.lines)):
            for found in re.finditer(re.escape(old.encode()), self.source.lines[line - 1].split(b"#")[0]):
                start = self.source.line_start(line) + found.start()
                edited = self.source.patched([(start, start + len(old), new.encode())])
                yield line, {self.file: edited.decode()}

    def listing(self) -> set[tuple[str, int, str]]:
        """Its function, and its file's constants. Of a long function, only the parts that ran."""
        source, run = self.source, self.lines[: max(self.certain, MOST_STEPS)]
        around = [n for n in source.every(ast.FunctionDef) if run and n.lineno <= run[0] <= n.end_lineno]
        constants = [node for node in source.tree.body if isinstance(node, ast.Assign)]
        nodes: list[Node] = [*around[-1:], *constants]
        spans = [range(node.lineno, node.end_lineno + 1) for node in nodes]
        near = {line + step for line in run for step in range(-_CONTEXT, _CONTEXT + 1)}
        shown = (n for span in spans for n in span if len(span) < _LONG_FUNCTION or n in near or n == span[0])
        return {(self.file, line, source.lines[line - 1].decode()) for line in shown}


_CALLS = TypeAdapter(list[Called])


class SteppedLink(ContainedLink):
    """Has the runner record each request, and keeps the latest recording."""

    extras: Mapping[str, object] = {}  # for each request
    recording: object = None

    def _exchange(self, request: Message, cpu_seconds: float) -> Message:
        reply = super()._exchange({**request, **self.extras}, cpu_seconds)
        self.recording = reply.get("recording")
        return reply


@dataclass(eq=False)
class Run:
    """One small case, which can be played again with a line changed."""

    link: SteppedLink
    play: Callable[[], object]  # does the same each time
    setting: str = ""  # the case, in words and as a picture, if it is small enough to follow from its start

    def record(self, until: int, edited: Mapping[str, str]) -> list[Called]:
        """The calls, in the order in which they began. There are none if the code had to be stopped."""
        self.link.extras = {"stepping": until, "edited": edited}
        self.play()
        calls = _CALLS.validate_python(self.link.recording or [])
        for call in calls:
            call.source = _source(call.file, self.link.files.get(call.file, b""))
        return [] if any(call.lines and not call.source.text for call in calls) else calls

    @cached_property
    def calls(self) -> list[Called]:
        return self.record(-1, {})

    @cached_property
    def certain(self) -> list[Called]:
        """The calls that can be followed from the setting: those that begin before chance has a part."""
        return list(takewhile(Called.is_by_hand, self.calls)) if self.setting else []

    @cached_property
    def search(self) -> set[str]:
        """The functions that call themselves, however indirectly."""
        functions = [(call.name, call.file, call.lines[:1]) for call in self.calls]
        names = set()
        for call, own in zip(self.calls, functions, strict=True):
            running = [functions[at] for at in call.callers]
            if own in running:
                names |= {name for name, *_ in running[running.index(own) :]}
        return names
