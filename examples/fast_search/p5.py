"""Problem 5, made fast: the model answer's alpha-beta search, with the same values.

Three things make it faster:
- Many orders of moves lead to one position, so values are remembered: a "transposition table".
- Pac-Man's moves do not depend on the ghosts, nor theirs on him. So a position is kept as two halves,
  Pacman and Ghosts, and each half works out its own moves once.
- Ghosts can only make things worse for him. So a move that would not be his best even with no ghosts
  is skipped. Unlike alpha-beta pruning, this also works for expectimax, in p6.py.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import grader
import parse
from p2 import food_to_fetch
from parse import Cell, Maze

# A value is a guess at Pac-Man's chance of winning, so that an average of values means something.
WIN, LOSS = 1, 0
HURRY = 1e-6  # for each round to spare: the winner hurries, and the loser holds out

# The weights of the model answer's evaluation function.
PERIL = 15  # how much a crowd of ghosts adds to the risk of fetching each food
CLOSE = 4  # steps; Pac-Man is hemmed in when two ghosts are this near
HEMMED_IN = 0.98  # the share of his chances that he then keeps

MOST_REMEMBERED = 400_000  # results

# A search values a position in which the ghosts are to move, given the rounds left after this one.
Search = Callable[["Pacman", "Ghosts", int], float]


def best_move(state: parse.State, k: int, search: Search) -> str:
    """Pick the move of Pac-Man or a ghost by searching k rounds ahead. Ties are broken at random."""
    if sum(function.cache_info().currsize for function in MEMORY) > MOST_REMEMBERED:
        forget()
    values = {move: value_of(move, state, k, search) for move in state.moves()}
    best = max(values.values()) if state.mover == parse.PACMAN else min(values.values())
    return random.choice([move for move, value in values.items() if value == best])


def value_of(move: str, state: parse.State, k: int, search: Search) -> float:
    """The value of a move, looking k rounds ahead, of which the present round is the first."""
    after = state.after(move)
    pacman = pacman_at(state.maze, after.pacman, after.food)
    ghosts = ghosts_at(state.maze, after.ghosts, state.mover)
    return search(pacman, ghosts, k - 1)


# ---------- The search
# Elsewhere in the tree Pac-Man is already sure of alpha, and the ghosts can already hold him to beta.
# So only values between the two matter, and a player stops looking once there are none.


@cache
def max_value(pacman: Pacman, ghosts: Ghosts, rounds_left: int, alpha: float, beta: float) -> float:
    """The value of his best move."""
    if pacman.cell in ghosts.cells:
        return LOSS - HURRY * rounds_left
    for hope, step in best_first(pacman, rounds_left - 1):
        if hope <= alpha:
            break  # even with no ghosts, neither this move nor a later one would do better
        alpha = max(alpha, min_value(step, ghosts, rounds_left - 1, alpha, beta))
        if alpha >= beta:
            break  # the ghosts will not let him get here
    return alpha


def min_value(
    pacman: Pacman, ghosts: Ghosts, rounds_left: int, alpha: float = -math.inf, beta: float = math.inf
) -> float:
    """The value of the ghosts' best reply. A reply is one move by every ghost."""
    if pacman.cell in ghosts.cells:
        return LOSS - HURRY * rounds_left
    if not pacman.food:
        return WIN + HURRY * rounds_left
    if rounds_left == 0:  # the last reply cannot change his prospects, only his safety
        return pacman.prospects * min(safety_after_replies(pacman.cell, ghosts))
    for reply in ghosts.replies:
        beta = min(beta, max_value(pacman, reply, rounds_left, alpha, beta))
        if beta <= alpha:
            break  # Pac-Man will not come here
    return beta


@cache
def best_first(pacman: Pacman, rounds_left: int) -> list[tuple[float, Pacman]]:
    """His moves, each with its value on a board with no ghosts, which is the most that he can hope for."""

    def hope(step: Pacman) -> float:
        if not step.food:
            return WIN + HURRY * rounds_left
        return best_first(step, rounds_left - 1)[0][0] if rounds_left else step.prospects

    return sorted([(hope(step), step) for step in pacman.steps], key=lambda pair: -pair[0])


