"""Problem 1: can the player who is to move force a win?"""

import grader
from labs.nim.game import Heaps


def is_winning(heaps: Heaps) -> bool:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
