"""Observe student code while it runs. This only helps to name a mistake; it never earns a point."""

from __future__ import annotations

import ast
import io
import math
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from .loading import is_students, parse_file, relative


class Tally:
    """A profile function: counts the student's calls, and notices an infinite or NaN result."""

    def __init__(self) -> None:
        self.calls = 0
        self.infinite = False

    def __call__(self, frame: FrameType, event: str, result: Any) -> None:
        if event == "return" and is_students(frame.f_code.co_filename):
            self.calls += 1
            for value in result[:3] if type(result) is tuple else (result,):
                self.infinite |= type(value) is float and not math.isfinite(value)


class OutputCounter:
    """Counts what is printed and throws it away."""

    def __init__(self, limit: int, on_overflow: Callable[[], None]) -> None:
        self.size = 0
        self._limit = limit
        self._on_overflow = on_overflow

    def take(self, size: int) -> None:
        self.size += size
        if self.size > self._limit:
            self._on_overflow()


class CountedStream(io.RawIOBase):
    """A stand-in for stdout or stderr that feeds the counter. Closing one leaves the other open."""

    def __init__(self, counter: OutputCounter, descriptor: int) -> None:
        self._counter = counter
        self._descriptor = descriptor

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        self._counter.take(len(data))
        return len(data)


def threads_left_running() -> bool:
    return getattr(sys.modules.get("threading"), "active_count", lambda: 1)() > 1


Stack = list[tuple[FrameType, int]]


def student_stack(frame: FrameType | None) -> Stack:
    """List the student's frames on the stack with their lines, outermost first."""
    stack = []
    while frame:
        if is_students(frame.f_code.co_filename):
            stack.append((frame, frame.f_lineno or frame.f_code.co_firstlineno))
        frame = frame.f_back
    return stack[::-1]


def where_it_stays(samples: list[Stack]) -> list[Any] | None:
    """[file, line] of the innermost `while` loop that the code was in at every sample, else of its line."""
    shared = [level for level in zip(*samples) if len({frame for frame, _ in level}) == 1]
    places = [(level[0][0].f_code.co_filename, [line for _, line in level]) for level in reversed(shared)]
    for path, lines in places:
        loops = [node for node in ast.walk(parse_file(path)) if isinstance(node, ast.While)]
        around = [loop.lineno for loop in loops if loop.lineno <= min(lines) <= max(lines) <= _end(loop)]
        if around:
            return [relative(path), max(around)]
    return [relative(places[0][0]), min(places[0][1])] if places else None


def _end(loop: ast.While) -> int:
    return loop.end_lineno or loop.lineno
