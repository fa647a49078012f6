"""What a ghost knows: the inputs of its rules, and the areas that it may defend."""

from __future__ import annotations

from functools import cache
from itertools import product
from typing import NamedTuple

from labs.arcade import Maze, State


class Inputs(NamedTuple):
    pac: float  # Steps to Pac-Man.
    mate: float | None  # Steps to the nearest other ghost. None while the others are all in the lair.
    skill: float  # Ticks of her current life.
    pill: float  # Ticks since she last ate a pill of either kind.
    edible: bool


class Area(NamedTuple):
    cells: frozenset[int]
    centre: int


def ghost_inputs(state: State, i: int) -> Inputs:
    ghost = state.ghosts[i]
    steps, mate = state.maze.distance[ghost.cell], None
    for other in state.ghosts:  # The nearest of `mates`, written out: every ghost asks on every tick.
        if other is not ghost and not other.lair and (mate is None or steps[other.cell] < mate):
            mate = steps[other.cell]
    return Inputs(steps[state.pacman], mate, state.life_ticks, state.ticks_since_pill, ghost.edible > 0)


def mates(state: State, i: int) -> list[int]:
    """The cells of the ghosts other than ghost i, in ghost order, without those in the lair."""
    return [ghost.cell for j, ghost in enumerate(state.ghosts) if j != i and not ghost.lair]


@cache
def areas(maze: Maze) -> tuple[Area, ...]:
    """Nine overlapping areas, in reading order. Each is half as wide and half as high as the maze."""
    return tuple(
        _area_around(maze, down * (maze.height - 1), across * (maze.width - 1))
        for down, across in product((0.25, 0.5, 0.75), repeat=2)
    )


def _area_around(maze: Maze, middle_row: float, middle_column: float) -> Area:
    offsets = [(abs(row - middle_row), abs(column - middle_column)) for row, column in maze.position]
    cells = frozenset(
        cell
        for cell, (down, across) in enumerate(offsets)
        if down <= (maze.height - 1) / 4 and across <= (maze.width - 1) / 4
    )
    # The middle itself may be in a wall.
    return Area(cells, min(maze.cells, key=lambda cell: sum(offset**2 for offset in offsets[cell])))
