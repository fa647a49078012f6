"""Watch the student's code until it writes some text, and tell where a value in that text came from.

A value's *origin* is the statement that made it. A statement that only passes it on keeps that origin.
"""

from __future__ import annotations

import ast
import io
from collections import Counter
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from .loading import relative
from .recording import Enough, members_of, name_of
from .statements import Statement, along, statements_in, variable_of

_MOST_STATEMENTS = 150_000
_MOST_PIECES = 300  # at the end of a list, in which the text is looked for


@dataclass(frozen=True)
class _Origin:
    line: list[Any]  # [file, number]
    flag_line: list[Any] | None  # which set the flag that let it run


@dataclass
class _Scope:
    """One running call, and the statement that it has reached."""

    frame: FrameType
    statement: Statement | None = None
    started: int = 0
    kept: _Origin | None = None  # of the value, if the statement's target had it before
    given: _Origin | None = None  # if something else that the statement reads has it
    returned: _Origin | None = None  # if a function that the statement called gave it back
    origins: dict[object, tuple[int, _Origin]] = field(default_factory=dict)  # by name, each with its time
    last_set: dict[str, list[Any]] = field(default_factory=dict)


class Follower:
    """Its `trace` is for `sys.settrace`. It does not look inside a recursion, such as a search.

    The plan has the `text`, without its newlines, and the `value` as it is written there. If the value is a
    row of a board, `column` is where that goes wrong.
    """

    def __init__(self, plan: dict[str, Any]) -> None:
        self._text, self._value, self._column = plan["text"], plan["value"], plan["column"]
        self._scopes: list[_Scope] = []
        self._shared: dict[object, tuple[int, _Origin]] = {}  # by a global's name, or a container's id
        self._containers: list[object] = []  # are kept, so that no id is used again
        self._calls: Counter[CodeType] = Counter()
        self._loops: dict[CodeType, list[Any]] = {}
        self._clock = 0
        self._is_in_recursion = False
        self._found: dict[str, Any] = {}
        self._end: tuple[object, list[Any] | None] = None, None
        self.is_cut = False

    def trace(self, frame: FrameType, event: str, _: object) -> Any:
        if self._is_in_recursion or not name_of(frame.f_code):
            return None
        self._calls[frame.f_code] += 1
        if any(scope.frame.f_code is frame.f_code for scope in self._scopes):
            self._is_in_recursion, frame.f_trace_lines = True, False
            return self._leave_recursion
        scope = _Scope(frame)
        if origin := self._scopes and (self._scopes[-1].given or self._scopes[-1].kept):
            scope.origins = dict.fromkeys(frame.f_locals, (0, origin))
        self._scopes.append(scope)
        return self._step

    def report(self) -> dict[str, Any]:
        """Where the text and its value came from, the first loop that may be the game's, and its end."""
        loops = (line for code, line in self._loops.items() if self._calls[code] == 1)
        return {**self._found, "loop": next(loops, None), "end": self._end[1]}

    def _leave_recursion(self, frame: FrameType, event: str, _: object) -> Any:
        self._is_in_recursion = event != "return"
        return self._leave_recursion

    def _step(self, frame: FrameType, event: str, result: object) -> Any:
        scope = self._scopes[-1]
        if event == "return":
            self._finish(self._scopes.pop(), result)
            inner = self._end[0]
            if scope.statement and all(result is not each for each in (inner, *members_of(inner).values())):
                self._end = result, _line_of(scope)  # which does not only hand on the result of a call
        elif event == "line":
            statement = statements_in(frame.f_code.co_filename).get(frame.f_lineno)
            if statement is not scope.statement:
                self._finish(scope, None)
                self._start(scope, statement)
        return self._step

    def _start(self, scope: _Scope, statement: Statement | None) -> None:
        self._clock += 1
        if self._clock > _MOST_STATEMENTS:
            self._stop()
        scope.statement, scope.started, scope.returned = statement, self._clock, None
        if statement:
            scope.kept = self._origin_in(scope, statement.rereads)
            scope.given = self._origin_in(scope, statement.reads)
            if statement.is_open_loop:
                self._loops.setdefault(scope.frame.f_code, _line_of(scope))

    def _finish(self, scope: _Scope, result: object) -> None:
        statement = scope.statement
        if not statement or (statement.is_for and self._column is None):  # a loop only lists the choices
            return
        for target in statement.writes:
            values, name = along(target, scope.frame), variable_of(target)
            scope.last_set[name] = _line_of(scope)
            if origin := self._note(scope, values):
                self._table(scope, name)[name] = self._clock, origin
        if statement.is_return and (origin := self._note(scope, [result])) and self._scopes:
            self._scopes[-1].returned = origin

    def _note(self, scope: _Scope, values: list[Any]) -> _Origin | None:
        """Look at what a statement has stored. Gives the origin of the value, if that is there."""
        if self._text and self._text in _text_in(values[-1]):
            origin = scope.returned or scope.given or _made_by(scope)
            self._found = {"wrote": _line_of(scope), "set": origin.line, "flag": origin.flag_line}
            self._stop()
        is_cell = self._column is not None and len(values) > 1 and isinstance(values[-1], str)
        if not self._has_value(values[-2] if is_cell and len(values[-1]) == 1 else values[-1]):
            return None
        time, inner = self._shared.get(id(values[-1]), (0, None))
        passed_on = scope.returned or (inner if time > scope.started else None) or scope.kept or scope.given
        origin = (
            passed_on if passed_on and not (scope.statement and scope.statement.chooses) else _made_by(scope)
        )
        for container in (each for each in values if not isinstance(each, (str, int, type(None)))):
            self._containers.append(container)
            self._shared[id(container)] = self._clock, origin
        return origin

    def _origin_in(self, scope: _Scope, paths: list[ast.expr]) -> _Origin | None:
        """The latest origin that is known for the value, among the paths that lead to it."""
        known: list[tuple[int, _Origin]] = []
        for path in paths:
            values, name = along(path, scope.frame), variable_of(path)
            entries = [self._table(scope, name).get(name), *(self._shared.get(id(each)) for each in values)]
            if any(entries) and self._has_value(values[-1]):
                known += filter(None, entries)
        return max(known, key=lambda entry: entry[0])[1] if known else None

    def _table(self, scope: _Scope, name: str) -> dict[object, tuple[int, _Origin]]:
        return scope.origins if name in scope.frame.f_code.co_varnames else self._shared

    def _has_value(self, held: Any, depth: int = 2) -> bool:
        if self._column is not None and (text := _text_in(held)):
            return self._value in text or text.startswith(self._value[: self._column + 1])
        if held is None or isinstance(held, (str, int, float)):
            return bool(str(held) == self._value)
        inside = members_of(held).values() if depth and not isinstance(held, (list, set, frozenset)) else ()
        return any(self._has_value(each, depth - 1) for each in inside)

    def _stop(self) -> None:
        self.is_cut = True
        raise Enough


def _line_of(scope: _Scope) -> list[Any]:
    assert scope.statement
    return [relative(scope.frame.f_code.co_filename), scope.statement.line]


def _made_by(scope: _Scope) -> _Origin:
    return _Origin(_line_of(scope), scope.last_set.get(scope.statement.flag if scope.statement else ""))


def _text_in(value: Any, depth: int = 2) -> str:
    """The text of a string, a stream or a list of strings, without its newlines."""
    if isinstance(value, io.StringIO) and not value.closed:
        value = value.getvalue()
    if isinstance(value, (list, tuple)) and depth and value and isinstance(value[-1], (str, list, tuple)):
        return "".join(_text_in(each, depth - 1) for each in value[-_MOST_PIECES:])
    return value.replace("\n", "") if isinstance(value, str) else ""
