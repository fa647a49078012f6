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

# END SOLUTION
import grader
import parse

# BEGIN SOLUTION
DECIDED = 10_000  # outweighs any difference in score that a search can see


def evaluate(state: parse.State) -> float:
    """How good a state is for Pac-Man."""
    if state.winner == "Pacman":
        return state.score + DECIDED  # the score falls with each move, so sooner is better
    if state.winner == "Ghost":
        return -DECIDED
    distances = state.maze.distances_from(state.pacman)
    steps = next((steps for cell, steps in distances.items() if cell in state.food), 0)
    # Less than one food's worth however far it is, so that eating beats hovering beside food.
    return state.score - parse.EAT_FOOD_SCORE * steps / (steps + 1)


def minimax(state: parse.State, turns_left: int, alpha: float, beta: float) -> float:
    """The state's value, if that lies between alpha and beta; otherwise the bound that it passes.

    Elsewhere in the tree Pac-Man can already get alpha, and the ghosts can hold him to beta.
    """
    if state.winner == "Ghost":
        return evaluate(state) - turns_left  # the ghosts hurry, and Pac-Man holds out
    if state.winner or turns_left == 0:
        return evaluate(state)
    for move in state.moves():
        value = minimax(state.after(move), turns_left - 1, alpha, beta)
        if state.mover == parse.PACMAN:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break  # the other side will never let the game come here
    return alpha if state.mover == parse.PACMAN else beta


def minimax_move(state: parse.State, k: int) -> str:
    """Each move gets a full window, so that its value is exact and a tie is a real tie."""
    turns = k * len(state.cells)
    values = {move: minimax(state.after(move), turns - 1, -math.inf, math.inf) for move in state.moves()}
    best = max(values.values()) if state.mover == parse.PACMAN else min(values.values())
    return random.choice([move for move, value in values.items() if value == best])


# END SOLUTION


def min_max_multiple_ghosts(problem: parse.Problem, k: int) -> tuple[str, str]:
    # BEGIN SOLUTION
    def player(state: parse.State) -> str:
        return minimax_move(state, k)

    return parse.play(problem, pacman=player, ghosts=player, stop_on_repeat=True)
    # END SOLUTION


if __name__ == "__main__":
    grader.run_search_trials(5, min_max_multiple_ghosts, parse.read_layout_problem)
