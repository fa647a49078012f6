"""Problem 1: a random Pac-Man against one random ghost.

Call random.seed(seed, version=1) once. Then Pac-Man and the ghost take turns, each picking
with random.choice from their legal moves, sorted alphabetically. Return the transcript of
the game as one string. It must equal test_cases/p1/K.sol, character for character.

Check it:  python p1.py -6      (cases 1 to 6; `python p1.py 2` runs case 2 alone)

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from typing import Any

import grader
import parse


def random_play_single_ghost(problem: Any) -> str:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_cases(1, random_play_single_ghost, parse.read_layout_problem)
