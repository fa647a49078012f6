"""Problem 1: where might the ghosts be?

A belief is a list with one dict for each ghost: {(cell, heading): probability}. Given last tick's
belief and this tick's observation, return this tick's belief.

After DEATH or NEW_LEVEL in obs.events, start from no_idea(): four empty dicts. Then, for each ghost:

- If it is in obs.ghosts, it is certainly at that cell with that heading.
- If not, it has moved once. Split each entry equally over maze.onward[cell][heading]; the move
  becomes the heading, and masses that meet are added. Drop the cells in maze.sight[obs.pacman],
  and scale the rest to sum to 1. If nothing is left, the ghost's dict is empty.

Try it:  python p1.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

import grader
from labs.arcade import DEATH, NEW_LEVEL, Maze, Observation
from labs.hidden_ghosts.memory import Belief, Distribution, no_idea


def update_belief(maze: Maze, belief: Belief, obs: Observation) -> Belief:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
