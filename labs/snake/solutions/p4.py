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

# BEGIN SOLUTION
import math

# END SOLUTION
from random import Random

import grader
from labs.snake import game
from labs.snake.model import SnakeModel

# BEGIN SOLUTION
from p2 import search

ITERATIONS = 100
EXPLORATION = 1.0
MY_DRAW, THEIR_DRAW = 0.2, 0.5  # I play to win, but must expect an opponent who will settle for a draw

BOARD = frozenset(game.CELLS)
NEIGHBOURS = {cell: frozenset(game.NEXT[cell].values()) for cell in game.CELLS}


def spread(frontier: frozenset[game.Cell], free: frozenset[game.Cell]) -> frozenset[game.Cell]:
    """The free cells one step beyond the frontier."""
    return free & frozenset().union(*map(NEIGHBOURS.__getitem__, frontier))


def lead(state: game.State, me: int) -> int:
    """How many more cells I can reach first than the opponent can. A cell reached together cancels out."""
    free = BOARD - state.taken
    mine, theirs = frozenset([state.heads[me]]), frozenset([state.heads[1 - me]])
    cells_ahead = 0
    while mine or theirs:
        mine, theirs = spread(mine, free), spread(theirs, free)
        cells_ahead += len(mine) - len(theirs)
        free = free - mine - theirs
    return cells_ahead


def worth(state: game.State, me: int) -> game.Values:
    """What the position is worth to me, and to the opponent."""
    if state.result == game.DRAW:
        return MY_DRAW, THEIR_DRAW
    if state.result:
        return state.result[me], state.result[1 - me]
    edge = 0.45 * math.tanh(lead(state, me) / 10)  # below 0.5, so that no lead is as good as a win
    return 0.5 + edge, 0.5 - edge


class Territory:
    """The given model, but a position is judged by who has more room: random playouts say little."""

    def __init__(self, model: SnakeModel, me: int) -> None:
        self.sample, self.players = model.sample, model.players
        self.actions, self.step = model.actions, model.step
        self.me = me

    def playout(self, state: game.State, depth: int, rng: Random) -> game.Values:
        mine, theirs = worth(state, self.me)
        return (mine, theirs) if self.me == 0 else (theirs, mine)


# END SOLUTION


def choose_move(state: game.State, me: int, model: SnakeModel, rng: Random) -> str:
    # BEGIN SOLUTION
    moves = game.choices(state, me)
    if len(moves) == 1:
        return moves[0]
    table = search(Territory(model, me), ITERATIONS, rng, EXPLORATION, max_depth=len(BOARD))[me]
    return max(moves, key=lambda move: table[move])  # the most visited; then the larger total
    # END SOLUTION


if __name__ == "__main__":
    grader.run_lab(__file__)
