"""The cases of Problems 1 to 3, cut from games on the small maze."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial
from math import sqrt
from random import Random
from typing import NamedTuple

from labs.arcade import DEATH, NEW_LEVEL, Observation
from labs.hidden_ghosts.game import load_mazes, play
from labs.hidden_ghosts.glue import Case
from labs.hidden_ghosts.memory import Memory
from labs.hidden_ghosts.private.baselines import random_move, starter_move
from labs.hidden_ghosts.simulation import ITERATIONS, THESIS, Settings, Weights
from labs.hidden_ghosts.solutions import p1, p3
from labs.snake.solutions.p2 import search

MAZES = ("small", "1")
BELIEF_TICKS = 4
TRACE_TICKS = 70
# The weights are exact in binary, so the order of a student's additions cannot break a tie.
QUICKEST = Settings(3, 12, Weights(1, 0, 0))
TRACE_SETTINGS = (THESIS, QUICKEST, Settings(5, 25, Weights(1, 0.5, 2000)))
FEWEST_SEARCHES = 12  # In a trace. Too many to guess.


class Tick(NamedTuple):
    before: Memory
    obs: Observation
    after: Memory


def recorded(rng: Random, most_ticks: int) -> list[Tick]:
    """A game of the starter, with a random move now and then for variety."""
    memory, ticks = Memory(load_mazes(MAZES), p1.update_belief), []

    def note_and_choose(obs: Observation) -> str:
        before = copy(memory)
        memory.update(obs)
        ticks.append(Tick(before, obs, copy(memory)))
        return (random_move if rng.random() < 0.1 else starter_move)(obs, memory, rng)

    for state in play(memory.mazes, note_and_choose, rng):
        if state.tick == most_ticks:
            break
    return ticks


def stretches(kinds: Sequence[Callable[[Tick], object]], length: int, rng: Random) -> Iterator[list[Tick]]:
    """For each kind, a stretch of a new game with such a tick in the middle."""
    for is_wanted in kinds:
        starts: list[int] = []
        while not starts:
            ticks = recorded(rng, most_ticks=150)
            # Never all empty at first, or an answer that does nothing would pass.
            starts = [
                start
                for start in range(len(ticks) - length)
                if is_wanted(ticks[start + length // 2]) and any(ticks[start].after.belief)
            ]
        start = rng.choice(starts)
        yield ticks[start : start + length]


def as_case(ticks: Sequence[Tick]) -> Case:
    before = ticks[0].before
    return {
        "mazes": MAZES,
        "memory": {
            "level": before.mazes.index(before.maze),
            **{name: getattr(before, name) for name in ("pills", "power_pills", "belief", "edible")},
        },
        "observations": [tick.obs.to_data() for tick in ticks],
    }


def _sizes(tick: Tick) -> Iterator[tuple[int, int]]:
    """Of each ghost's distribution, before and after."""
    return zip(map(len, tick.before.belief), map(len, tick.after.belief))


def _slips_away(tick: Tick) -> bool:
    return any(before == 1 < after for before, after in _sizes(tick))


def _is_found(tick: Tick) -> bool:
    return any(before > 3 and after == 1 for before, after in _sizes(tick))


def _is_vague(tick: Tick) -> bool:
    return any(after > 12 for _, after in _sizes(tick))


def _is_lost(tick: Tick) -> bool:
    return not tick.obs.events and any(before and not after for before, after in _sizes(tick))


def _is_edible_unseen(tick: Tick) -> bool:
    return any(ticks and len(ghost) > 1 for ticks, ghost in zip(tick.after.edible, tick.after.belief))


def _is_stale(tick: Tick) -> bool:
    """A ghost whose timer still runs has been lost track of, so it must be taken as dangerous."""
    return any(ticks and not ghost for ticks, ghost in zip(tick.after.edible, tick.after.belief))


def _follows(event: str, tick: Tick) -> bool:
    return event in tick.obs.events and any(len(ghost) > 3 for ghost in tick.before.belief)


def belief_cases(rng: Random) -> list[Case]:
    resets: list[Callable[[Tick], bool]] = [partial(_follows, DEATH), partial(_follows, NEW_LEVEL)]
    kinds = [_slips_away, _is_found, _is_vague, _is_lost, *resets, _is_vague, _is_found, _is_vague, resets[0]]
    return [as_case(ticks) for ticks in stretches(kinds, BELIEF_TICKS, rng)]


def guess_cases(rng: Random) -> list[Case]:
    kinds = [*[_is_vague, _is_edible_unseen, _is_stale] * 3, lambda tick: tick.obs.level]
    cases = []
    for [tick] in stretches(kinds, 1, rng):
        case = as_case([tick])
        case["memory"]["belief"] = ()  # Problem 1 is not run: its result is given.
        cases.append({**case, "belief": tick.after.belief, "seed": rng.randrange(10**6)})
    return cases


def value_cases(rng: Random) -> list[Case]:
    return [
        {
            "score": 10 * rng.randint(1, 900),
            "tick": rng.randint(1, 1000),
            "level": number % 3,
            "weights": (rng.choice([1, 20, 50]), rng.choice([0.01, 0.2, 1]), rng.choice([1000, 5000])),
        }
        for number in range(10)
    ]


def move_cases(adapted: bool, rng: Random) -> list[Case]:
    return [_move_case(adapted, settings, rng) for settings in TRACE_SETTINGS * 2]


def _move_case(adapted: bool, settings: Settings, rng: Random) -> Case:
    """Another player's game: in the reference's own, each observation would give away the last answer.

    Two mistakes seldom change a move. Games in which they do are sought, or luck would decide their cost.
    """
    while True:
        ticks, seed = recorded(rng, TRACE_TICKS), 1000 * rng.randrange(10**6)
        searched = [tick for tick in ticks if _is_junction(tick) and not (adapted and _dangers(tick))]
        if len(searched) < FEWEST_SEARCHES:
            continue
        if adapted:
            is_telling = any(map(_order_of_ghosts_matters, ticks))
        else:
            is_telling = settings != QUICKEST or any(_total_is_not_mean(tick, seed) for tick in searched)
        if is_telling:
            return {**as_case(ticks), "seed": seed, "adapted": adapted, "settings": settings}


def _is_junction(tick: Tick) -> bool:
    return len(tick.after.maze.onward[tick.obs.pacman][tick.obs.heading]) > 1


def _dangers(tick: Tick) -> list[int]:
    return [seen.cell for seen in tick.obs.ghosts if not seen.edible]


def _order_of_ghosts_matters(tick: Tick) -> bool:
    maze, here = tick.after.maze, tick.obs.pacman
    escapes = [maze.away_from(here, cell, maze.moves[here]) for cell in _dangers(tick)]
    return escapes[:1] != escapes[-1:]


def _total_is_not_mean(tick: Tick, seed: int) -> bool:
    model = p3.ThesisModel(tick.obs, tick.after, QUICKEST)
    root = search(model, ITERATIONS, Random(seed + tick.obs.tick), sqrt(2), QUICKEST.tree_depth)[0]
    by_total = max(sorted(root), key=lambda move: root[move][1])
    return by_total != max(sorted(root), key=lambda move: root[move][1] / root[move][0])
