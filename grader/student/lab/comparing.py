"""Find the first place at which two plain values differ, and put it into words."""

from __future__ import annotations

import hashlib
import math
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from grader.student.core.finding import Part, picture, words
from grader.student.text import printable

_LONGEST_SHOWN = 160
_LINES_OF_CONTEXT = 14


@dataclass(frozen=True)
class ValueDifference:
    path: tuple[Any, ...]  # the keys and indices that lead to it
    what: str


def compare_values(expected: Any, got: Any, tolerance: float) -> ValueDifference | None:
    """The first difference, if any. A float may be off by `tolerance`, times itself if it is above 1."""
    if {type(expected), type(got)} in ({float}, {float, int}):
        if math.isclose(expected, got, rel_tol=tolerance, abs_tol=tolerance):
            return None
    elif isinstance(expected, tuple) and isinstance(got, tuple):
        return _in_parts(dict(enumerate(expected)), dict(enumerate(got)), tolerance, "item")
    elif isinstance(expected, dict) and isinstance(got, dict):
        return _in_parts(expected, got, tolerance, "key")
    elif expected == got:
        return None
    elif isinstance(expected, frozenset) and isinstance(got, frozenset):
        verb, items = ("is missing", expected - got) if expected - got else ("must not have", got - expected)
        return ValueDifference((), f"your set {verb} {min(map(shown, items))}")
    expected, got = _near_difference(expected, got)
    return ValueDifference((), f"expected {shown(expected)}, got {shown(got)}")


def _in_parts(
    expected: dict[Any, Any], got: dict[Any, Any], tolerance: float, part: str
) -> ValueDifference | None:
    for key, value in expected.items():
        if key not in got:
            return ValueDifference((key,), f"expected {shown(value)}, but yours has no such {part}")
        if inner := compare_values(value, got[key], tolerance):
            return ValueDifference((key, *inner.path), inner.what)
    for key in (key for key in got if key not in expected):
        return ValueDifference((key,), f"expected no such {part}, got {shown(got[key])}")
    return None


def turns(trace: Any) -> Any:
    """Turn a trace into a sequence. A text becomes its lines, less any spaces and newlines at their ends."""
    return tuple(line.rstrip() for line in trace.rstrip().split("\n")) if isinstance(trace, str) else trace


def explain_in_table(difference: ValueDifference) -> str:
    where = f"At {_subscripts(difference.path)}: " if difference.path else "The result: "
    return f"{where}{difference.what}."


def explain_in_trace(difference: ValueDifference, expected: Any, got: Any) -> list[Part]:
    """Show the first wrong turn, after what came just before it, which was still right."""
    if not (difference.path and isinstance(turns(expected), tuple)):
        return [words(explain_in_table(difference))]
    index, inside = difference.path[0], difference.path[1:]
    unit, context = ("line", _LINES_OF_CONTEXT) if isinstance(expected, str) else ("turn", 1)
    within = f", in {_subscripts(inside)}" if inside else ""
    parts = [words(f"The first difference is at {unit} {index + 1}{within}.")]
    if index:
        parts += [words("Right up to here:"), _picture(*turns(expected)[max(0, index - context) : index])]
    pair = [trace[index] if index < len(trace) else "(the end)" for trace in (turns(expected), turns(got))]
    for label, turn in zip(("Expected:", "Yours:"), _near_difference(*pair)):
        parts += [words(label), _picture(turn)]
    return [*parts, words(f"That is: {difference.what}.")] if inside else parts


def _near_difference(expected: Any, got: Any) -> tuple[Any, Any]:
    """Drop the start that two long lines share, so that cutting them short leaves the difference."""
    if not (isinstance(expected, str) and isinstance(got, str)):
        return expected, got
    shared = "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(expected, got)))
    if len(shared.rpartition("\n")[2]) < _LONGEST_SHOWN * 3 // 4:
        return expected, got
    start = len(shared) - _LONGEST_SHOWN // 4
    return f"...{expected[start:]}", f"...{got[start:]}"


def _picture(*some: Any) -> Part:
    lines = (
        line for turn in some for line in (turn.split("\n")[:40] if isinstance(turn, str) else [shown(turn)])
    )
    return picture("\n".join(f"    {printable(line, _LONGEST_SHOWN)}" for line in lines))


def _subscripts(path: tuple[Any, ...]) -> str:
    return "".join(f"[{shown(key)}]" for key in path)


def shown(value: Any, longest: int = _LONGEST_SHOWN) -> str:
    return printable(_written(value), longest)


def _written(value: Any) -> str:
    """Write a value as `repr` would, but with sets in one order."""
    if isinstance(value, tuple):
        return f"({', '.join(map(_written, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_written(key)}: {_written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, frozenset):
        return "{" + ", ".join(sorted(map(_written, value))) + "}" if value else "set()"
    return repr(value)


def value_digest(value: Any) -> str:
    """A short name for a value, which neither the order of keys nor rounding changes."""
    return hashlib.sha256(_canonical(value).encode()).hexdigest()[:12]


def _canonical(value: Any) -> str:
    if isinstance(value, (int, float)):
        return f"{round(value, 7) + 0.0:.8g}"
    if isinstance(value, tuple):
        return f"({','.join(map(_canonical, value))})"
    if isinstance(value, (dict, frozenset)):
        items = value.items() if isinstance(value, dict) else value
        return "{" + ",".join(sorted(map(_canonical, items))) + "}"
    return ascii(value)
