"""The model answer's search against the textbook's, on the same positions in one run."""

import gc
import math
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.labs.figures import Estimate, mean
from benchmarks.players import textbook
from benchmarks.players.answer import SEARCHES, State, p5, parse
from benchmarks.players.wins import game, searcher, start_of

K = 3
Values = list[list[float]]  # of each move, in each position


def positions(layout: Path, search: str, most: int) -> list[State]:
    """Where Pac-Man is to move in one game of his."""
    start = start_of(layout)
    later = game(start, searcher(search, K), most - 1)
    return [start, *(state for state in later if state.mover == parse.PACMAN and not state.winner)]


def speed_ups(
    layout: Path, search: str, rivals: Sequence[str], games: int, most_moves: int, stride: int
) -> tuple[float, dict[str, Estimate]]:
    """The model's CPU milliseconds per move, and how many times as long each rival takes.

    The model searches every position of a game, starting with nothing remembered. A rival remembers no
    values, so every `stride`th position is a fair sample of its time. They take turns, game by game.
    """
    random.seed(0)
    ours: list[float] = []
    ratios: dict[str, list[float]] = {rival: [] for rival in rivals}
    for _ in range(games):
        states = positions(layout, search, most_moves)
        p5.forget()
        milliseconds, values = _timed(states, partial(p5.value_of, k=K, search=SEARCHES[search]))
        ours.append(milliseconds)
        sample = slice(random.randrange(min(stride, len(states))), None, stride)
        for rival in rivals:
            milliseconds, expected = _timed(states[sample], partial(textbook.value_of, k=K, search=rival))
            ratios[rival].append(milliseconds / ours[-1])
            _require_equal(values[sample], expected)
    return sum(ours) / games, {rival: mean(each) for rival, each in ratios.items()}


def _timed(states: list[State], value_of: Callable[[str, State], float]) -> tuple[float, Values]:
    gc.collect()
    began = time.process_time()
    values = [[value_of(move, state) for move in state.moves()] for state in states]
    return 1000 * (time.process_time() - began) / len(states), values


def _require_equal(values: Values, expected: Values) -> None:
    for ours, theirs in zip(values, expected, strict=True):
        if not all(map(partial(math.isclose, rel_tol=1e-12, abs_tol=1e-18), ours, theirs)):
            raise AssertionError(f"the model answer's values are {ours}, but the textbook's are {theirs}")
