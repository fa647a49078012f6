"""This lab's rules for the arcade game, and what Pac-Man measures in it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cache
from math import inf
from random import Random

from labs import arcade
from labs.arcade import DEATH, Ghost, Maze, Rules, State

MAZE = "1"
RULES = Rules(
    ghost_points=(200, 400, 600, 800),
    ghosts_turn_back=True,
    power_pill_reverses=False,
    reversal_chance=0,
    game_ticks=1500,
    life_bonus=0,
)
DEATH_REWARD = -1000


def new_game(maze: str = MAZE) -> State:
    return arcade.new_game([arcade.load_maze(maze)], RULES)


def died(state: State) -> bool:
    """Whether she lost a life in the tick that led to this state."""
    return DEATH in state.events


def reward(before: State, after: State, points_factor: float = 1) -> float:
    return points_factor * (after.score - before.score) + (DEATH_REWARD if died(after) else 0)


def nearest_ghost(state: State) -> Ghost | None:
    """The ghost nearest to her, edible or not; the first on a tie. None while all are in the lair."""
    steps, nearest = state.maze.distance[state.pacman], None
    for ghost in state.ghosts:  # Several times quicker than `min` with a key.
        if not ghost.lair and (nearest is None or steps[ghost.cell] < steps[nearest.cell]):
            nearest = ghost
    return nearest


def distances(state: State) -> tuple[int | None, int | None, int | None]:
    """Her steps to the nearest ghost, pill and power pill. None where there is no such thing."""
    maze, cell, ghost = state.maze, state.pacman, nearest_ghost(state)
    return (
        maze.distance[cell][ghost.cell] if ghost else None,
        steps_to(maze, cell, state.pills),
        steps_to(maze, cell, state.power_pills),
    )


def steps_to(maze: Maze, cell: int, targets: Collection[int]) -> int | None:
    """The length of the shortest path to any of the targets. None if there are none."""
    steps = maze.distance[cell]
    if len(targets) > 20:  # Among so many, one is usually close by, so looking outwards is quicker.
        return steps[next(filter(targets.__contains__, cells_by_distance(maze, cell)))]
    fewest = None
    for target in targets:  # Quicker than `min`, for so few.
        if fewest is None or steps[target] < fewest:
            fewest = steps[target]
    return fewest


@cache
def cells_by_distance(maze: Maze, cell: int) -> tuple[int, ...]:
    """Every cell of the maze, starting with this one and ending with the farthest from it."""
    return tuple(sorted(maze.cells, key=maze.distance[cell].__getitem__))


def best(options: Sequence[str], rate: Callable[[str], float]) -> list[str]:
    """The options that share the highest rating, to 12 decimals, in their given order."""
    if len(options) == 1:
        return list(options)
    leaders, top = [], -inf
    for option in options:
        rating = round(rate(option), 12)
        if rating > top:
            leaders, top = [option], rating
        elif rating == top:
            leaders.append(option)
    return leaders


def head_for(state: State, targets: Collection[int], moves: Sequence[str], rng: Random) -> str:
    """Her move, out of `moves`, that ends nearest to a target. Ties are broken at random."""
    ends = state.maze.neighbours[state.pacman]
    return rng.choice(best(moves, lambda move: -(steps_to(state.maze, ends[move], targets) or 0)))
