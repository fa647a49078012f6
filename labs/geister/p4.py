"""Problem 4: read the opponent's pieces, and play on what you read.

Player(games, rng) is made once, from 1,400 replays of eight named bots. At marking the bots
have other habits and have swapped names, so learn them from `games`. Use `rng` for any chance.

guess(view, opponent) returns {piece: the probability that it is bad} for each piece in
view.hidden. A piece is called bad if that is above 0.5. `opponent` is a bot's name.

move(view, opponent) returns one of view.legal_moves(). Your pieces are arranged at random.
You may build on a supplied bot: bot.scores(view, rng) says how much it likes each move.
Two thirds of the points are for using your guesses: when you can capture, take a piece that is
likely to be good, and leave one that is likely to be bad.

Try it:  python p4.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

import random

import grader
import p1
import p3
from labs.geister.game.board import Move, owner
from labs.geister.game.bots import Bot, Habits
from labs.geister.game.rules import MOST_PLIES, Game, View


class Player:
    def __init__(self, games: list[Game], rng: random.Random) -> None:
        raise NotImplementedError

    def guess(self, view: View, opponent: str) -> dict[int, float]:
        raise NotImplementedError

    def move(self, view: View, opponent: str) -> Move:
        raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
