"""The calls that the child recorded in one game. All is checked, since the student could have written it."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from grader.student.pacman.variant import Variant

Line = tuple[str, int]  # a file's name, and the number of a line in it


class Key(NamedTuple):
    """Where a call keeps one coordinate, or the food."""

    path: tuple[Any, ...]
    part: str = ""  # of a drawn board or a collection of cells, such as "P0" for Pac-Man's row


class Caller(NamedTuple):
    line: Line
    integers: Mapping[str, int]  # its variables, if the call started the search


@dataclass(eq=False)
class SeenCall:
    number: int  # in the order in which the calls were made
    function: str  # as file:line:name
    callers: list[Caller]  # the nearest first
    integers: Mapping[str, int]
    fields: Mapping[tuple[Any, ...], Any]  # by path, as the child sent them
    variant: Variant
    result: list[float | None]
    end: Line | None = None  # where it returned, if it did
    children: list[SeenCall] = field(default_factory=list)

    def read(self, key: Key) -> Any:
        """A coordinate, or a set of cells. None if the call does not have it."""
        value = self.fields.get(key.path)
        return value if type(value) is int and not key.part else _parts(value, self.variant).get(key.part)

    @property
    def keys(self) -> list[Key]:
        return [
            Key(path, part) for path, value in self.fields.items() for part in _parts(value, self.variant)
        ]

    @property
    def site(self) -> Line:
        """The line that made this call."""
        return self.callers[0].line

    @property
    def definition(self) -> Line:
        file, line, _ = self.function.rsplit(":", 2)
        return file, int(line)


@dataclass(frozen=True)
class Recording:
    calls: list[SeenCall]
    starts: list[SeenCall]  # the calls that no recorded call made
    work: int = 0  # how many of the student's lines ran, if they were counted
    is_cut: bool = False


def read_recording(report: Any, variant: Variant) -> Recording:
    """Build the calls from the child's report. One that is missing or malformed has none."""
    calls: list[SeenCall] = []
    starts: list[SeenCall] = []
    with contextlib.suppress(AttributeError, LookupError, OverflowError, TypeError, ValueError):
        paths = {name: list(map(tuple, some)) for name, some in report["paths"].items()}
        for row in report["calls"]:
            call = _read_call(len(calls), row, paths[row["function"]], variant)
            (starts if row["parent"] is None else calls[row["parent"]].children).append(call)
            calls.append(call)
        return Recording(calls, starts, int(report["work"]), bool(report["is_cut"]))
    return Recording([], [])


def _read_call(number: int, row: Any, paths: list[tuple[Any, ...]], variant: Variant) -> SeenCall:
    callers = [Caller((str(file), int(line)), _integers(each)) for file, line, each in row["callers"]]
    result = [None if each is None else float(each) for each in row.get("result", ())]
    fields, callers = dict(zip(paths, row["fields"])), callers or [Caller(("", 0), {})]
    call = SeenCall(number, row["function"], callers, _integers(row["integers"]), fields, variant, result)
    file, _ = call.definition
    call.end = (file, int(row["end"])) if "end" in row else None
    return call


def _integers(variables: Any) -> dict[str, int]:
    return dict(zip(variables, map(int, variables.values())))


def _parts(value: Any, variant: Variant) -> Mapping[str, Any]:
    """Each thing that one field could mean."""
    if isinstance(value, str):
        return _drawn(value, variant)
    with contextlib.suppress(OverflowError, TypeError, ValueError):
        if isinstance(value, list):
            cells = frozenset((int(row), int(column)) for row, column in value)
            return {"cells": cells, "flipped": frozenset(cell[::-1] for cell in cells)}
    return {"": value} if type(value) is int else {}


@lru_cache(256)
def _drawn(board: str, variant: Variant) -> dict[str, Any]:
    rows = enumerate(board.split("\n"))
    marks = [
        (mark, (r, c)) for r, row in rows for c, mark in enumerate(row) if mark not in (variant.wall, " ")
    ]
    actors = {
        f"{mark}{axis}": cell[axis] for mark, cell in marks if mark in variant.actors for axis in (0, 1)
    }
    return {"dots": frozenset(cell for mark, cell in marks if mark == variant.food), **actors}
