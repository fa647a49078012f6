"""Problem 2: Monte Carlo tree search, for any game that a model describes.

Return {player: {action: (visits, total)}} for the actions tried at the root. Each iteration:

1. Start at the root node, with the state model.sample(rng).
2. Each of model.players(state), in that order, picks one of sorted(model.actions(state, player)).
   If it has not tried them all at this node, it takes rng.choice(untried), even when only one
   is left. Otherwise it takes the first with the largest
       round(total / visits + c * sqrt(log(N) / visits), 12)
   where N counts the earlier iterations that picked actions at this node.
3. The tuple of picks is the joint action. Go to its child, with model.step(state, joint, rng).
   Repeat from 2, unless the child is new, the depth is max_depth, or nobody is left to move.
4. Call model.playout(state, depth, rng) once, even if the game is over. The depth is the number
   of steps taken. For every pick on the way down, add 1 to its visits, and add the playout's
   value for the player who made it, values[player], to its total.

A node holds no state, because the same actions may lead to a different state next time.

Try it:  python p2.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Protocol, TypeVar

import grader

State = TypeVar("State")
Table = dict[str, tuple[int, float]]  # one player's {action: (visits, total)} at one node


class Model(Protocol[State]):
    """All that the search knows of a game. Players are numbered from 0."""

    def sample(self, rng: Random) -> State:
        """A state to start an iteration from."""

    def players(self, state: State) -> Sequence[int]:
        """Who moves now: one player, several at once, or nobody when the game is over."""

    def actions(self, state: State, player: int) -> Sequence[str]:
        """What a moving player may do. Never empty."""

    def step(self, state: State, joint: tuple[str, ...], rng: Random) -> State:
        """The state after each moving player has taken its action."""

    def playout(self, state: State, depth: int, rng: Random) -> Sequence[float]:
        """An estimate of the state's value to each player."""


def search(model: Model[State], iterations: int, rng: Random, c: float, max_depth: int) -> dict[int, Table]:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
