"""Problem 2: the fuzzy ghosts.

Each tick a ghost takes the behaviour of its strongest rule, and that behaviour gives its
move. The handout lists the ten rules, and says when each behaviour draws from `rng`.

Try it:  python p2.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

from random import Random

import grader
import p1
from labs.arcade import State
from labs.fuzzy import senses

PAC_PEAKS = (10, 20, 30)  # near, med, far
MATE_PEAKS = (2, 6, 12)  # near, med, far
SKILL_PEAKS = (0, 20, 60)  # bad, med, good
PILL_PEAKS = (0, 2, 6)  # near, med, far
QUEUE_BREAK_CHANCE = 0.25


def ghost_behaviour(inputs: senses.Inputs) -> str:
    """One of "hunt", "shy", "defend" and "random"."""
    # BEGIN SOLUTION
    if inputs.edible:
        return "shy"
    pac_near, pac_med, pac_far = p1.memberships(inputs.pac, PAC_PEAKS)
    mate_near, mate_med, mate_far = p1.memberships(inputs.mate, MATE_PEAKS)
    skill_bad, skill_med, skill_good = p1.memberships(inputs.skill, SKILL_PEAKS)
    _, pill_med, pill_far = p1.memberships(inputs.pill, PILL_PEAKS)
    rules = [
        (min(pac_near, skill_good), "hunt"),
        (min(pac_near, skill_med, pill_med), "hunt"),
        (min(pac_near, skill_med, pill_far), "hunt"),
        (min(pac_med, skill_good, pill_far), "hunt"),
        (min(pac_med, skill_med, pill_far), "hunt"),
        (min(pac_far, skill_good, pill_far), "hunt"),
        (min(1 - pac_near, mate_near), "shy"),
        (min(1 - pac_near, mate_far, 1 - pill_far), "defend"),
        (min(1 - pac_near, mate_med, 1 - pill_far), "random"),
        (skill_bad, "random"),
    ]
    strongest, chosen = 0.0, "random"
    for strength, behaviour in rules:
        # The margin keeps ties: 1 - 0.7 and 0.3 are equal, but not as floats.
        if strength > strongest + 1e-12:
            strongest, chosen = strength, behaviour
    return chosen
    # END SOLUTION


def ghost_move(state: State, i: int, rng: Random) -> str:
    """The move of ghost i. Its inputs are `senses.ghost_inputs(state, i)`."""
    # BEGIN SOLUTION
    behaviour = ghost_behaviour(senses.ghost_inputs(state, i))
    return BEHAVIOURS[behaviour](state, i, rng)
    # END SOLUTION


# BEGIN SOLUTION
def hunt(state: State, i: int, rng: Random) -> str:
    cell = state.ghosts[i].cell
    steps = state.maze.distance[cell]
    queueing = any(steps[earlier.cell] <= 1 and not earlier.lair for earlier in state.ghosts[:i])
    if queueing and rng.random() < QUEUE_BREAK_CHANCE:
        return wander(state, i, rng)
    return state.maze.towards(cell, state.pacman, state.ghost_moves(i))


def shy(state: State, i: int, rng: Random) -> str:
    ghost, distance = state.ghosts[i], state.maze.distance
    threats = [state.pacman] if ghost.edible else senses.mates(state, i)
    feared = min(threats, key=lambda threat: distance[ghost.cell][threat])
    gaps = {move: distance[feared][end] for move, end in state.maze.neighbours[ghost.cell].items()}
    widest = max(gaps.values())
    return rng.choice([move for move, gap in gaps.items() if gap == widest])


def defend(state: State, i: int, rng: Random) -> str:
    cell = state.ghosts[i].cell
    fullest = max(senses.areas(state.maze), key=lambda area: len(area.cells & state.pills))
    if cell == fullest.centre:
        return wander(state, i, rng)
    return state.maze.towards(cell, fullest.centre, state.ghost_moves(i))


def wander(state: State, i: int, rng: Random) -> str:
    return rng.choice(state.ghost_moves(i))


BEHAVIOURS = {"hunt": hunt, "shy": shy, "defend": defend, "random": wander}

# END SOLUTION
if __name__ == "__main__":
    grader.run_lab(__file__)
