"""Simulated students, right and wrong, on whom candidate probes are tried."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

from grader.pacman.rules import State, Turn, play, random_player
from grader.student.pacman.layout import Layout, manhattan
from grader.student.pacman.variant import STAY

Backup = Callable[[Sequence[float]], float]
Chooser = Callable[[State], list[str]]

_MAX_ROUNDS = 16
_TIE_ORDERS = ("ENSW", "WSNE", "NSWE", "EWSN")


@dataclass(frozen=True)
class Evaluation:
    food_pull: float
    ghost_fear: float
    flat_endings: bool  # every win has one value and so has every loss, so nobody is in a hurry

    def __call__(self, state: State, turns_left: int) -> float:
        if state.winner and self.flat_endings:
            return 9999 if state.winner == "Pacman" else -9999
        score = -10 * len(state.food) + turns_left // state.turns_per_round
        if state.winner:
            return score + (500 if state.winner == "Pacman" else -500)

        to_food = min(manhattan(state.pacman, food) for food in state.food)
        to_ghost = min(manhattan(state.pacman, ghost) for ghost in state.ghosts)
        return score - self.food_pull * to_food - self.ghost_fear / to_ghost


EVALUATIONS = [
    Evaluation(pull, fear, flat) for (pull, fear), flat in product([(1, 0), (1, 3), (2, 8)], [False, True])
]


@dataclass(frozen=True)
class Searcher:
    evaluate: Callable[[State, int], float]
    turns: int
    backup: Backup  # over a ghost's moves
    first_ghost_only: bool = False
    stuck_is_best: bool = False  # as when the minimum over no moves is left at infinity

    def best_moves(self, state: State) -> list[str]:
        values = {move: round(self._value(state.after(move), self.turns - 1), 6) for move in state.moves()}
        best = (min if state.mover else max)(values.values())
        return [move for move in values if values[move] == best]

    @cached_property
    def _value(self) -> Callable[[State, int], float]:
        @cache
        def value(state: State, turns: int) -> float:
            if state.winner or turns <= 0:
                return self.evaluate(state, turns)
            if self.stuck_is_best and state.moves() == [STAY]:
                return math.inf
            moves = [STAY] if self.first_ghost_only and state.mover > 1 else state.moves()
            values = [value(state.after(move), turns - 1) for move in moves]
            return self.backup(values) if state.mover else max(values)

        return value


def holding_out(evaluate: Callable[[State, int], float]) -> Callable[[State, int], float]:
    """The same, but a later loss is better than an earlier one."""
    return lambda state, turns_left: (
        -9999 - turns_left if state.winner == "Ghost" else evaluate(state, turns_left)
    )


def games(layout: Layout, searchers: list[Searcher], random_ghosts: bool) -> Iterator[list[Turn]]:
    """Each searcher's games, with each way of breaking ties. A game that goes on too long is cut short."""
    rng = random.Random(0)
    for searcher in searchers:
        best_moves = cache(searcher.best_moves)
        for order in _TIE_ORDERS * (3 if random_ghosts else 1):

            def search(state: State, order: str = order, best_moves: Chooser = best_moves) -> str:
                return min(best_moves(state), key=order.find)

            yield list(play(layout, search, random_player(rng) if random_ghosts else search, _MAX_ROUNDS))
