"""Read a layout file.

Line 1 is `seed: N`. The rest is the board: % is a wall, P is Pac-Man, W X Y Z are ghosts,
a dot is food and a space is empty. Return any data structure you like: it is the `problem`
that your functions in p1.py to p6.py receive. Code that they share can live here too.

Try it:  python parse.py 1 1      (problem 1, case 1)

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from typing import Any

import grader

PACMAN_MOVING_SCORE = -1
EAT_FOOD_SCORE = 10
PACMAN_WIN_SCORE = 500
PACMAN_EATEN_SCORE = -500


def read_layout_problem(file_path: str) -> Any:
    raise NotImplementedError


if __name__ == "__main__":
    grader.show_problem(read_layout_problem)
