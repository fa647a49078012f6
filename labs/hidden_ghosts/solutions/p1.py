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


# BEGIN SOLUTION
def spread(maze: Maze, before: Distribution) -> Distribution:
    """One tick later, for a ghost that turns at random but never back."""
    after: Distribution = {}
    for (cell, heading), mass in before.items():
        moves = maze.onward[cell][heading]
        for move in moves:
            place = (maze.neighbours[cell][move], move)
            after[place] = after.get(place, 0.0) + mass / len(moves)
    return after


def rule_out(visible: frozenset[int], before: Distribution) -> Distribution:
    """Bayes' rule, for a ghost that is on none of the visible cells."""
    left = {(cell, heading): mass for (cell, heading), mass in before.items() if cell not in visible}
    total = sum(left.values())
    return {place: mass / total for place, mass in left.items()}


# END SOLUTION
def update_belief(maze: Maze, belief: Belief, obs: Observation) -> Belief:
    # BEGIN SOLUTION
    if DEATH in obs.events or NEW_LEVEL in obs.events:
        belief = no_idea()
    updated = [rule_out(maze.sight[obs.pacman], spread(maze, ghost)) for ghost in belief]
    for seen in obs.ghosts:
        updated[seen.ghost] = {(seen.cell, seen.heading): 1.0}
    return updated
    # END SOLUTION


if __name__ == "__main__":
    grader.run_lab(__file__)
