"""Win rates of the model answer's players against random ghosts.

The fast search stands in for the model answer's: it finds the same values, and thousands of games are needed.
"""

import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest.mock import patch

from benchmarks.labs.figures import Estimate, mean, rate
from tests.fixtures.model_modules import FAST_SEARCHES, State, fast_p5, p2, parse

Player = Callable[[State], str]

_MOST_SHARED = 5_000_000  # results
_LITTLE_FOOD = 10  # with more, games seldom meet the same position


def searcher(search: str, k: int) -> Player:
    return lambda state: fast_p5.best_move(state, k, FAST_SEARCHES[search])


reflex: Player = p2.reflex_move


def start_of(layout: Path) -> State:
    fast_p5.forget()
    return parse.read_layout_problem(layout).start


def game(state: State, pacman: Player, most_rounds: int = parse.MAX_ROUNDS) -> Iterator[State]:
    """The state after each turn. No transcript is written, which would take most of the time."""
    for _ in range(most_rounds * len(state.cells)):
        state = state.after((parse.random_move if state.mover else pacman)(state))
        yield state
        if state.winner:
            return


def win_rate(layout: Path, pacman: Player, games: int) -> Estimate:
    """The share of games won. The games share the search's caches, which changes no move."""
    random.seed(0)
    start = start_of(layout)
    most_remembered = _MOST_SHARED if len(start.food) <= _LITTLE_FOOD else fast_p5.MOST_REMEMBERED
    with patch.object(fast_p5, "MOST_REMEMBERED", most_remembered):
        wins = sum(any(state.winner == "Pacman" for state in game(start, pacman)) for _ in range(games))
    return rate(wins, games)


def milliseconds_per_move(layout: Path, pacman: Player, games: int, most_rounds: int) -> Estimate:
    """The CPU time of a move, averaged over games that each begin with nothing remembered."""
    times: list[float] = []

    def timed(state: State) -> str:
        began = time.process_time()
        move = pacman(state)
        times.append(1000 * (time.process_time() - began))
        return move

    def average_of_a_game() -> float:
        times.clear()
        list(game(start_of(layout), timed, most_rounds))
        return sum(times) / len(times)

    random.seed(0)
    return mean([average_of_a_game() for _ in range(games)])
