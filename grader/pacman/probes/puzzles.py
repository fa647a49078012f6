"""Draw new probes from the course secret, so that no table of answers can hold them.

A *lure* is a board on which a player who heads for food makes a wrong move. An *ambush* does the same to one
who keeps room to run. A *control* looks much the same, but both make a right move. A rule of thumb fails one
of the three kinds; only a search passes them all.
"""

import random
from collections.abc import Iterator
from functools import lru_cache
from itertools import cycle, islice
from statistics import fmean

from grader.pacman.game.boards import populate, random_floor
from grader.pacman.game.rules import State
from grader.pacman.probes.oracle import Oracle, last_food_beats_ghost, plain_search_size
from grader.pacman.probes.solving import decision_points
from grader.student.pacman.checks.probes import Family, Search, SolvedProbe
from grader.student.pacman.layout import layout_of
from grader.student.pacman.variant import Cell, Variant

# For each kind, the players whom it must fool or spare, by how far each looks for room to run.
_REACHES = {Family.LURE: (0,), Family.AMBUSH: (2, 4), Family.CONTROL: (0, 2, 4)}
_FEW_FOOLED, _MOST_FOOLED = 0.35, 0.75  # shares of those players
_CELLS = (11, 15)  # enough for many millions of boards, so that nobody can list them
_TRIES_ON_A_FLOOR = 40
_MOVES_IN_A_GAME = 4  # for the time limit, where a game cannot be stopped after the first


@lru_cache(16)
def draw_puzzles(
    search: Search, most_ghosts: int, variant: Variant, seed: int, count: int
) -> list[SolvedProbe]:
    """The first few that a seed gives. The kinds take turns. Finding them takes a while, so it is put off."""
    rng, families = random.Random(seed), islice(cycle(_REACHES), count)
    return [_find(search, family, most_ghosts, variant, rng) for family in families]


def _find(
    search: Search, family: Family, most_ghosts: int, variant: Variant, rng: random.Random
) -> SolvedProbe:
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
                layout = layout_of(state.draw().split("\n")).under(variant)
                return SolvedProbe(
                    search, family, k, states, layout, decision_points(search, family, k, layout)
                )


def _is_puzzle(search: Search, family: Family, state: State, k: int, oracle: Oracle) -> bool:
    """Whether some moves that look safe are wrong, however the open rule about food is read."""
    safe = [move for move in state.moves() if _looks_safe(state.after(move))]
    if len(safe) < 2 or _steps_to(state, state.ghosts) > 2 * k:
        return False
    outcomes = {move: oracle.forced(state.after(move), k * state.turns_per_round - 1) for move in safe}
    worse = {move for move in safe if outcomes[move] < max(outcomes.values())}
    if not worse:
        return False
    fooled = fmean(_share_wrong(reach, state, safe, worse) for reach in _REACHES[family])
    if fooled > _FEW_FOOLED if family == Family.CONTROL else fooled < _MOST_FOOLED:
        return False
    wrong = oracle.wrong_moves(search, state, k)
    return worse == wrong.intersection(safe) and wrong == Oracle(last_food_beats_ghost).wrong_moves(
        search, state, k
    )


def _looks_safe(state: State) -> bool:
    """Whether the game goes on, and no ghost can catch Pac-Man in this round."""
    return not state.winner and set(state.ghosts).isdisjoint(state.layout.exits[state.pacman].values())


def _share_wrong(reach: int, state: State, moves: list[str], wrong: set[str]) -> float:
    ratings = {move: _rating(state.after(move), reach) for move in moves}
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


def _rating(state: State, reach: int) -> tuple[int, int, int]:
    """How a reflex player rates a position: by the room to run within `reach` steps, and then by the food."""
    room = sum(map(len, islice(_rings(state, state.ghosts), reach + 1)))
    return room, -len(state.food), -_steps_to(state, state.food)
