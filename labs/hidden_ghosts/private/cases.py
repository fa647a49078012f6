"""The cases of Problems 1 to 3, cut from games on the small maze."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial
from random import Random
from typing import NamedTuple

from labs.arcade import DEATH, NEW_LEVEL, Observation
from labs.hidden_ghosts.game import load_mazes, play
from labs.hidden_ghosts.glue import Case
from labs.hidden_ghosts.memory import Memory
from labs.hidden_ghosts.private.baselines import random_move, starter_move
from labs.hidden_ghosts.simulation import THESIS, Settings, Weights
from labs.hidden_ghosts.solutions import p1, p3

MAZES = ("small", "1")
BELIEF_TICKS = 4
TRACE_TICKS = 70
# The weights are exact in binary, so the order of a student's additions cannot break a tie.
TRACE_SETTINGS = (THESIS, Settings(3, 12, Weights(1, 0, 0)), Settings(5, 25, Weights(1, 0.5, 2000)))
FEWEST_CHOICES = 12  # In a trace. Too many to guess.


class Tick(NamedTuple):
    before: Memory
    obs: Observation
    after: Memory


def recorded(choose: Callable[[Observation, Memory], str], rng: Random, most_ticks: int) -> list[Tick]:
    memory, ticks = Memory(load_mazes(MAZES), p1.update_belief), []

    def note_and_choose(obs: Observation) -> str:
        before = copy(memory)
        memory.update(obs)
        ticks.append(Tick(before, obs, copy(memory)))
        return choose(obs, memory)

    for state in play(memory.mazes, note_and_choose, rng):
        if state.tick == most_ticks:
            break
    return ticks


def stretches(kinds: Sequence[Callable[[Tick], object]], length: int, rng: Random) -> Iterator[list[Tick]]:
    """For each kind, a stretch of a new game with such a tick in the middle."""

    def erratic_starter(obs: Observation, memory: Memory) -> str:
        return (random_move if rng.random() < 0.1 else starter_move)(obs, memory, rng)

    for is_wanted in kinds:
        starts: list[int] = []
        while not starts:
            ticks = recorded(erratic_starter, rng, most_ticks=150)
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
    return [_reference_game(adapted, settings, rng) for settings in TRACE_SETTINGS * 2]


def _reference_game(adapted: bool, settings: Settings, rng: Random) -> Case:
    """Played with the rngs that the check will hand out."""

    def reference(obs: Observation, memory: Memory) -> str:
        return p3.paper_move(obs, memory, Random(seed + obs.tick), adapted, settings)

    while True:
        seed = 1000 * rng.randrange(10**6)
        ticks = recorded(reference, rng, TRACE_TICKS)
        choices = sum(len(after.maze.onward[obs.pacman][obs.heading]) > 1 for _, obs, after in ticks)
        if choices >= FEWEST_CHOICES:
            return {**as_case(ticks), "seed": seed, "adapted": adapted, "settings": settings}
