"""Record the calls that the student's code makes, with the numbers and boards that each call can see.

A *field* is a number, a drawn board or a collection of cells. Its *path* is a variable's name, followed by
the keys, indexes and attributes that lead to it. What a field means is for the parent to find out.
"""

from __future__ import annotations

import inspect
import numbers
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from itertools import islice
from types import CodeType, FrameType, ModuleType
from typing import Any

from .loading import is_students, relative

_MOST_CALLS = 2500
_MOST_STARTS = 40  # calls of the search from outside it. By then the first round has been played
_SAMPLES = 24  # calls of each function, in a survey
_CALLS_IN_SURVEY = 5000  # of any one function
_MOST_LINES = 200_000
_MOST_MEMBERS = 16
_MOST_VISITED = 300  # values, when the fields of one function are looked for
_CALLS_WITH_INTEGERS = 60  # which is enough for the first line of play
_LARGEST_FIELD = 100
_LONGEST_BOARD = 2000
_LARGEST = 1e300


class Enough(BaseException):
    """Ends a game of which enough has been recorded."""


class Recorder:
    """Its `trace` is for `sys.settrace`.

    The plan has the `paths` to copy at each call of some functions, and names those that are the `search`.
    An empty plan asks for a survey: the first few calls of every function, with all their fields.
    A plan with `count_lines` asks only how many of the student's lines run.
    """

    def __init__(self, plan: Mapping[str, Any]) -> None:
        self._is_survey = not plan
        self._paths: dict[str, list[Any]] = dict(plan.get("paths", {}))
        self._search = set(plan.get("search", ()))
        self._names: dict[int, tuple[CodeType, str]] = {}  # by id. The code is kept, so no id is used again
        self._counts: Counter[str] = Counter()
        self._calls: list[dict[str, Any]] = []
        self._running: list[int] = []
        self._starts = 0
        self._counts_lines = bool(plan.get("count_lines"))
        self._work = 0
        self.is_cut = False

    def trace(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        known = self._names.get(id(code)) or self._names.setdefault(id(code), (code, name_of(code)))
        if self._counts_lines:
            return self._count_line if is_students(code.co_filename) else None
        if not (known[1] and self._is_wanted(known[1])):
            return None
        self._enter(frame, known[1])
        frame.f_trace_lines = False
        return self._leave

    def report(self) -> dict[str, Any]:
        return {"paths": self._paths, "calls": self._calls, "work": self._work, "is_cut": self.is_cut}

    def _count_line(self, frame: FrameType, event: str, _: object) -> Any:
        self._work += 1
        self._stop_if(self._work > _MOST_LINES)
        return self._count_line

    def _is_wanted(self, function: str) -> bool:
        if not self._is_survey:
            return function in self._search or (function in self._paths and bool(self._running))
        self._counts[function] += 1
        self._stop_if(self._counts[function] > _CALLS_IN_SURVEY)
        return self._counts[function] <= _SAMPLES

    def _leave(self, frame: FrameType, event: str, result: object) -> Any:
        if event == "return":
            self._calls[self._running.pop()].update(end=frame.f_lineno, result=_numbers_in(result))
        return self._leave

    def _stop_if(self, is_enough: bool) -> None:
        if is_enough:
            self.is_cut = True
            raise Enough

    def _enter(self, frame: FrameType, function: str) -> None:
        self._starts += not self._running
        self._stop_if(len(self._calls) >= _MOST_CALLS or self._starts > _MOST_STARTS)
        variables, shared = frame.f_locals, frame.f_globals
        if function not in self._paths:
            used = {name: shared[name] for name in frame.f_code.co_names if name in shared}
            self._paths[function] = [*_find_paths(variables), *_find_paths(used)]
        is_start = not (self._running or self._is_survey)
        callers = [
            [relative(each.f_code.co_filename), each.f_lineno, _integers(each) if is_start else {}]
            for each in islice(_callers(frame), 1 if self._running else _MOST_MEMBERS)
        ]
        is_early = len(self._calls) < _CALLS_WITH_INTEGERS and not self._is_survey
        paths = self._paths[function]
        call = {
            "parent": self._running[-1] if self._running else None,
            "function": function,
            "callers": callers,
            "integers": _integers(frame) if is_early else {},
            "fields": [_field(_follow(variables.get(name, shared.get(name)), rest)) for name, *rest in paths],
        }
        self._running.append(len(self._calls))
        self._calls.append(call)


def name_of(code: CodeType) -> str:
    """Name one of the student's functions. Lambdas and generators count as part of what runs them."""
    is_plain = code.co_name.isidentifier() and not code.co_flags & inspect.CO_GENERATOR
    if not (is_plain and is_students(code.co_filename)):
        return ""
    return f"{relative(code.co_filename)}:{code.co_firstlineno}:{code.co_name}"


def _callers(frame: FrameType) -> Iterator[FrameType]:
    caller = frame.f_back
    while caller:
        if is_students(caller.f_code.co_filename):
            yield caller
        caller = caller.f_back


def _integers(frame: FrameType) -> dict[str, int]:
    """The variables that may count depth or turns, and such members of them."""
    variables = frame.f_locals.items()
    members = (each for _, value in variables for each in islice(members_of(value).items(), _MOST_MEMBERS))
    return {name: value for name, value in (*members, *variables) if type(name) is str and _is_small(value)}


def _is_small(value: Any) -> bool:
    return type(value) is int and abs(value) < _LARGEST_FIELD


def members_of(value: Any) -> Mapping[Any, Any]:
    """What a value holds, by key. This runs none of the student's properties."""
    if isinstance(value, dict):
        return value
    if isinstance(value, (list, tuple, deque)):
        return dict(enumerate(islice(value, _MOST_MEMBERS)))
    if isinstance(value, (set, frozenset)):
        return dict(enumerate(_cells(value) or ()))
    if isinstance(value, (type, ModuleType)) or callable(value):
        return {}
    slots = getattr(type(value), "__slots__", ())
    return {name: getattr(value, name, None) for name in slots} or getattr(value, "__dict__", {})


def _find_paths(variables: Mapping[str, Any]) -> Iterator[list[Any]]:
    """The paths of the fields in these variables, the shortest first."""
    waiting: deque[tuple[list[Any], Any]] = deque(([name], value) for name, value in variables.items())
    for _ in range(_MOST_VISITED):
        if not waiting:
            return
        path, value = waiting.popleft()
        field = _field(value)
        if field is not None:
            yield path
        if isinstance(field, (str, int)) or len(field or ()) > _MOST_MEMBERS:
            continue
        members = islice(members_of(value).items(), 2 * _MOST_MEMBERS)
        waiting += (([*path, key], member) for key, member in members if isinstance(key, (str, int)))


def _follow(value: Any, path: list[Any]) -> Any:
    for key in path:
        value = members_of(value).get(key)
    return value


def _field(value: Any) -> int | str | list[Any] | None:
    """Copy a small whole number, a drawn board as text, or some cells. Anything else is no field."""
    if _is_small(value):
        return int(value)
    if isinstance(value, (list, tuple)) and len(value) > 2 and all(map(_is_row, value)):
        value = "\n".join("".join(mark[:1] or " " for mark in row) for row in value)
    if isinstance(value, str):
        return value if "\n" in value and len(value) < _LONGEST_BOARD else None
    return _cells(value) if isinstance(value, (list, tuple, set, frozenset)) else None


def _is_row(row: Any) -> bool:
    if isinstance(row, (list, tuple)):
        return len(row) > 2 and all(isinstance(mark, str) for mark in row)
    return isinstance(row, str) and len(row) > 2


def _cells(items: Any) -> list[Any] | None:
    for item in items:
        if not (isinstance(item, (list, tuple)) and len(item) == 2 and type(item[0]) is type(item[1]) is int):
            return None
    return sorted(map(list, items))


def _numbers_in(result: Any) -> list[float | None]:
    """A result that is a number, or the first parts of one such as (value, move). Others are None."""
    parts = [result] if isinstance(result, numbers.Real) else islice(members_of(result).values(), 3)
    return [_as_float(part) for part in parts]


def _as_float(value: Any) -> float | None:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return None
    return float(value) if isinstance(value, float) or abs(value) < _LARGEST else None  # type: ignore[operator]
