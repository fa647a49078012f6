"""Find the tight spots of the escapes: a short search gets out of each, and no rule of thumb does.

python -m labs.hidden_ghosts.private.spots writes both files of spots again, in a few minutes.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import fmean

from labs.arcade import OPPOSITE, Maze, State
from labs.hidden_ghosts.escapes import (
    ESCAPE_TICKS,
    FIRST_TICK,
    PRACTICE_SPOTS,
    Spot,
    after,
    shuffled_spots,
    start,
)
from labs.hidden_ghosts.game import load_mazes
from labs.hidden_ghosts.private.rules_of_thumb import RULES_OF_THUMB

MARKED_SPOTS = Path(__file__).with_name("spots.txt")
COUNTS = {PRACTICE_SPOTS: 50, MARKED_SPOTS: 120}
NEAREST, FARTHEST = 3, 12  # Of a ghost from her, at the start.
LEAST_EASE = 0.2
TICKS_TO_SPARE = 3  # The way out must not be a trap that closes just after the end.
MOST_CHANGES = 60


def marked_spots(rng: Random) -> list[Spot]:
    return shuffled_spots(MARKED_SPOTS, rng)


def ease(spot: Spot) -> float:
    """How often a random playout that never turns back escapes, after the best first move."""

    def survival(state: State, ticks: int) -> float:
        if state.over or not ticks:
            return not state.over
        moves = state.maze.onward[state.pacman][state.heading]
        return fmean([survival(after(state, move), ticks - 1) for move in moves])

    state = start(spot)
    return max(survival(after(state, move), ESCAPE_TICKS + TICKS_TO_SPARE) for move in state.legal_moves())


def escapes(spot: Spot, rule: Callable[[State], str]) -> bool:
    state = start(spot)
    while not state.over and state.tick < FIRST_TICK + ESCAPE_TICKS:
        state = after(state, rule(state))
    return not state.over


def _rules_beaten(spot: Spot) -> int:
    """How many in a row, from the first."""
    failed = (index for index, rule in enumerate(RULES_OF_THUMB) if escapes(spot, rule))
    return next(failed, len(RULES_OF_THUMB))


def _approaching(maze: Maze, here: int, rng: Random) -> tuple[int, str]:
    cell = rng.choice([cell for cell in maze.cells if NEAREST <= maze.distance[here][cell] <= FARTHEST])
    return cell, OPPOSITE[maze.away_from(cell, here, maze.moves[cell])]


def find_spot(rng: Random) -> Spot:
    """Move one ghost at a time, keeping each change that leaves a way out and beats as many rules."""
    maze = load_mazes()[0]
    while True:
        here = rng.choice(maze.cells)
        spot = [(here, OPPOSITE[rng.choice(maze.moves[here])])]
        spot += [_approaching(maze, here, rng) for _ in range(4)]
        if not (beaten := _rules_beaten(spot)) or ease(spot) < LEAST_EASE:
            continue
        for _ in range(MOST_CHANGES):
            if beaten == len(RULES_OF_THUMB):
                return spot
            changed = list(spot)
            changed[rng.randint(1, 4)] = _approaching(maze, here, rng)
            if (now := _rules_beaten(changed)) >= beaten and ease(changed) >= LEAST_EASE:
                spot, beaten = changed, now


def main() -> None:
    rng = Random("spots")
    for file, count in COUNTS.items():
        lines = (" ".join(f"{cell}{heading}" for cell, heading in find_spot(rng)) for _ in range(count))
        file.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
