"""Record each call of the student's functions, with its lines and values, for questions about their code."""

from __future__ import annotations

from collections import ChainMap, Counter
from types import CodeType, FrameType
from typing import Any

from .loading import FOLDER, is_students, relative
from .recording import Enough, members_of, name_of

UNKNOWN = "\0"  # stands for a value that cannot be written down
MOST_STEPS = 36  # of a call that is asked about: a minute or so by hand
_MOST_LINES, _MOST_SAMPLES, _MOST_ITEMS, _DEEPEST = 4000, 10, 30, 4
_COUNTS = range(-1, 7)  # the values that a depth or a turn may have
_BRACKETS: dict[Any, str] = {list: "[{}]", tuple: "({})", (dict, set, frozenset): "{{{}}}"}


class Stepper:
    """Its `trace` is for `sys.settrace`. It ends the run when the call that is numbered `until` returns."""

    def __init__(self, until: int) -> None:
        self._until, self._lines, self._is_certain = until, 0, True
        self._counts: Counter[CodeType] = Counter()
        self._running: list[tuple[dict[str, Any], FrameType, set[Any]]] = []  # each with its `_words`
        self.calls: list[dict[str, Any]] = []  # questions/runs.py says what each holds

    def trace(self, frame: FrameType, event: str, argument: object) -> Any:
        code, caller = frame.f_code, frame.f_back
        frame.f_trace_lines = is_own = is_students(code.co_filename)
        is_chance = frame.f_globals.get("__name__") == "random"
        is_supplied = is_chance or code.co_filename.startswith((FOLDER, "<reference>"))
        is_called = is_supplied and caller and is_students(caller.f_code.co_filename)
        if not (code.co_name.isidentifier() and (is_own or is_called)):
            return None
        self._is_certain &= is_own
        self._counts[code] += 1
        call: dict[str, Any] = {"number": len(self.calls), "name": code.co_name, "lines": [], "certain": 0}
        call.update(file=relative(code.co_filename) if is_own else "", seen=[], made=[])
        call["counters"] = {name: n for name, n in frame.f_locals.items() if type(n) is int and n in _COUNTS}
        call["callers"] = {each["number"]: above.f_lineno for each, above, _ in self._running}
        self.calls.append(call)
        if self._running:
            self._running[-1][0]["made"].append(call["number"])
        self._look()
        self._running.append((call, frame, _words(code) if self._counts[code] <= _MOST_SAMPLES else set()))
        self._look()
        return self._step

    def _step(self, frame: FrameType, event: str, result: object) -> Any:
        call = self._running[-1][0]
        if event != "return":
            self._lines += 1
            call["lines"].append(frame.f_lineno if event == "line" else 0)
            call["certain"] += self._is_certain
        else:
            self._running.pop()
            if call["name"] == "__init__":
                result = frame.f_locals.get("self")
                call["name"] = type(result).__name__
            is_generator = call["file"] and not name_of(frame.f_code)
            words = self._running[-1][2] if self._running else set()
            call["result"] = UNKNOWN if is_generator else _text(result, words)
            self._look()
        if self._lines > _MOST_LINES or (event == "return" and call["number"] == self._until):
            raise Enough
        return self._step

    def _look(self) -> None:
        """Write down the variables that the running function mentions."""
        if not self._running:
            return
        call, frame, words = self._running[-1]
        if words and call["file"] and len(call["lines"]) <= MOST_STEPS:
            shared = {name: value for name, value in frame.f_globals.items() if name in words}
            call["seen"].append(_written({**frame.f_locals, **shared}, words, 0))


def _is_character(value: object) -> bool:
    return type(value) is str and len(value) == 1


def _words(code: CodeType) -> set[Any]:
    """The globals, attributes and constants that a function mentions."""
    inner = (_words(each) if isinstance(each, CodeType) else {each} for each in code.co_consts)
    return set(code.co_names).union(*inner)


def _written(variables: dict[str, Any], words: set[Any], depth: int) -> list[str]:
    """Each variable as `name = value`, but for objects of which nothing is used."""
    texts = ((name, _text(value, words, depth)) for name, value in variables.items())
    return [f"{name} = {text}" for name, text in texts if not text.endswith("<>")]


def _text(value: Any, words: set[Any], depth: int = 0) -> str:
    """Write a value. Of an object, or of a dict that is used as one, only the members in `words` count."""
    if value is None or isinstance(value, (str, int, float)):
        return f"{value:.7g}" if isinstance(value, float) else repr(value)
    if depth > _DEEPEST or hasattr(value, "cache_info") or getattr(value, "__name__", "") == "<lambda>":
        return UNKNOWN  # The calls of a cache or a lambda would go unrecorded.
    fields = dict(zip(getattr(value, "_fields", ()), value)) if isinstance(value, tuple) else {}
    if not hasattr(type(value), "__iter__") or words.intersection(fields):
        own = fields or dict(getattr(value, "__dict__", None) or members_of(value))
        members = ChainMap(own, *(dict(vars(kind)) for kind in type(value).__mro__))
        wanted = {name: members[name] for name in members if name in words}
        return f"{type(value).__name__}<{', '.join(_written(wanted, words, depth + 1))}>"
    brackets = next((each for kinds, each in _BRACKETS.items() if isinstance(value, kinds)), None)
    if not brackets or len(value) > _MOST_ITEMS:
        return UNKNOWN
    if isinstance(value, list) and len(value) > 4 and all(map(_is_character, value)):
        return f"list({''.join(value)!r})"
    items = [_text(each, words, depth + 1) for each in value]
    if isinstance(value, dict):
        keys = {key for key in value if isinstance(key, str) and len(key) > 1}
        unwanted = keys - words if keys & words else set()
        kept = ((text, key) for text, key in zip(items, value) if key not in unwanted)
        items = [f"{text}: {_text(value[key], words, depth + 1)}" for text, key in kept]
    comma = "," if isinstance(value, tuple) and len(items) == 1 else ""
    return brackets.format(", ".join(items) + comma) if items else repr(value)
