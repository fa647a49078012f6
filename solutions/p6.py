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

# BEGIN SOLUTION
import math
from functools import cache

# END SOLUTION
import grader
import parse

# BEGIN SOLUTION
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

# END SOLUTION


def expecti_max_multiple_ghosts(problem: parse.Problem, k: int) -> tuple[str, str]:
    # BEGIN SOLUTION
    def player(state: parse.State) -> str:
        return best_move(state, k, expected_value)

    forget()
    return parse.play(problem, pacman=player, ghosts=parse.random_move)
    # END SOLUTION


if __name__ == "__main__":
    grader.run_search_trials(6, expecti_max_multiple_ghosts, parse.read_layout_problem)
