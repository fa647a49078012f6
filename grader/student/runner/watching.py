"""Observe student code while it runs: its steps, its lines, its output and where it is stuck."""

from __future__ import annotations

import ast
import builtins
import io
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

from .following import Follower
from .loading import is_students, parse_file, relative
from .recording import Recorder
from .stepping import Stepper


class Tally:
    """What a watched or traced call was seen to do."""

    def __init__(self) -> None:
        self._calls: Counter[CodeType] = Counter()
        self._variables: dict[CodeType, dict[str, Any]] = {}
        self._lines: set[tuple[str, int]] = set()
        self._steps = 0
        self.recorder: Recorder | Follower | None = None
        self._stepper: Stepper | None = None

    @contextmanager
    def counting(self, most_steps: int, trace: bool) -> Iterator[None]:
        """Count the steps of code that is compiled to report them, and raise at each one too many."""
        steps = iter(range(most_steps))
        vars(builtins)["__step__"] = steps.__next__
        sys.settrace(self._trace if trace else None)
        try:
            yield
        finally:
            sys.settrace(None)
            self._steps = next(steps, most_steps)

    def profile(self, frame: FrameType, event: str, result: Any) -> None:
        """Count the student's calls, and keep the variables of each function's first."""
        code = frame.f_code
        if event == "call" and is_students(code.co_filename):
            self._calls[code] += 1
        elif event == "return" and self._calls[code] == 1:
            self._variables[code] = {**frame.f_globals, **frame.f_locals}

    def start_stepping(self, request: dict[str, Any]) -> None:
        if "stepping" in request:
            self._stepper = Stepper(request["stepping"])
            sys.settrace(self._stepper.trace)

    def forget_calls(self) -> None:
        self._calls.clear()

    def _trace(self, frame: FrameType, event: str, _: Any) -> Any:
        """Note which of the student's lines run."""
        if event == "line":
            self._lines.add((frame.f_code.co_filename, frame.f_lineno))
        return self._trace if event != "call" or is_students(frame.f_code.co_filename) else None

    def variables(self) -> dict[str, dict[str, Any]]:
        """For each function that was called once, its variables as it returned."""
        once = (code for code in self._variables if self._calls[code] == 1 and code.co_name.isidentifier())
        return {code.co_name: self._variables[code] for code in once}

    def report(self) -> dict[str, Any]:
        lines = [[relative(path), line] for path, line in self._lines]
        recording = self._stepper.calls if self._stepper else self.recorder and self.recorder.report()
        return {"lines": lines, "steps": self._steps, "recording": recording}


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
