"""Problem 2: beat an opponent who moves at random."""

from random import Random

import grader
import p1
from labs.nim.game import Heaps, Move, after, moves


def choose_move(heaps: Heaps, rng: Random) -> Move:
    # BEGIN SOLUTION
    winning = [move for move in moves(heaps) if not p1.is_winning(after(heaps, move))]
    return rng.choice(winning or moves(heaps))
    # END SOLUTION


if __name__ == "__main__":
    grader.run_lab(__file__)
