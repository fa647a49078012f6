"""Problem 4: a reflex Pac-Man against one to four random ghosts.

As problem 2, with the ghosts of problem 3. Return (transcript, winner), where winner is
'Pacman' or 'Ghost'. You may stop a game after 5,000 rounds, with the winner 'Draw'.

Try it:  python p4.py 1 10 0      (case 1, 10 games, 1 to print them)

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from typing import Any

import grader
import parse


def better_play_multiple_ghosts(problem: Any) -> tuple[str, str]:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_trials(4, better_play_multiple_ghosts, parse.read_layout_problem)
