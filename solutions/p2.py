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
ENOUGH_ROOM = 3  # steps; asking for more wins no more games


def evaluate(state: parse.State) -> tuple[float, float, float]:
    """Rate the state just after Pac-Man's move. Tuples compare from the left, so safety comes first."""
    if state.winner:
        return (1, 0, 0) if state.winner == "Pacman" else (-2, 0, 0)
    return -chance_of_capture(state), room_to_run(state), progress(state)


def chance_of_capture(state: parse.State) -> float:
    """Roughly how likely the ghosts are to step on Pac-Man before his next turn."""
    escape = 1.0
    for ghost in state.ghosts:
        options = state.maze.exits[ghost].values()
        if state.pacman in options:
            escape *= 1 - 1 / len(options)
    return 1 - escape


def room_to_run(state: parse.State) -> int:
    """How many steps he has that no ghost is near enough to threaten. It keeps him out of traps."""
    his, theirs = {state.pacman}, guarded_cells(state)
    for steps in range(ENOUGH_ROOM):
        theirs |= state.maze.around(theirs)
        his = state.maze.around(his) - theirs
        if not his:
            return steps
    return ENOUGH_ROOM


def progress(state: parse.State) -> float:
    """Rate his progress: less food is better, and so is a shorter way to food that no ghost guards."""
    targets = state.food - guarded_cells(state) or state.food
    return -food_to_fetch(len(state.food), state.maze.steps_to_nearest(state.pacman, targets))


def food_to_fetch(food_left: int, steps_to_next: int) -> float:
    """The food left, less a part of one for being near the next. So eating always beats hovering."""
    return food_left - 1 / (steps_to_next + 1)


def guarded_cells(state: parse.State) -> set[parse.Cell]:
    """The cells that a ghost stands on or can step to."""
    ghosts = set(state.ghosts)
    return ghosts | state.maze.around(ghosts)


def reflex_move(state: parse.State) -> str:
    """Pick the best-rated move. Ties are broken at random, so that he does not pace between two cells."""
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
