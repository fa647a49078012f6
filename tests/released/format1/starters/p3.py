"""Problem 3: a random Pac-Man against one to four random ghosts.

As problem 1, but the ghosts W, X, Y and Z move in that order and cannot enter each other's
cells. A ghost with no legal move stays put: that is a turn, and it uses no random number.
Return the transcript. It must equal test_cases/p3/K.sol, character for character.

Check it:  python p3.py -7      (cases 1 to 7; `python p3.py 2` runs case 2 alone)

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from typing import Any

import grader
import parse


def random_play_multiple_ghosts(problem: Any) -> str:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_cases(3, random_play_multiple_ghosts, parse.read_layout_problem)
