"""Problem 1: the two simple players, and a game between them.

The rules are in labs/snake/game.py. Read that first.

random_move    One rng.choice(game.choices(state, me)), even when there is only one choice.
scripted_move  Forward if that is safe, without using rng. Otherwise a random move, as above.
play           Snake A is random and snake B is scripted. They share one Random(problem.seed),
               and each turn A chooses first. Return one line for each turn, with each move and
               the (row, column) that it enters, and then "A wins", "B wins" or "Draw":

                   1: A E (3, 5), B N (9, 0)
                   2: A S (4, 5), B N (8, 0)
                   ...
                   B wins

Try it:  python p1.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from random import Random

import grader
from labs.snake import game

# BEGIN SOLUTION
ENDINGS = {game.WINS[0]: "A wins", game.WINS[1]: "B wins", game.DRAW: "Draw"}
# END SOLUTION


def random_move(state: game.State, me: int, rng: Random) -> str:
    # BEGIN SOLUTION
    return rng.choice(game.choices(state, me))
    # END SOLUTION


def scripted_move(state: game.State, me: int, rng: Random) -> str:
    # BEGIN SOLUTION
    forward = state.headings[me]
    return forward if forward in game.safe_moves(state, me) else random_move(state, me, rng)
    # END SOLUTION


def play(problem: game.Problem) -> str:
    # BEGIN SOLUTION
    state, rng = problem.start, Random(problem.seed)
    lines: list[str] = []
    while not state.result:
        a = random_move(state, 0, rng)
        b = scripted_move(state, 1, rng)
        state = game.step(state, (a, b))
        lines.append(f"{len(lines) + 1}: A {a} {state.heads[0]}, B {b} {state.heads[1]}")
    return "\n".join([*lines, ENDINGS[state.result]])
    # END SOLUTION


if __name__ == "__main__":
    grader.run_lab(__file__)
