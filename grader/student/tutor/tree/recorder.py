"""Runs in the child, beside the student's files: records their calls, and picks out those of the search.

It is supplied as a file of its own, so it imports nothing from the kit.
"""

from __future__ import annotations

import importlib
import inspect
import math
import numbers
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from types import FrameType
from typing import Any

MOST_CALLS = 30_000
_CALLS_TO_KNOW = 200  # a function that is in no circle after this many is a helper
_LONGEST_WORD = 8
_MOST_MOVES = 4
_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + os.sep

Site = tuple[str, int, str]  # the file and line of a call, and the function that is called


class Enough(BaseException):
    """Ends the game, so that what was recorded can be reported."""


@dataclass(eq=False)
class _Call:
    caller: _Call | None
    site: Site
    arguments: str
    words: dict[str, str]  # the caller's short strings, of which one may be the move
    value: float | None = None

    @property
    def function(self) -> str:
        return self.site[2]


_calls: list[_Call] = []
_running: list[_Call] = []
_counts: Counter[str] = Counter()
_circle_of: dict[str, frozenset[str]] = {}  # for a function that led back to itself, all that did so with it
_searches_left = [math.inf]  # how often the search may still be started, after the first time


def read_then_record(path: str) -> object:
    """Stands in for the student's reader, which is the last thing to run before their game."""
    problem = importlib.import_module("parse").read_layout_problem(path)
    for record in (_calls, _running, _counts, _circle_of):
        record.clear()
    _searches_left[0] = math.inf
    sys.settrace(_on_call)
    return problem


def read_then_record_briefly(path: str) -> object:
    """For a game that cannot be stopped by its log: stop it once each first move may have been searched."""
    problem = read_then_record(path)
    _searches_left[0] = _MOST_MOVES
    return problem


def _is_named_function(frame: FrameType) -> bool:
    """Lambdas, comprehensions and generators count as part of the function that runs them."""
    code = frame.f_code
    is_plain = code.co_name.isidentifier() and not code.co_flags & inspect.CO_GENERATOR
    return is_plain and _is_students(frame)


def _is_students(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(_FOLDER) and frame.f_code.co_filename != __file__


def _on_call(frame: FrameType, event: str, _: object) -> Any:
    if not _is_named_function(frame):
        return None
    code, line, words = frame.f_code, None, {}
    _counts[code.co_name] += 1
    is_near_search = code.co_name in _circle_of or (_running and _running[-1].function in _circle_of)
    if _counts[code.co_name] > _CALLS_TO_KNOW and not is_near_search:
        return None
    if len(_calls) >= MOST_CALLS:
        raise Enough
    caller = frame.f_back
    while caller:
        if _is_students(caller):
            line = line or (caller.f_code.co_filename[len(_FOLDER) :].replace(os.sep, "/"), caller.f_lineno)
            words.update({name: each for name, each in caller.f_locals.items() if _is_word(each)})
        caller = None if _is_named_function(caller) else caller.f_back
    given = frame.f_locals
    shown = (name for name in code.co_varnames[: code.co_argcount] if _is_small(given.get(name)))
    arguments = ", ".join(f"{name}={_brief(given[name])}" for name in shown)
    call = _Call(_running[-1] if _running else None, (*(line or ("", 0)), code.co_name), arguments, words)
    stack = [each.function for each in reversed(_running)]
    if call.function in stack:
        cycle = stack[: stack.index(call.function) + 1]
        circle = frozenset(cycle).union(*(_circle_of.get(function, ()) for function in cycle))
        _circle_of.update(dict.fromkeys(circle, circle))
    if call.function in _circle_of and _circle_of[call.function].isdisjoint(stack):
        _searches_left[0] -= 1
        if _searches_left[0] < 0:
            raise Enough
    _calls.append(call)
    _running.append(call)
    frame.f_trace_lines = False
    return _on_event


def _on_event(frame: FrameType, event: str, result: object) -> Any:
    if event == "return":
        items = result[:3] if isinstance(result, (tuple, list)) else [result]
        values = (item for item in items if isinstance(item, numbers.Real) and not isinstance(item, bool))
        _running.pop().value = next(map(_as_float, values), None)
    return _on_event


def _as_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def _is_word(value: object) -> bool:
    return isinstance(value, str) and len(value) <= _LONGEST_WORD


def _is_small(value: object) -> bool:
    return isinstance(value, (int, float)) or _is_word(value)


def _brief(value: object) -> str:
    return repr(value) if isinstance(value, (str, bool)) else f"{_as_float(value):.6g}"


def report(
    student: object, skip: int, functions: Collection[str], leaves: Collection[Site]
) -> dict[str, Any]:
    """The search's calls after the first `skip` of all calls, each after its parent.

    `functions` and `leaves` are what an earlier report found the search to be made of.
    """
    calls = _calls[skip:]
    functions = functions or _search_functions(calls)
    leaves = leaves or _leaf_sites(calls, functions)
    rows: list[Any] = []
    row_of: dict[_Call | None, int] = {}  # of the nearest call of the search, at or above this one
    for call in calls:
        row_of[call] = parent = row_of.get(call.caller, -1)
        if call.function in functions or call.site in leaves:
            row_of[call] = len(rows)
            rows.append([parent, call.site, call.arguments, call.words, call.value])
    return {"count": len(_calls), "functions": sorted(functions), "leaves": sorted(leaves), "rows": rows}


def _search_functions(calls: list[_Call]) -> set[str]:
    """The functions that call each other in a circle. Of several circles, the busiest outermost one."""
    outermost: dict[_Call | None, frozenset[str] | None] = {}
    for call in calls:
        outermost[call] = outermost.get(call.caller) or _circle_of.get(call.function)
    busiest = Counter(filter(None, outermost.values())).most_common(1)
    return set(busiest[0][0]) if busiest else set()


def _leaf_sites(calls: list[_Call], functions: Collection[str]) -> set[Site]:
    """Where a search values its last layer of moves by calling another function, such as its evaluation."""
    inner = {call.caller for call in calls if call.function in functions}
    results = defaultdict(list)
    for call in calls:
        caller = call.caller
        if caller and caller.function in functions and caller not in inner and call.value is not None:
            results[caller, call.site].append(call.value)
    fits = defaultdict(list)
    for (caller, site), values in results.items():
        fits[site].append(len(values) > 1 and bool(ways_to_combine(values, caller.value)))
    return {site for site, each in fits.items() if all(each)}


def ways_to_combine(values: Collection[float], result: float | None) -> set[str]:
    """Which of the usual ways would make `result` of these values."""
    total = sum(values)
    ways = {"maximum": max(values), "minimum": min(values), "average": total / len(values), "sum": total}
    return {way for way, value in ways.items() if result is not None and math.isclose(value, result)}
