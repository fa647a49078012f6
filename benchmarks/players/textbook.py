"""The model answer's evaluation under a plain search: what its values and its speed are compared with.

The search takes one turn at a time and remembers no values. It does keep a table of distances.
"""

import math
from functools import cache

from benchmarks.players.answer import State, p2, p5, parse

_steps_to_nearest = cache(parse.Maze.steps_to_nearest)


def value_of(move: str, state: State, k: int, search: str) -> float:
    """`search` is minimax, expectimax or alpha-beta."""
    turns = k * len(state.cells) - state.mover - 1
    if search == "alpha-beta":
        return _alpha_beta(state.after(move), turns, -math.inf, math.inf)
    return _value(state.after(move), turns, average=search == "expectimax")


def _value(state: State, turns_left: int, average: bool) -> float:
    if state.winner or turns_left == 0:
        return _evaluate(state, turns_left)
    values = [_value(state.after(move), turns_left - 1, average) for move in state.moves()]
    if state.mover == parse.PACMAN:
        return max(values)
    return sum(values) / len(values) if average else min(values)


def _alpha_beta(state: State, turns_left: int, alpha: float, beta: float) -> float:
    if state.winner or turns_left == 0:
        return _evaluate(state, turns_left)
    for move in state.moves():
        value = _alpha_beta(state.after(move), turns_left - 1, alpha, beta)
        alpha, beta = (alpha, min(beta, value)) if state.mover else (max(alpha, value), beta)
        if alpha >= beta:
            break
    return beta if state.mover else alpha


def _evaluate(state: State, turns_left: int) -> float:
    if state.winner:
        hurry = p5.HURRY * (turns_left // len(state.cells))
        return float(p5.WIN + hurry if state.winner == "Pacman" else p5.LOSS - hurry)
    maze = state.maze
    to_fetch = p2.food_to_fetch(len(state.food), _steps_to_nearest(maze, state.pacman, state.food))
    prospects = math.exp(-p5.PERIL * maze.crowding**2 * to_fetch)
    is_hemmed_in = len(p5.within(maze, state.pacman, p5.CLOSE).intersection(state.ghosts)) >= 2
    return prospects * (p5.HEMMED_IN if is_hemmed_in else 1.0)
