"""Problem 2: turn what she knows into one whole state, and say what a state is worth.

determinise(obs, memory, rng) returns a State with:

- IMAGINED_RULES and one life, so that the first imagined death ends the simulation;
- pacman, heading, score, level and tick from obs;
- mazes, maze, pills and power_pills from memory;
- four new Ghosts, made in order. If memory.belief[i] is empty, ghost i stands at maze.door, heading
  "W" and dangerous, and nothing is drawn. Otherwise its timer is memory.edible[i], and its cell
  and heading come from one call of rng.choices(places, masses), even when there is only one
  place. The places are in sorted order, as the memory already keeps them. No ghost is in the lair.

Leave the other fields at their defaults.

value(state, weights) is the weighted sum of the score, the time and the level. The thesis's clock
runs four times as fast as ours, so the time is 4 * state.tick.

Try it:  python p2.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

from random import Random

import grader
from labs.arcade import Ghost, Observation, State
from labs.hidden_ghosts.memory import Memory
from labs.hidden_ghosts.simulation import IMAGINED_RULES, Weights


def determinise(obs: Observation, memory: Memory, rng: Random) -> State:
    raise NotImplementedError


def value(state: State, weights: Weights) -> float:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
