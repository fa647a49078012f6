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

import grader
import parse

# BEGIN SOLUTION
from p5 import best_move, evaluate, hurry


def expectimax(state: parse.State, turns_left: int) -> float:
    """The value that Pac-Man can expect when he maximises and every ghost moves at random.

    It is minimax with an average for the minimum. Every move counts towards an average, so none is pruned.
    """
    if state.winner or turns_left == 0:
        return evaluate(state) + hurry(state, turns_left)
    values = [expectimax(state.after(move), turns_left - 1) for move in state.moves()]
    return max(values) if state.mover == parse.PACMAN else sum(values) / len(values)


# END SOLUTION


def expecti_max_multiple_ghosts(problem: parse.Problem, k: int) -> tuple[str, str]:
    # BEGIN SOLUTION
    def player(state: parse.State) -> str:
        return best_move(state, k, expectimax)

    return parse.play(problem, pacman=player, ghosts=parse.random_move)
    # END SOLUTION


if __name__ == "__main__":
    grader.run_search_trials(6, expecti_max_multiple_ghosts, parse.read_layout_problem)
