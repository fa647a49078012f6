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


# BEGIN SOLUTION
class ThesisModel(Model):
    def __init__(self, obs: Observation, memory: Memory, settings: Settings) -> None:
        super().__init__(obs, memory, determinise)
        self.settings = settings

    def actions(self, state: State, player: int) -> tuple[str, ...]:
        if state.tick == self.obs.tick + 1:
            return state.legal_moves()
        return state.maze.onward[state.pacman][state.heading]

    def playout(self, state: State, depth: int, rng: Random) -> list[float]:
        for _ in range(self.settings.playout_depth - depth):
            if state.over:
                break
            simulate(state, rng.choice(state.legal_moves()), rng)
        return [value(state, self.settings.weights)]


# END SOLUTION
def paper_move(
    obs: Observation, memory: Memory, rng: Random, adapted: bool, settings: Settings = THESIS
) -> str:
    # BEGIN SOLUTION
    maze = memory.maze
    dangerous = [seen for seen in obs.ghosts if not seen.edible]
    if adapted and dangerous:
        return maze.away_from(obs.pacman, dangerous[-1].cell, maze.moves[obs.pacman])
    moves = maze.onward[obs.pacman][obs.heading]
    if len(moves) == 1:
        return moves[0]
    root = search(ThesisModel(obs, memory, settings), ITERATIONS, rng, sqrt(2), settings.tree_depth)[0]
    totals = {move: total for move, (_, total) in root.items()}
    return max(moves, key=lambda move: totals[move])
    # END SOLUTION


if __name__ == "__main__":
    grader.run_lab(__file__)
