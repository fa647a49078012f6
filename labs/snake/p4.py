"""Problem 4: a player that beats the paper's.

Return "E", "N", "S" or "W": any move but backwards. `model` is the real game, with both snakes
choosing at once (labs/snake/model.py). You have 100 iterations for each move: the 101st call of
model.sample raises an exception. You may wrap the model in one of your own, to change how a
position is valued, and you may import p1, p2 and p3. Take all your randomness from `rng`.

At home your opponents are your own answers to problems 1 to 3, so finish those first.

Try it:  python p4.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from random import Random

import grader
from labs.snake import game
from labs.snake.model import SnakeModel


def choose_move(state: game.State, me: int, model: SnakeModel, rng: Random) -> str:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
