"""Find where the student's code keeps the moves of a game, and stop a later game once it has enough.

A log is a variable that held the very moves which a finished game returned: as text, or as a list with an
entry for each. It is looked for only in functions that were called once, so never inside a search.
"""

from __future__ import annotations

import io
import re
import sys
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .recording import members_of
from .watching import student_stack

_EACH = "*"  # in a path: every item of a list
_DEEPEST = 3
_MOST_PATHS = 4
_EXACT_UP_TO = 8  # moves. A longer game may be stopped a little late


class Stopped(BaseException):
    """Ends a game whose log is long enough."""


def find_log(variables: Mapping[str, Mapping[str, Any]], returned: str, pattern: str) -> Any:
    """Describe the logs among the variables, by function, that a finished game left. None if there is none.

    `pattern` finds a move in text, and its last group is the move's name.
    """
    moves = list(re.finditer(pattern, returned))
    lines, names = [move[0] for move in moves], [move.groups()[-1] for move in moves if move.groups()[-1]]
    paths: list[list[Any]] = []
    # The function that returned last comes first: it is the one that runs for the whole game.
    for function, namespace in reversed(list(variables.items())) if len(set(names)) > 1 else ():
        for path in _paths(namespace, _DEEPEST):
            texts = _texts(namespace, path)
            if texts == names or [move[0] for move in re.finditer(pattern, "\n".join(texts))] == lines:
                paths.append([function, texts == names, path])
    paths.sort(key=lambda path: path[1])  # text first, since it also says who moved
    return {"functions": sorted(variables), "paths": paths[:_MOST_PATHS]} if paths else None


class Stopper:
    """Called at each pass of a loop in the log's functions. Raises Stopped once the log has `count` moves."""

    def __init__(self, log: Mapping[str, Any], count: int, pattern: str) -> None:
        self._paths = log["paths"]
        self._count = count
        self._passes = 0
        self._pattern = re.compile(pattern)
        self.moves: str | list[str] | None = None  # kept, since the student's `except:` may catch Stopped

    def __call__(self) -> None:
        self._passes += 1
        is_due = self._passes % (1 + self._count // _EXACT_UP_TO) == 0  # a long log is slow to read
        for frame, _ in student_stack(sys._getframe(1))[::-1] if is_due else ():
            for function, is_bare, path in self._paths:
                if function == frame.f_code.co_name and self.moves is None:
                    variables = frame.f_locals if path[0] in frame.f_locals else frame.f_globals
                    self._read(variables, path, is_bare)
        if self.moves is not None:
            raise Stopped

    def _read(self, namespace: Mapping[str, Any], path: Sequence[Any], is_bare: bool) -> None:
        texts = _texts(namespace.get(path[0]), path[1:])
        moves = texts if is_bare else "\n".join(texts)
        count = len(self._pattern.findall(moves)) if isinstance(moves, str) else len(moves)
        if count >= self._count:
            self.moves = moves


def _paths(value: object, depth: int) -> Iterator[list[Any]]:
    """Every way from a value to some text, or to text in each item of a list."""
    if isinstance(value, (str, io.StringIO)):
        yield []
    elif isinstance(value, (list, deque)):
        inner = _paths(value[-1], 1) if value else ()
        yield from ([_EACH, *path] for path in inner if _EACH not in path)
    elif depth:
        for key, member in list(members_of(value).items()):
            if isinstance(key, (str, int)) and key != _EACH and not str(key).startswith("__"):
                yield from ([key, *path] for path in _paths(member, depth - 1))


def _texts(value: object, path: Sequence[Any]) -> list[str]:
    """The texts at the end of a path, less any that are empty."""
    if not path:
        value = value.getvalue() if isinstance(value, io.StringIO) and not value.closed else value
        return [value] if isinstance(value, str) and value else []
    if path[0] != _EACH:
        return _texts(members_of(value).get(path[0]), path[1:])
    items = value if isinstance(value, (list, deque)) else ()
    return [text for item in items for text in _texts(item, path[1:])]
