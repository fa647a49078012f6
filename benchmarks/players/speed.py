"""Time the model answer's search and the fast search on the same positions, in one run."""

import gc
import math
import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.labs.figures import Estimate, mean
from benchmarks.players.wins import game, searcher, start_of
from tests.fixtures.model_modules import State, fast_p5, fast_values, model_values, parse

K = 3
Values = list[list[float]]  # of each move, in each position


class Timing(NamedTuple):
    model: float  # CPU milliseconds per move
    fast: float
    ratio: Estimate


def positions(layout: Path, search: str, most: int) -> list[State]:
    """The states in which Pac-Man is to move, in one game of his."""
    start = start_of(layout)
    later = game(start, searcher(search, K), most - 1)
    return [start, *(state for state in later if state.mover == parse.PACMAN and not state.winner)]


def time_both(layout: Path, search: str, games: int, most_moves: int, stride: int) -> Timing:
    """Time the two searches in turn, game by game. Raise AssertionError if their values differ.

    The fast search is given every position of a game, starting with nothing remembered. The model answer
    remembers no values, so every `stride`th position is a fair sample of its time.
    """
    random.seed(0)
    model, fast = [], []
    for _ in range(games):
        states = positions(layout, search, most_moves)
        fast_p5.forget()
        milliseconds, values = _timed(states, partial(fast_values, k=K, search=search))
        fast.append(milliseconds)
        sample = slice(random.randrange(min(stride, len(states))), None, stride)
        milliseconds, expected = _timed(states[sample], partial(model_values, k=K, search=search))
        model.append(milliseconds)
        _require_equal(values[sample], expected)
    return Timing(fmean(model), fmean(fast), mean([a / b for a, b in zip(model, fast, strict=True)]))


def _timed(states: list[State], values_of: Callable[[State], list[float]]) -> tuple[float, Values]:
    gc.collect()
    began = time.process_time()
    values = [values_of(state) for state in states]
    return 1000 * (time.process_time() - began) / len(states), values


def _require_equal(values: Values, expected: Values) -> None:
    for fast, model in zip(values, expected, strict=True):
        if not all(map(partial(math.isclose, rel_tol=1e-12, abs_tol=1e-18), fast, model)):
            raise AssertionError(f"the fast search's values are {fast}, but the model answer's are {model}")
