"""Problem 2: beat an opponent who moves at random."""

from random import Random

import grader
import p1
from labs.nim.game import Heaps, Move, after, moves


def choose_move(heaps: Heaps, rng: Random) -> Move:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
