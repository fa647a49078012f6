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

# BEGIN SOLUTION
import math

# END SOLUTION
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


# BEGIN SOLUTION
class Node:
    def __init__(self) -> None:
        self.visits = 0
        self.tables: dict[int, Table] = {}
        self.children: dict[tuple[str, ...], Node] = {}

    def pick(self, player: int, actions: list[str], c: float, rng: Random) -> str:
        """Try everything once; then favour what has done well, or has seldom been tried."""
        table = self.tables.setdefault(player, {})
        untried = [action for action in actions if action not in table]
        if untried:
            return rng.choice(untried)
        if len(actions) == 1:
            return actions[0]

        def promise(action: str) -> float:
            visits, total = table[action]
            # Rounded, so that the order of the arithmetic cannot break a tie.
            return round(total / visits + c * math.sqrt(math.log(self.visits) / visits), 12)

        return max(actions, key=promise)

    def record(self, picks: dict[int, str], values: Sequence[float]) -> None:
        self.visits += 1
        for player, action in picks.items():
            visits, total = self.tables[player].get(action, (0, 0.0))
            self.tables[player][action] = (visits + 1, total + values[player])


def iterate(root: Node, model: Model[State], rng: Random, c: float, max_depth: int) -> None:
    """Walk down the tree, add at most one node, and record a playout along the path."""
    node, state = root, model.sample(rng)
    path: list[tuple[Node, dict[int, str]]] = []
    while len(path) < max_depth and (players := model.players(state)):
        picks = {p: node.pick(p, sorted(model.actions(state, p)), c, rng) for p in players}
        path.append((node, picks))
        joint = tuple(picks.values())
        state = model.step(state, joint, rng)
        if joint not in node.children:
            node.children[joint] = Node()
            break
        node = node.children[joint]
    values = model.playout(state, len(path), rng)
    for node, picks in path:
        node.record(picks, values)


# END SOLUTION


def search(model: Model[State], iterations: int, rng: Random, c: float, max_depth: int) -> dict[int, Table]:
    # BEGIN SOLUTION
    root = Node()
    for _ in range(iterations):
        iterate(root, model, rng, c, max_depth)
    return root.tables
    # END SOLUTION


if __name__ == "__main__":
    grader.run_lab(__file__)
