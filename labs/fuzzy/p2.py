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
    raise NotImplementedError


def ghost_move(state: State, i: int, rng: Random) -> str:
    """The move of ghost i. Its inputs are `senses.ghost_inputs(state, i)`."""
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
