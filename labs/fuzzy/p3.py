"""Problem 3: the paper's fuzzy Q-learning.

Pac-Man is in several states at once, so her value for an action is a blend of table
entries, and each step teaches all of them. The handout gives the two formulas.

Try it:  python p3.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

import grader

GAMMA = 0.9

Active = dict[int, float]  # {state number: mu}, for the states that she is partly in
Table = dict[tuple[int, str], float]  # {(state number, action): number}, with every pair present


def q_value(q: Table, active: Active, a: str) -> float:
    """Q(s, a), where s is the fuzzy state `active`."""
    raise NotImplementedError


def update(
    q: Table, counts: Table, active: Active, a: str, r: float, next_active: Active, next_actions: list[str]
) -> None:
    """Learn from one step, changing `q` and `counts` in place. After a death `next_actions` is empty."""
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
