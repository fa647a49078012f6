"""Problem 6: an expectimax Pac-Man against one to four random ghosts.

Pac-Man searches k rounds ahead, as in problem 5, but values a ghost's turn by the average
over its legal moves. The ghosts themselves move at random, as in problem 3. A win must be
worth more, and a loss less, than any other state: use finite numbers, since an average of
infinities says nothing. Return (transcript, winner). You may stop a game after 5,000
rounds, with the winner 'Draw'. You are marked on your search's moves and on your wins.

Try it:  python p6.py 1 4 10 0      (case 1, k = 4, 10 games, 1 to print them)

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from typing import Any

import grader
import parse


def expecti_max_multiple_ghosts(problem: Any, k: int) -> tuple[str, str]:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_search_trials(6, expecti_max_multiple_ghosts, parse.read_layout_problem)
