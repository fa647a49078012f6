"""Escapes: short games that start in a tight spot. Every ghost is in sight, and moves as in `simulate`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from labs.arcade import Ghost, Observation, Sighting, State, new_game, observe
from labs.hidden_ghosts.game import RULES, load_mazes
from labs.hidden_ghosts.simulation import IMAGINED_RULES, simulate

ESCAPE_TICKS = 16  # She has escaped if she lives this long.
FIRST_TICK = max(RULES.lair_ticks) + 1
PRACTICE_SPOTS = Path(__file__).with_name("spots.txt")

Spot = list[tuple[int, str]]  # The cell and heading of Pac-Man, then of each ghost.


def shuffled_spots(file: Path, rng: Random) -> list[Spot]:
    """A file has a spot on each line, such as "12E 40N 3W 77S 80S"."""
    lines = file.read_text(encoding="utf-8").splitlines()
    return [[(int(word[:-1]), word[-1]) for word in line.split()] for line in rng.sample(lines, len(lines))]


def practice_spots(rng: Random) -> list[Spot]:
    return shuffled_spots(PRACTICE_SPOTS, rng)


def start(spot: Spot) -> State:
    """On the first maze, with one life and no power pills."""
    state = new_game(load_mazes(), IMAGINED_RULES)
    (state.pacman, state.heading), *ghosts = spot
    state.ghosts = [Ghost(cell, heading) for cell, heading in ghosts]
    state.pills, state.power_pills = state.pills - {state.pacman}, frozenset()
    state.lives, state.tick = 1, FIRST_TICK
    return state


def after(state: State, move: str) -> State:
    later = state.copy()
    simulate(later, move, _NO_CHANCE)
    return later


_NO_CHANCE = Random(0)  # Imagined ticks draw nothing from it.


def play_escape(spot: Spot, choose: Callable[[Observation], str]) -> Iterator[State]:
    """Every state of one escape. She is caught if the last one is over.

    First she is kept waiting, with nothing in sight, so that an agent's own lair timers run out.
    """
    yield (state := start(spot))
    for tick in range(FIRST_TICK):
        choose(observe(state)._replace(tick=tick, ghosts=()))
    while not state.over and state.tick < FIRST_TICK + ESCAPE_TICKS:
        ghosts = tuple(Sighting(index, each.cell, each.heading, 0) for index, each in enumerate(state.ghosts))
        yield (state := after(state, choose(observe(state)._replace(ghosts=ghosts))))
