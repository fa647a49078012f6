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

# BEGIN SOLUTION
import math

# END SOLUTION
import random

# BEGIN SOLUTION
from collections import defaultdict
from functools import cached_property
from itertools import combinations

# END SOLUTION
import grader
import p1
import p3
from labs.geister.game.board import Move, owner
from labs.geister.game.bots import Bot, Habits
from labs.geister.game.rules import MOST_PLIES, Game, View

# BEGIN SOLUTION
DEPTH, MIN_LEAF = 6, 20
DOUBT = 0.02  # a pure leaf is not proof
CAPTURE_WEIGHT = 12
LAST_BAD_PENALTY = 3  # taking the last bad piece loses the game

# Good pieces run for the exits and keep out of reach; bad ones ask to be taken.
STYLE = Bot("reader", good=Habits(3, -3, 3, 1), bad=Habits(1, 3, -2, 1), bad_in_front=0)


def given_count(chances: dict[int, float], bad_left: int) -> dict[int, float]:
    """Each piece's probability of being bad, given that exactly `bad_left` of them are."""
    odds = {piece: (chance + DOUBT) / (1 - chance + DOUBT) for piece, chance in chances.items()}
    weights = {bad: math.prod(odds[piece] for piece in bad) for bad in combinations(odds, bad_left)}
    total = sum(weights.values())
    return {piece: sum(weight for bad, weight in weights.items() if piece in bad) / total for piece in odds}


# END SOLUTION
class Player:
    def __init__(self, games: list[Game], rng: random.Random) -> None:
        # BEGIN SOLUTION
        rows_of: dict[str, list[p3.Row]] = defaultdict(list)
        for game in games:
            for piece, x in enumerate(p1.features(game, MOST_PLIES)):
                rows_of[game.players[owner(piece)]].append((x, piece in game.bad))
        self.trees = {name: p3.fit_tree(rows, DEPTH, MIN_LEAF) for name, rows in rows_of.items()}
        self.all_rows = [row for rows in rows_of.values() for row in rows]
        self.rng = rng
        # END SOLUTION

    # BEGIN SOLUTION
    @cached_property
    def pooled(self) -> object:
        """Opposite habits cancel when they are pooled, so this tree is only grown for a stranger."""
        return p3.fit_tree(self.all_rows, DEPTH, MIN_LEAF)

    # END SOLUTION
    def guess(self, view: View, opponent: str) -> dict[int, float]:
        # BEGIN SOLUTION
        tree = self.trees[opponent] if opponent in self.trees else self.pooled
        vectors = p1.features(view, len(view.moves))
        chances = {piece: p3.predict(tree, vectors[piece]) for piece in view.hidden}
        return given_count(chances, view.bad_left)
        # END SOLUTION

    def move(self, view: View, opponent: str) -> Move:
        # BEGIN SOLUTION
        scores = STYLE.scores(view, self.rng)
        victims = {move: victim for move in scores if (victim := view.board.victim(move)) is not None}
        if victims:
            chances = self.guess(view, opponent)
            penalty = LAST_BAD_PENALTY if view.bad_left == 1 else 1
            for move, victim in victims.items():
                scores[move] += CAPTURE_WEIGHT * (1 - chances[victim] - penalty * chances[victim])
        return max(scores, key=scores.__getitem__)
        # END SOLUTION


if __name__ == "__main__":
    grader.run_lab(__file__)
