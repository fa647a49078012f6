"""Problem 1: can the player who is to move force a win?"""

import grader
from labs.nim.game import Heaps


def is_winning(heaps: Heaps) -> bool:
    # BEGIN SOLUTION
    total = 0
    for size in heaps:
        total ^= size
    return total != 0
    # END SOLUTION


if __name__ == "__main__":
    grader.run_lab(__file__)
