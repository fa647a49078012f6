"""Say in words how two sets of settings differ."""

from collections.abc import Iterator
from typing import Any

from grader.student.text import printable

_LONGEST_VALUE = 60


def differences(old: Any, new: Any, name: str = "") -> Iterator[tuple[str, str, str]]:
    """Each key whose value differs, by its name in a settings file, with the old value and the new."""
    if old == new:
        return
    if not (_is_table(old) or _is_table(new)):
        yield name, _in_words(old), _in_words(new)
        return
    was, now = _by_key(old), _by_key(new)
    for key in {**was, **now}:
        yield from differences(was.get(key), now.get(key), f"{name}.{printable(str(key), 40)}".lstrip("."))


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, dict) for v in value))


def _by_key(value: Any) -> dict[Any, Any]:
    """A table as it is, and a list of tables by number."""
    return value if isinstance(value, dict) else dict(enumerate(value, 1)) if isinstance(value, list) else {}


def _in_words(value: Any) -> str:
    if value is None:
        return "not set"
    if isinstance(value, list):
        return printable(", ".join(map(_in_words, value)), _LONGEST_VALUE) or "empty"
    if isinstance(value, float):
        return f"{value:g}"
    return f'"{printable(value, _LONGEST_VALUE)}"' if isinstance(value, str) else str(value).lower()
