"""Problem 6, made fast: the model answer's expectimax, with the same values. Read p5.py first."""

import math
from functools import cache

import grader
import parse
from p5 import HURRY, LOSS, MEMORY, WIN, Ghosts, Pacman, best_first, best_move, forget, safety_after_replies

# Compare these two with max_value and min_value in p5.py. The ghosts' minimum has become an average.
# Every reply counts towards an average, so alpha and beta are gone.


@cache
def max_value(pacman: Pacman, ghosts: Ghosts, rounds_left: int) -> float:
    """The value of his best move."""
    if pacman.cell in ghosts.cells:
        return LOSS - HURRY * rounds_left
    best = -math.inf
    for hope, step in best_first(pacman, rounds_left - 1):
        if hope <= best:
            break  # even with no ghosts, neither this move nor a later one would do better
        best = max(best, expected_value(step, ghosts, rounds_left - 1))
    return best


def expected_value(pacman: Pacman, ghosts: Ghosts, rounds_left: int) -> float:
    """What Pac-Man can expect of the ghosts' random reply.

    The replies are not equally likely: where one ghost goes decides how many moves the next one has.
    """
    if pacman.cell in ghosts.cells:
        return LOSS - HURRY * rounds_left
    if not pacman.food:
        return WIN + HURRY * rounds_left
    if rounds_left == 0:  # the last reply cannot change his prospects, only his safety
        safeties = safety_after_replies(pacman.cell, ghosts)
        return pacman.prospects * sum([chance * safety for safety, chance in safeties.items()])
    return sum([chance * max_value(pacman, reply, rounds_left) for reply, chance in ghosts.replies.items()])


MEMORY.append(max_value)


def expecti_max_multiple_ghosts(problem: parse.Problem, k: int) -> tuple[str, str]:
    def player(state: parse.State) -> str:
        return best_move(state, k, expected_value)

    forget()
    return parse.play(problem, pacman=player, ghosts=parse.random_move)


if __name__ == "__main__":
    grader.run_search_trials(6, expecti_max_multiple_ghosts, parse.read_layout_problem)
