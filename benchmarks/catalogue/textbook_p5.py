"""Minimax as a textbook has it: one turn at a time, with alpha-beta pruning.

The catalogue hands this file in as p5.py, beside the model answer's other files.
"""
# mypy: ignore-errors
# `parse` is the model answer's, which mypy would take for the starter.

import math
import random

import parse

DECIDED = 10_000  # outweighs any difference in score that a search can see


def evaluate(state: parse.State) -> float:
    """How good a state is for Pac-Man."""
    if state.winner == "Pacman":
        return state.score + DECIDED  # the score falls with each move, so sooner is better
    if state.winner == "Ghost":
        return -DECIDED
    steps = state.maze.steps_to_nearest(state.pacman, state.food)
    # Less than one food's worth however far it is, so that eating beats hovering beside food.
    return state.score - parse.EAT_FOOD_SCORE * steps / (steps + 1)


def minimax(state: parse.State, turns_left: int, alpha: float, beta: float) -> float:
    """The state's value, if that lies between alpha and beta; otherwise the bound that it passes.

    Elsewhere in the tree Pac-Man can already get alpha, and the ghosts can hold him to beta.
    """
    if state.winner == "Ghost":
        return evaluate(state) - turns_left  # the ghosts hurry, and Pac-Man holds out
    if state.winner or turns_left == 0:
        return evaluate(state)
    for move in state.moves():
        value = minimax(state.after(move), turns_left - 1, alpha, beta)
        if state.mover == parse.PACMAN:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break  # the other side will never let the game come here
    return alpha if state.mover == parse.PACMAN else beta


def minimax_move(state: parse.State, k: int) -> str:
    """Each move gets a full window, so that its value is exact and a tie is a real tie."""
    turns = k * len(state.cells)
    values = {move: minimax(state.after(move), turns - 1, -math.inf, math.inf) for move in state.moves()}
    best = max(values.values()) if state.mover == parse.PACMAN else min(values.values())
    return random.choice([move for move, value in values.items() if value == best])


def min_max_multiple_ghosts(problem: parse.Problem, k: int) -> tuple[str, str]:
    def player(state: parse.State) -> str:
        return minimax_move(state, k)

    return parse.play(problem, pacman=player, ghosts=player, stop_on_repeat=True)
