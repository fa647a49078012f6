"""Find the first place at which two plain values differ, and put it into words."""

from __future__ import annotations

import hashlib
import math
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from grader.student.text import printable

_LONGEST_SHOWN = 160
_LINES_OF_CONTEXT = 14


@dataclass(frozen=True)
class ValueDifference:
    path: tuple[Any, ...]  # the keys and indices that lead to it
    what: str


def compare_values(expected: Any, got: Any, tolerance: float) -> ValueDifference | None:
    """A float may be off by `tolerance`, or by that share of itself if it is above 1."""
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
        verb, items = ("lacks", expected - got) if expected - got else ("should not hold", got - expected)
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
    """A text is compared line by line. What an editor or a last print leaves at the ends does not count."""
    return tuple(line.rstrip() for line in trace.rstrip().split("\n")) if isinstance(trace, str) else trace


def explain_in_table(difference: ValueDifference) -> str:
    where = f"At {_subscripts(difference.path)}: " if difference.path else "The result: "
    return f"{where}{difference.what}."


def explain_in_trace(difference: ValueDifference, expected: Any, got: Any) -> str:
    """With what came just before, which was still right."""
    if not (difference.path and isinstance(turns(expected), tuple)):
        return explain_in_table(difference)
    index, inside = difference.path[0], difference.path[1:]
    unit, context = ("line", _LINES_OF_CONTEXT) if isinstance(expected, str) else ("turn", 1)
    lines = [f"The first difference is at {unit} {index + 1}{', in ' * bool(inside)}{_subscripts(inside)}."]
    if index:
        lines.append("Up to here you agree:")
        for turn in turns(expected)[max(0, index - context) : index]:
            lines += _picture(turn)
    pair = [trace[index] if index < len(trace) else "(the end)" for trace in (turns(expected), turns(got))]
    for label, turn in zip(("Expected:", "Yours:"), _near_difference(*pair)):
        lines += [label, *_picture(turn)]
    return "\n".join([*lines, f"That is: {difference.what}."] if inside else lines)


def _near_difference(expected: Any, got: Any) -> tuple[Any, Any]:
    """Two long lines lose what they share at the start, so that cutting them short leaves the difference."""
    if not (isinstance(expected, str) and isinstance(got, str)):
        return expected, got
    shared = "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(expected, got)))
    if len(shared.rpartition("\n")[2]) < _LONGEST_SHOWN * 3 // 4:
        return expected, got
    start = len(shared) - _LONGEST_SHOWN // 4
    return f"...{expected[start:]}", f"...{got[start:]}"


def _picture(turn: Any) -> list[str]:
    lines = turn.split("\n")[:40] if isinstance(turn, str) else [shown(turn)]
    return [f"    {printable(line, _LONGEST_SHOWN)}" for line in lines]


def _subscripts(path: tuple[Any, ...]) -> str:
    return "".join(f"[{shown(key)}]" for key in path)


def shown(value: Any, longest: int = _LONGEST_SHOWN) -> str:
    return printable(_written(value), longest)


def _written(value: Any) -> str:
    """As `repr` would, but with sets in one order."""
    if isinstance(value, tuple):
        return f"({', '.join(map(_written, value))}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_written(key)}: {_written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, frozenset):
        return "{" + ", ".join(sorted(map(_written, value))) + "}" if value else "set()"
    return repr(value)


def value_digest(value: Any) -> str:
    """Equal for values that differ only in the order of keys, or by rounding."""
    return hashlib.sha256(_canonical(value).encode()).hexdigest()[:12]


def _canonical(value: Any) -> str:
    if isinstance(value, (int, float)):
        return f"{round(value, 7) + 0.0:.8g}"
    if isinstance(value, tuple):
        return f"({','.join(map(_canonical, value))})"
    if isinstance(value, (dict, frozenset)):
        return (
            "{" + ",".join(sorted(map(_canonical, value.items() if isinstance(value, dict) else value))) + "}"
        )
    return ascii(value)
