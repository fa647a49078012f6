"""Problem 3: the paper's three ways to fit a game of simultaneous moves into a tree.

Return a model: an object with the same five methods as SnakeModel in labs/snake/model.py. Its
sample() gives the position `state`. What a model's states look like is up to you. Nobody moves
once the game is over. The kinds are:

joint             Only `me` moves. An action is two letters: one of my game.choices, then one of
                  the opponent's, such as "EN".
alternating_draw  I pick one of my game.choices, then the opponent picks one of its own. Only then
                  is the turn played, by the real rules.
alternating       The same, but the cell that I have just picked is a wall to the opponent. If that
                  leaves it no safe move, its one action is forward, and it crashes. So I win,
                  unless I crash too.

A playout is game.random_playout(position, rng). In the middle of a turn, first finish the turn
with one rng.choice of the opponent's sorted actions, even when there is only one.

Try it:  python p3.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

from typing import Any

import grader
from labs.snake import game


def make_model(state: game.State, me: int, kind: str) -> Any:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
