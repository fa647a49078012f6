"""Problem 4: your own agent.

Agent(maze, rng) is made once a game, with the first maze. Each tick, move(obs, model) returns a
legal move. model.memory is already up to date, and model.memory.maze is the maze being played.
The memory is yours to correct. model.sample(rng) determinises it, at most 30 times a tick.
The model has no `actions` or `playout`: to use `search`, wrap it in a class that adds them.

Two thirds of the points are for escapes from tight spots, which need a search. In an escape all four
ghosts are in obs.ghosts, and they move just as in model.step.

Take all your random numbers from `rng`, so that your mark repeats.

Try it:  python p4.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

from random import Random

import grader
from labs.arcade import DEATH, NEW_LEVEL, OPPOSITE, POWER_PILL, Maze, Observation, State, advance, ate
from labs.hidden_ghosts.game import CHASE_CHANCE, RULES, GhostTeam
from labs.hidden_ghosts.memory import Distribution, Memory, no_idea
from labs.hidden_ghosts.simulation import ITERATIONS, Model
from labs.snake.solutions.p2 import search


class Agent:
    def __init__(self, maze: Maze, rng: Random) -> None:
        raise NotImplementedError

    def move(self, obs: Observation, model: Model) -> str:
        raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
