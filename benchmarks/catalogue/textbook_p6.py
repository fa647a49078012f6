"""Expectimax as a textbook has it: one turn at a time.

The catalogue hands this file in as p6.py, beside the model answer's other files.
"""
# mypy: ignore-errors
# `parse` is the model answer's, which mypy would take for the starter.

import random

import parse
from p5 import evaluate


def expectimax(state: parse.State, turns_left: int) -> float:
    """The value that Pac-Man can expect when each ghost picks evenly among its moves."""
    if state.winner or turns_left == 0:
        return evaluate(state)
    values = [expectimax(state.after(move), turns_left - 1) for move in state.moves()]
    return max(values) if state.mover == parse.PACMAN else sum(values) / len(values)


def expectimax_move(state: parse.State, k: int) -> str:
    turns = k * len(state.cells)
    values = {move: expectimax(state.after(move), turns - 1) for move in state.moves()}
    best = max(values.values())
    return random.choice([move for move, value in values.items() if value == best])


def expecti_max_multiple_ghosts(problem: parse.Problem, k: int) -> tuple[str, str]:
    return parse.play(problem, pacman=lambda state: expectimax_move(state, k), ghosts=parse.random_move)
