"""Eight bots with planted habits, and the corpus of games that they play against each other."""

from __future__ import annotations

import random
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from labs.geister.game.board import EXITS, FORWARD, NEIGHBOURS, PIECES, SIZE, Move, Square
from labs.geister.game.rules import EACH_KIND, MOST_PLIES, Game, View

NOISE = 4
FRONT_ROW_PULL = 0.4
REACH_EXIT_BONUS = 10
DEFEND_CORNER_BONUS = 20
GAMES_PER_PAIRING = 50


class Habits(NamedTuple):
    """What a bot adds to the score of a move that does each of these."""

    forward: float
    threat: float
    escape: float
    capture: float


class Bot(NamedTuple):
    name: str
    good: Habits
    bad: Habits
    bad_in_front: float  # above 0 it likes its bad pieces in the front row; below 0, in the home row
    minds_exits: bool = True

    def arrange(self, player: int, rng: random.Random) -> list[int]:
        """Choose the four bad pieces."""
        pull = FRONT_ROW_PULL * self.bad_in_front
        liking = {piece: rng.random() + pull * (piece % 8 >= 4) for piece in PIECES[player]}
        return sorted(liking, key=liking.__getitem__)[-EACH_KIND:]

    def move(self, view: View, rng: random.Random) -> Move:
        scores = self.scores(view, rng)
        return max(scores, key=scores.__getitem__)

    def scores(self, view: View, rng: random.Random) -> dict[Move, float]:
        """How much it likes each move. If it can leave the board, it considers nothing else."""
        if leaving := view.leaving_moves():
            return {leaving[0]: 0}
        me, (squares, occupants) = view.me, view.board
        contact, onward = view.board.contact_squares(me), _ONWARD[me]
        my_exits, their_exits = (EXITS[me], EXITS[1 - me]) if self.minds_exits else ((), ())
        scores = {}
        for move in view.legal_moves():
            piece, direction = move
            square, is_bad = squares[piece], view.is_bad[piece]
            target = NEIGHBOURS[square][direction]
            habits = self.bad if is_bad else self.good
            score = NOISE * rng.random()
            if direction == onward[square]:
                score += habits.forward
            if target in occupants:
                score += habits.capture
                if target in their_exits:
                    score += DEFEND_CORNER_BONUS
            elif target in contact:
                score += habits.threat
            elif square in contact:
                score += habits.escape
            if not is_bad and target in my_exits and target not in contact:
                score += REACH_EXIT_BONUS
            scores[move] = score
        return scores


def _onward(player: int, square: Square) -> str:
    """Forward for a bot: up the board, and along the far row towards the nearer corner."""
    if FORWARD[player] in NEIGHBOURS[square]:
        return FORWARD[player]
    return "W" if square[1] < SIZE / 2 else "E"


_ONWARD = [{square: _onward(player, square) for square in NEIGHBOURS} for player in (0, 1)]

RANDOM = Bot("random", Habits(0, 0, 0, 0), Habits(0, 0, 0, 0), 0, minds_exits=False)
HUNTER = Bot("hunter", Habits(1, 1, 0, 3), Habits(1, 1, 0, 3), 0)
BOTS = (
    RANDOM,
    Bot("runner", Habits(2, -1, 2, 0), Habits(0, 0, 0, 1), -1),
    Bot("shield", Habits(0, -2, 3, 0), Habits(2, 2, -1, 2), 1),
    Bot("bluffer", Habits(1, 2, -1, 1), Habits(0, -1, 2, 0), -1),
    HUNTER,
    Bot("cautious", Habits(0, -2, 3, -1), Habits(1, 0, 0, 1), 1),
    Bot("baiter", Habits(0, -1, 1, 0), Habits(3, 3, -2, -1), 1),
    Bot("mixed", Habits(1, 0, 1, 1), Habits(1, 1, 0, 1), 0),
)


def new_game(first: Bot, second: Bot, rng: random.Random) -> Game:
    return Game((first.name, second.name), frozenset(first.arrange(0, rng) + second.arrange(1, rng)))


def play(first: Bot, second: Bot, rng: random.Random, plies: int = MOST_PLIES) -> Game:
    game = new_game(first, second, rng)
    while not game.over and len(game.moves) < plies:
        game = game.after((first, second)[game.mover].move(game.view(game.mover), rng))
    return game


def corpus(
    rng: random.Random, bots: Sequence[Bot] = BOTS, games_per_pairing: int = GAMES_PER_PAIRING
) -> list[Game]:
    """Every pair of bots plays, taking turns to move first."""
    return [
        play(one, other, rng) if number % 2 == 0 else play(other, one, rng)
        for one, other in combinations(bots, 2)
        for number in range(games_per_pairing)
    ]
