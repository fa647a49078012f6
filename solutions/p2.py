"""Problem 2: a reflex Pac-Man against one random ghost.

Pac-Man rates each of his legal moves with an evaluation function of your design and plays
the best. The ghost moves at random, as in problem 1. `seed: -1` means "do not seed".
Return (transcript, winner), where winner is 'Pacman' or 'Ghost'. You may stop a game after
5,000 rounds, with the winner 'Draw'. Your wins are counted by replaying your transcripts.

Try it:  python p2.py 1 10 0      (case 1, 10 games, 1 to print them)

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

# BEGIN SOLUTION
import random

# END SOLUTION
import grader
import parse

# BEGIN SOLUTION
DETOUR = 3  # food beside a ghost counts as this many steps further away


def evaluate(state: parse.State) -> tuple[float, float]:
    """Rate the state just after Pac-Man's move: safety first, then progress."""
    if state.winner:
        return (1, 0) if state.winner == "Pacman" else (-2, 0)
    return -chance_of_capture(state), state.score - steps_to_food(state)


def chance_of_capture(state: parse.State) -> float:
    """Roughly how likely the ghosts are to step on Pac-Man before his next turn."""
    escape = 1.0
    for ghost in state.ghosts:
        options = state.maze.exits[ghost].values()
        if state.pacman in options:
            escape *= 1 - 1 / len(options)
    return 1 - escape


def steps_to_food(state: parse.State) -> float:
    """The way to the best food, capped so that eating always beats hovering beside food."""
    guarded = {cell for ghost in state.ghosts for cell in (ghost, *state.maze.exits[ghost].values())}
    distances = state.maze.distances_from(state.pacman)
    ways = [distances[food] + DETOUR * (food in guarded) for food in state.food if food in distances]
    steps = min(ways, default=0)
    return parse.EAT_FOOD_SCORE * steps / (steps + 1)


def reflex_move(state: parse.State) -> str:
    """Ties are broken at random, which keeps Pac-Man from pacing between two cells."""
    ratings = {move: evaluate(state.after(move)) for move in state.moves()}
    best = max(ratings.values())
    return random.choice([move for move, rating in ratings.items() if rating == best])


# END SOLUTION


def better_play_single_ghosts(problem: parse.Problem) -> tuple[str, str]:
    # BEGIN SOLUTION
    return parse.play(problem, pacman=reflex_move, ghosts=parse.random_move)
    # END SOLUTION


if __name__ == "__main__":
    grader.run_trials(2, better_play_single_ghosts, parse.read_layout_problem)
