"""Problem 5: a minimax Pac-Man against one to four minimax ghosts.

Everyone chooses by searching k rounds ahead; a round is one move by Pac-Man and one by each
ghost. Pac-Man maximises and every ghost minimises. An evaluation function of your design
values the states at that depth. A win must be worth more, and a loss less, than any other
state: use finite numbers. A ghost may count its k rounds from its own turn or from the
start of the round. Return (transcript, winner). Perfect players often go round in circles,
so stop when a position repeats, or after 5,000 rounds, with the winner 'Draw'.
You are marked on the moves that your search chooses, not on how often Pac-Man wins.

Try it:  python p5.py 1 4 10 0      (case 1, k = 4, 10 games, 1 to print them)

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from typing import Any

import grader
import parse


def min_max_multiple_ghosts(problem: Any, k: int) -> tuple[str, str]:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_search_trials(5, min_max_multiple_ghosts, parse.read_layout_problem)