# ---------- The evaluation function: where the search stops, a state is worth prospects times safety


def prospects(maze: Maze, cell: Cell, food: frozenset[Cell]) -> float:
    """His chance of fetching all the food. On a crowded board one food is worth a gamble; in a maze, not."""
    risk_per_food = PERIL * maze.crowding**2
    return math.exp(-risk_per_food * food_to_fetch(len(food), maze.steps_to_nearest(cell, food)))


@cache
def safety_after_replies(cell: Cell, ghosts: Ghosts) -> dict[float, float]:
    """How safe he may be after their reply, and how likely that is if they move at random.

    His safety is 0 if he is caught, HEMMED_IN if two ghosts are close enough to trap him, and else 1.
    """
    can_catch = ghosts.cells & within(ghosts.maze, cell, 1)
    can_come_close = ghosts.cells & within(ghosts.maze, cell, CLOSE + 1)
    if not can_catch and len(can_come_close) < 2:
        return {1: 1}  # whatever the reply
    close = within(ghosts.maze, cell, CLOSE)
    chances: dict[float, float] = {}
    for cells, chance in ghosts.outcomes.items():
        safety = 0 if cell in cells else HEMMED_IN if len(close.intersection(cells)) >= 2 else 1
        chances[safety] = chances.get(safety, 0) + chance
    return chances


# ---------- The two halves of a position


class Pacman:
    """Where he is, and the food that is left."""

    def __init__(self, maze: Maze, cell: Cell, food: frozenset[Cell]) -> None:
        self.maze = maze
        self.cell = cell
        self.food = food
        self.prospects = prospects(maze, cell, food)

    @cached_property
    def steps(self) -> list[Pacman]:
        """Himself, after each of his moves."""
        return [
            pacman_at(self.maze, cell, self.food - {cell} if cell in self.food else self.food)
            for cell in self.maze.exits[self.cell].values()
        ]


class Ghosts:
    """Where they are, and how many of them have already moved in this round."""

    def __init__(self, maze: Maze, cells: tuple[Cell, ...], moved: int) -> None:
        self.maze = maze
        self.in_turn_order = cells
        self.cells = set(cells)
        self.moved = moved

    @cached_property
    def outcomes(self) -> dict[tuple[Cell, ...], float]:
        """Where they may stand when the round ends, and how likely that is. They move one by one."""
        outcomes = {self.in_turn_order: 1.0}
        for ghost in range(self.moved, len(self.cells)):
            so_far, outcomes = outcomes, {}
            for cells, chance in so_far.items():
                earlier, own, later = cells[:ghost], cells[ghost], cells[ghost + 1 :]
                options = [cell for cell in self.maze.exits[own].values() if cell not in cells] or [own]
                for cell in options:
                    outcomes[(*earlier, cell, *later)] = chance / len(options)
        return outcomes

    @cached_property
    def replies(self) -> dict[Ghosts, float]:
        """Themselves after each outcome, with its chance."""
        return {ghosts_at(self.maze, cells, 0): chance for cells, chance in self.outcomes.items()}


# For the same arguments these give back the same object, with all that it has worked out so far.
pacman_at = cache(Pacman)
ghosts_at = cache(Ghosts)


@cache
def within(maze: Maze, cell: Cell, steps: int) -> set[Cell]:
    """The cells that are at most so many steps from this one."""
    if steps == 0:
        return {cell}
    nearer = within(maze, cell, steps - 1)
    return nearer | maze.around(nearer)


MEMORY: list[Any] = [max_value, best_first, safety_after_replies, pacman_at, ghosts_at, within]


def forget() -> None:
    """Empty the caches, which would otherwise fill the memory."""
    for function in MEMORY:
        function.cache_clear()


def min_max_multiple_ghosts(problem: parse.Problem, k: int) -> tuple[str, str]:
    def player(state: parse.State) -> str:
        return best_move(state, k, min_value)

    forget()
    return parse.play(problem, pacman=player, ghosts=player, stop_on_repeat=True)


if __name__ == "__main__":
    grader.run_search_trials(5, min_max_multiple_ghosts, parse.read_layout_problem)
