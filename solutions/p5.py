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

# BEGIN SOLUTION
import math
import random
from collections.abc import Callable

# END SOLUTION
import grader
import parse

# BEGIN SOLUTION
from p2 import food_to_fetch

WIN, LOSS = 1, 0  # a value is a chance of winning, so that an average of values means something
HURRY = 1e-6  # too small to outweigh a real difference in chances
PERIL = 15  # how much a crowd of ghosts adds to the risk of fetching each food
CLOSE = 4  # steps; Pac-Man is hemmed in when two ghosts are this near
HEMMED_IN = 0.98  # the share of his chances that he then keeps


def minimax(state: parse.State, turns_left: int, alpha: float = -math.inf, beta: float = math.inf) -> float:
    """The state's value when Pac-Man maximises and every ghost minimises, with alpha-beta pruning.

    Elsewhere in the tree Pac-Man is already sure of alpha, and the ghosts can hold him to beta.
    """
    if state.winner or turns_left == 0:
        return evaluate(state) + hurry(state, turns_left)
    for move in state.moves():
        value = minimax(state.after(move), turns_left - 1, alpha, beta)
        if state.mover == parse.PACMAN:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break  # the other side will not let the game come here
    return alpha if state.mover == parse.PACMAN else beta


def evaluate(state: parse.State) -> float:
    """Guess Pac-Man's chance of winning. Each food is a risk, and the more so on a crowded board."""
    if state.winner:
        return WIN if state.winner == "Pacman" else LOSS
    to_fetch = food_to_fetch(len(state.food), state.maze.steps_to_nearest(state.pacman, state.food))
    chance = math.exp(-PERIL * state.maze.crowding**2 * to_fetch)
    steps = state.maze.distances_from(state.pacman)
    close_ghosts = [ghost for ghost in state.ghosts if ghost in steps and steps[ghost] <= CLOSE]
    return chance * HEMMED_IN if len(close_ghosts) >= 2 else chance


def hurry(state: parse.State, turns_left: int) -> float:
    """A bonus to the winner for each round to spare, so that the winner hurries and the loser holds out."""
    bonus = HURRY * (turns_left // len(state.cells))
    return bonus if state.winner == "Pacman" else -bonus


def best_move(state: parse.State, k: int, search: Callable[[parse.State, int], float]) -> str:
    """Pick the move of Pac-Man or a ghost by searching k rounds ahead. Ties are broken at random."""
    turns = k * len(state.cells) - state.mover  # the present round is the first of the k
    values = {move: search(state.after(move), turns - 1) for move in state.moves()}
    best = max(values.values()) if state.mover == parse.PACMAN else min(values.values())
    return random.choice([move for move, value in values.items() if value == best])


# END SOLUTION


def min_max_multiple_ghosts(problem: parse.Problem, k: int) -> tuple[str, str]:
    # BEGIN SOLUTION
    def player(state: parse.State) -> str:
        return best_move(state, k, minimax)

    return parse.play(problem, pacman=player, ghosts=player, stop_on_repeat=True)
    # END SOLUTION


if __name__ == "__main__":
    grader.run_search_trials(5, min_max_multiple_ghosts, parse.read_layout_problem)
