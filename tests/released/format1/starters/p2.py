"""Problem 2: a reflex Pac-Man against one random ghost.

Pac-Man rates each of his legal moves with an evaluation function of your design and plays
the best. The ghost moves at random, as in problem 1. `seed: -1` means "do not seed".
Return (transcript, winner), where winner is 'Pacman' or 'Ghost'. You may stop a game after
5,000 rounds, with the winner 'Draw'. Your wins are counted by replaying your transcripts.

Try it:  python p2.py 1 10 0      (case 1, 10 games, 1 to print them)

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from typing import Any

import grader
import parse


def better_play_single_ghosts(problem: Any) -> tuple[str, str]:
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_trials(2, better_play_single_ghosts, parse.read_layout_problem)
