"""Problem 4: a Pac-Man who learns.

Most of the marks are for learning: in short drills, only the rewards say which food pays.
The rest are for the score against the fuzzy ghosts, after 60 training games. The handout
shows how to build the paper's learner, and says where it is weak.

Try it:    python p4.py
Study it:  python -m labs.fuzzy.train --curve curve.svg --save table.json

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and imports that you need. The handout lists what you may import.
"""

from __future__ import annotations

# BEGIN SOLUTION
from collections import defaultdict
from functools import cache
from itertools import product

# END SOLUTION
from random import Random

import grader

# BEGIN SOLUTION
import p1

# END SOLUTION
from labs.arcade import Maze, State

# BEGIN SOLUTION
from labs.fuzzy import game

PEAKS = ((2, 6, 12), (5, 12, 25), (5, 12, 25))  # The paper's would not tell a ghost at 1 from one at 5.
GAMMA = 0.95
EPSILON = 0.1
LOST_POINTS = 3000  # A death also costs what that life would have earned, far beyond GAMMA's horizon.
SMALLEST_ALPHA = 0.01  # Early targets rest on an empty table, so they must fade.
NEARBY_CELLS = 60
ENOUGH_ROOM = 12
HEAD_START = 2  # A cell is hers if she reaches it this many steps before any dangerous ghost.

# END SOLUTION


class Learner:
    def __init__(self, maze: Maze, rng: Random) -> None:
        """Keep your table in `self.q`, as {(state, action): value}, and it can be saved and loaded."""
        # BEGIN SOLUTION
        self.rng = rng
        self.q: dict[tuple[int, str], float] = defaultdict(float)
        self.counts: dict[tuple[int, str], float] = defaultdict(float)
        self.active: dict[int, float] = {}  # Her fuzzy state when she last acted, and what she chose.
        self.action = ""
        # END SOLUTION

    def act(self, obs: State, training: bool) -> str:
        """One of `obs.legal_moves()`. Explore only while `training` is true."""
        # BEGIN SOLUTION
        self.active = fuzzy_state(obs)
        options = actions(obs)
        if not (training and self.rng.random() < EPSILON):
            options = game.best(options, lambda action: self.value(self.active, action))
        self.action = self.rng.choice(options)
        return move_for(obs, self.action, self.rng)
        # END SOLUTION

    def learn(self, obs: State, move: str, reward: float, next_obs: State) -> None:
        """Called after each move of a training game. `reward` is the points won, less 1000 for a death."""
        # BEGIN SOLUTION
        active, next_active = self.active, fuzzy_state(next_obs)
        if game.died(next_obs):
            target = reward - LOST_POINTS
        else:
            target = reward + GAMMA * max(self.value(next_active, action) for action in actions(next_obs))
        # One error for the blend, shared out by membership. The paper pulls each entry all the way.
        error = target - self.value(active, self.action)
        for state, mu in active.items():
            entry = state, self.action
            self.counts[entry] += mu
            alpha = min(1, 1 / self.counts[entry])
            self.q[entry] += mu * max(alpha, SMALLEST_ALPHA) * error
        # END SOLUTION

    # BEGIN SOLUTION
    def value(self, active: dict[int, float], action: str) -> float:
        return sum(mu * self.q[state, action] for state, mu in active.items())

    # END SOLUTION


# BEGIN SOLUTION
def prey_is_nearest(obs: State) -> bool:
    ghost = game.nearest_ghost(obs)
    return ghost is not None and ghost.edible > 0


def fuzzy_state(obs: State) -> dict[int, float]:
    """The paper's 27 states, twice over: 28 to 54 are for when the nearest ghost is edible."""
    return blend(game.distances(obs), 28 if prey_is_nearest(obs) else 1)


@cache
def blend(distances: tuple[int | None, ...], first_state: int) -> dict[int, float]:
    """Products of memberships add up to 1 by themselves, and fade smoothly to 0 as she moves."""
    degrees = product(*map(p1.memberships, distances, PEAKS))
    mus = (ghost * pill * power for ghost, pill, power in degrees)
    return {state: mu for state, mu in enumerate(mus, first_state) if mu > 0}


def actions(obs: State) -> list[str]:
    meals = [action for action, left in (("pill", obs.pills), ("power", obs.power_pills)) if left]
    return [*meals, "chase" if prey_is_nearest(obs) else "avoid"]


def move_for(obs: State, action: str, rng: Random) -> str:
    """Whatever the action, she steps next to a dangerous ghost only if she must."""
    ends = obs.maze.neighbours[obs.pacman]
    threats = [obs.maze.distance[ghost.cell] for ghost in obs.ghosts if ghost.dangerous]
    moves = [move for move in ends if all(steps[ends[move]] > 1 for steps in threats)] or list(ends)
    if action == "avoid":
        roomiest = game.best(moves, lambda move: room(obs, move, threats))
        return game.head_for(obs, obs.power_pills or obs.pills, roomiest, rng)
    if action == "chase":
        return game.head_for(obs, [ghost.cell for ghost in obs.ghosts if ghost.edible], moves, rng)
    return game.head_for(obs, obs.pills if action == "pill" else obs.power_pills, moves, rng)


def room(obs: State, move: str, threats: list[list[int]]) -> int:
    """How many cells that way she can reach well before any ghost. A corridor between two has few."""
    count = 0
    for cell, her_steps in cells_that_way(obs.maze, obs.pacman, move):
        for steps in threats:
            if steps[cell] < her_steps + HEAD_START:
                break
        else:
            count += 1
            if count == ENOUGH_ROOM:
                break
    return count


@cache
def cells_that_way(maze: Maze, start: int, move: str) -> list[tuple[int, int]]:
    """(cell, steps) for the nearby cells to which a shortest path begins with this move."""
    steps, steps_after = maze.distance[start], maze.distance[maze.neighbours[start][move]]
    nearby = game.cells_by_distance(maze, start)[:NEARBY_CELLS]
    return [(cell, steps[cell]) for cell in nearby if steps_after[cell] < steps[cell]]


# END SOLUTION
if __name__ == "__main__":
    grader.run_lab(__file__)
