"""Problem 3: the thesis's two agents.

The memory is already up to date. Choose a move like this:

1. If `adapted`, and a dangerous (not edible) ghost is visible, take the last such in obs.ghosts, and
   return the legal move that ends farthest from it. Turning back is allowed.
2. If there is only one move other than turning back, return it.
3. Otherwise call search(model, ITERATIONS, rng, sqrt(2), settings.tree_depth), and return the root
   move with the largest total: not the largest mean, and not the most visits.

Ties go to the first of E, N, S, W. She is player 0.
For the model, subclass Model(obs, memory, determinise), and add:

- actions(state, player): the moves other than turning back, except that all legal moves are
  allowed when the state is exactly one tick after obs.
- playout(state, depth, rng): until the state is over, or is settings.playout_depth ticks after
  obs, simulate rng.choice(state.legal_moves()). Return [value(state, settings.weights)].

Try it:  python p3.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

from math import sqrt
from random import Random

import grader
from labs.arcade import Observation, State
from labs.hidden_ghosts.memory import Memory
from labs.hidden_ghosts.simulation import ITERATIONS, THESIS, Model, Settings, simulate
from labs.snake.solutions.p2 import search
from p2 import determinise, value


def paper_move(
    obs: Observation, memory: Memory, rng: Random, adapted: bool, settings: Settings = THESIS
) -> str:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
