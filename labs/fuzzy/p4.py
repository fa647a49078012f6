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

from random import Random

import grader

from labs.arcade import Maze, State


class Learner:
    def __init__(self, maze: Maze, rng: Random) -> None:
        """Keep your table in `self.q`, as {(state, action): value}, and it can be saved and loaded."""
        raise NotImplementedError

    def act(self, obs: State, training: bool) -> str:
        """One of `obs.legal_moves()`. Explore only while `training` is true."""
        raise NotImplementedError

    def learn(self, obs: State, move: str, reward: float, next_obs: State) -> None:
        """Called after each move of a training game. `reward` is the points won, less 1000 for a death."""
        raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
