"""Learn which functions are the student's search, and how they write down a position.

Two survey boards give each actor a pen: across the first board, and down the second. A field that holds an
actor's row is then exact on the first, and stays in the pen on the second. A column does the opposite.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Optional

from grader.student.pacman.audit.calls import Key, Line, Recording, SeenCall
from grader.student.pacman.layout import Layout, layout_of, reachable
from grader.student.pacman.variant import CLASSIC, Cell

SURVEY_DEPTH = 3
_WALL = "%" * 11  # so that no column of a pen is also the row of one
_CALLS_FOR_FOOD = 12  # later calls may be from later in the game, when the far food is gone

Seen = tuple[Optional[Cell], ...]  # Pac-Man's cell, then the ghosts' in any order. None if one is hidden


class Spelling(NamedTuple):
    """How one function holds a position."""

    cells: Sequence[tuple[Key, Key]]  # the row and the column of each actor
    food: Key | None
    value: int  # which part of a result such as (move, value) is the value


@dataclass(frozen=True)
class Notation:
    spellings: Mapping[str, Spelling]  # of the search's functions, and of helpers such as its evaluation
    search: Collection[str]
    is_recursive: bool
    functions: Sequence[Line]  # where each function that ran in the surveys is defined

    @property
    def plan(self) -> dict[str, Any]:
        """What the recorder must copy, for this notation to be read."""
        paths = {
            function: list(dict.fromkeys(key.path for key in [*sum(each.cells, ()), each.food] if key))
            for function, each in self.spellings.items()
        }
        return {"paths": paths, "search": sorted(self.search)}

    def cells(self, call: SeenCall) -> Seen:
        pairs = ((call.read(row), call.read(column)) for row, column in self.spellings[call.function].cells)
        return tuple(None if row is None or column is None else (row, column) for row, column in pairs)

    def food(self, call: SeenCall) -> frozenset[Cell] | None:
        key = self.spellings[call.function].food
        return call.read(key) if key else None

    def value(self, call: SeenCall) -> float | None:
        part = self.spellings[call.function].value
        return next((each for each in (*call.result[part:], *call.result) if each is not None), None)

    def has_two_searches(self, survey: Recording) -> bool:
        """Whether positions go through separate recursions, as in a search with a look-ahead of its own."""
        below: dict[int, set[str]] = {}
        leads_to: dict[str, set[str]] = defaultdict(set)
        for call in survey.calls[::-1]:
            below[call.number] = {
                name for each in call.children for name in (each.function, *below[each.number])
            }
            leads_to[call.function] |= below[call.number]
        recurring = {name for name in self.spellings if name in leads_to[name]}
        return any(recurring - leads_to[name] for name in recurring)


def survey_boards(ghosts: int) -> list[Layout]:
    """The pens across, and the pens down. Only the first has food near Pac-Man, so food is not taken for him.

    Several ghosts get pens with one move each, to keep the tree small.
    """
    pens = [".P.     ", "%%%%%%%."]
    for name in CLASSIC.ghosts[:ghosts]:
        pens += [f"{name} " if ghosts > 1 else f" {name} ", ""]
    rows = [(_WALL + pen).ljust(len(_WALL + pens[0]) + 1, "%") for pen in ("", *pens)]
    turned = zip(*(row.replace(".P.", " P ") for row in rows))
    return [layout_of(rows), layout_of(map("".join, turned))]


def learn(boards: Sequence[Layout], surveys: Sequence[Recording]) -> Notation | None:
    """The notation that fits what was recorded on the two survey boards, if there is one."""
    samples: dict[str, list[list[SeenCall]]] = defaultdict(lambda: [[] for _ in boards])
    for number, survey in enumerate(surveys):
        for call in survey.calls:
            samples[call.function][number].append(call)
    calls = [call for survey in surveys for call in survey.calls]
    # A function that sees only a stale copy of the ghosts must be left out. But with no recursion there is at
    # most one round, and the function for a ghost's turn never sees it moved.
    for seen_moving in (2, 1):
        spellings = {
            name: each for name, some in samples.items() if (each := _spelling(boards, some, seen_moving))
        }
        if search := _recurring(spellings, calls):
            break
    valued = {call.function for call in calls if set(call.result) - {None}} & spellings.keys()
    # A function that has only returned None may be a test for the end, which the surveys hardly reach.
    silent = spellings.keys() - {call.function for call in calls if call.result} if search else set()
    kept = {name: spellings[name] for name in sorted(search | valued | silent)}
    functions = list(dict.fromkeys(call.definition for call in calls))
    return Notation(kept, search or valued, bool(search), functions) if kept else None


def _recurring(readable: Collection[str], calls: Sequence[SeenCall]) -> set[str]:
    """The readable functions that lead back to themselves, less a game loop that does so around them."""
    leads_to: dict[str, set[str]] = defaultdict(set)
    for call in calls:
        leads_to[call.function].update(child.function for child in call.children)
    for middle in list(leads_to):
        for callees in leads_to.values():
            if middle in callees:
                callees |= leads_to[middle]
    recurring = {name for name in readable if name in leads_to[name]}
    return {name for name in recurring if all(name in leads_to[each] for each in recurring & leads_to[name])}


def _spelling(
    boards: Sequence[Layout], samples: Sequence[list[SeenCall]], seen_moving: int
) -> Spelling | None:
    """None unless the function sees everyone, and sees the first few actors move."""
    if not all(samples):
        return None
    keys = samples[0][0].keys
    firsts = [{key: calls[0].read(key) for key in keys} for calls in samples]
    axes: list[list[Key]] = [[], []]
    for actor in range(len(boards[0].actors)):
        for axis, chosen in enumerate(axes):
            fitting = _coordinates(firsts, boards, samples, actor, axis)
            calls = len(samples[1 - axis])
            if not fitting or (actor < seen_moving and min(fitting.values())[0] == calls):
                return None
            # A stale copy or a history changes late, or seldom. On a tie, take a neighbour of the last key.
            chosen.append(min(fitting, key=lambda key: (fitting[key], -_shared(key, chosen), bool(key.part))))
    food = next((key for key in keys if _is_food(key, boards[0], samples[0])), None)
    return Spelling(list(zip(*axes)), food, _value_part(samples[0] + samples[1]))


def _coordinates(
    firsts: Sequence[Mapping[Key, Any]],
    boards: Sequence[Layout],
    samples: Sequence[list[SeenCall]],
    actor: int,
    axis: int,
) -> dict[Key, tuple[int, int]]:
    """The fields that may be this coordinate, each with how late and how seldom it changes."""
    still, moving = ((board.pacman, *board.ghosts)[actor] for board in (boards[axis], boards[1 - axis]))
    pen = {cell[axis] for cell in reachable(boards[1 - axis], [moving])}
    pen &= set(range(moving[axis] - SURVEY_DEPTH, moving[axis] + SURVEY_DEPTH + 1))
    fitting = {}
    for key in firsts[0]:
        if firsts[axis][key] != still[axis] or firsts[1 - axis][key] not in pen:
            continue
        fixed, free = ([call.read(key) for call in samples[board]] for board in (axis, 1 - axis))
        changes = [number for number, value in enumerate(free) if value != moving[axis]]
        if 2 * fixed.count(still[axis]) > len(fixed):
            fitting[key] = min(changes, default=len(free)), -len(set(free) - {None})
    return {key: calls for key, calls in fitting.items() if not _is_one_of_several(key, fitting)}


def _is_one_of_several(key: Key, fitting: Collection[Key]) -> bool:
    """Whether a list holds more than one such coordinate, as a list of successors or a history does."""
    for other in (other for other in fitting if (len(other.path), other.part) == (len(key.path), key.part)):
        differing = [own for own, theirs in zip(key.path, other.path) if own != theirs]
        if len(differing) == 1 and isinstance(differing[0], int) and len(key.path) > 2:
            return True
    return False


def _shared(key: Key, chosen: Sequence[Key]) -> int:
    return sum(own == theirs for last in chosen[-1:] for own, theirs in zip(key.path, last.path))


def _is_food(key: Key, board: Layout, calls: Sequence[SeenCall]) -> bool:
    """Whether a field holds the food that is left: always the far one, and not always the rest."""
    seen = {call.read(key) for call in calls[:_CALLS_FOR_FOOD]}
    is_part = all(
        isinstance(each, frozenset) and max(board.food) in each and each <= board.food for each in seen
    )
    return is_part and seen != {board.food}


def _value_part(calls: Sequence[SeenCall]) -> int:
    """Of the numbers in a result, the value is larger than one that names a move."""
    sizes: dict[int, float] = defaultdict(float, {0: -1})
    for call in calls:
        for part, number in enumerate(call.result):
            if number is not None and len(call.result) > 1:
                sizes[part] += 1 + abs(number) + 10 * (number % 1 != 0)
    return max(sizes, key=sizes.__getitem__)
