"""Draw new probes from the course secret, so that no table of answers can hold them.

A *lure* is a board on which most reflex players make a wrong move. A *control* looks much the same, but they
make a right one. A rule of thumb that passes the one kind fails the other; only a search passes both.
"""

import random
from collections.abc import Callable, Iterator
from itertools import islice
from statistics import fmean

from grader.pacman.game.boards import populate, random_floor
from grader.pacman.game.rules import State
from grader.pacman.probes.bank import Family, Probe, Search
from grader.pacman.probes.oracle import Oracle, last_food_beats_ghost, plain_search_size
from grader.student.pacman.layout import layout_of
from grader.student.pacman.variant import Cell

PUZZLES = 24
_FEW_FOOLED, _MOST_FOOLED = 0.35, 0.6  # shares of the reflex players
_CELLS = (11, 15)  # enough for many millions of boards, so that nobody can list them
_TRIES_ON_A_FLOOR = 40
_MOVES_IN_A_GAME = 4  # for the time limit, where a game cannot be stopped after the first


def draw_puzzles(search: Search, most_ghosts: int, rng: random.Random) -> list[Probe]:
    """Two lures to each control, mixed, so that the first few have both kinds."""
    families = (Family.LURE, Family.LURE, Family.CONTROL) * (PUZZLES // 3)
    return [_find(search, family, most_ghosts, rng) for family in families]


def _find(search: Search, family: Family, most_ghosts: int, rng: random.Random) -> Probe:
    while True:
        walls = populate(rng, random_floor(rng, rng.randint(*_CELLS), (5, 6), rng.random() / 2), 1, 1)
        assert walls
        oracle, k = Oracle(), rng.choice((2, 2, 3))
        for _ in range(_TRIES_ON_A_FLOOR):
            pacman, *others = rng.sample(list(walls.exits), 6)
            ghosts, food = others[: min(most_ghosts, rng.choice((1, 1, 2)))], others[rng.randint(2, 4) :]
            state = State(walls, pacman, tuple(ghosts), frozenset(food))
            if _is_puzzle(search, family, state, k, oracle):
                states = _MOVES_IN_A_GAME * plain_search_size(state, k * state.turns_per_round)
                return Probe(search, family, k, states, layout_of(state.draw().split("\n")))


def _is_puzzle(search: Search, family: Family, state: State, k: int, oracle: Oracle) -> bool:
    """Whether some moves that look safe are wrong, however the open rule about food is read."""
    safe = [move for move in state.moves() if _looks_safe(state.after(move))]
    if len(safe) < 2 or _steps_to(state, state.ghosts) > 2 * k:
        return False
    outcomes = {move: oracle.forced(state.after(move), k * state.turns_per_round - 1) for move in safe}
    worse = {move for move in safe if outcomes[move] < max(outcomes.values())}
    if not worse:
        return False
    fooled = fmean(_share_wrong(rate, state, safe, worse) for rate in _REFLEXES)
    if fooled < _MOST_FOOLED if family == Family.LURE else fooled > _FEW_FOOLED:
        return False
    wrong = oracle.wrong_moves(search, state, k)
    return worse == wrong.intersection(safe) and wrong == Oracle(last_food_beats_ghost).wrong_moves(
        search, state, k
    )


def _looks_safe(state: State) -> bool:
    """Whether the game goes on, and no ghost can catch Pac-Man in this round."""
    return not state.winner and set(state.ghosts).isdisjoint(state.layout.exits[state.pacman].values())


def _share_wrong(
    rate: Callable[[State], tuple[int, int]], state: State, moves: list[str], wrong: set[str]
) -> float:
    ratings = {move: rate(state.after(move)) for move in moves}
    best = [move for move in moves if ratings[move] == max(ratings.values())]
    return len(wrong.intersection(best)) / len(best)


def _rings(state: State, blocked: tuple[Cell, ...] = ()) -> Iterator[set[Cell]]:
    """The cells that are 0, 1, 2 and more steps from Pac-Man."""
    ring, seen = {state.pacman}, {state.pacman, *blocked}
    while ring:
        yield ring
        ring = {cell for each in ring for cell in state.layout.exits[each].values()} - seen
        seen |= ring


def _steps_to(state: State, cells: frozenset[Cell] | tuple[Cell, ...]) -> int:
    return next(steps for steps, ring in enumerate(_rings(state)) if not ring.isdisjoint(cells))


# How reflex players rate the position after a move: by the food, by the ghosts, and by the room to run.
_REFLEXES: tuple[Callable[[State], tuple[int, int]], ...] = (
    lambda state: (-len(state.food), -_steps_to(state, state.food)),
    lambda state: (_steps_to(state, state.ghosts), -len(state.food)),
    lambda state: (sum(map(len, islice(_rings(state, state.ghosts), 4))), -len(state.food)),
)
