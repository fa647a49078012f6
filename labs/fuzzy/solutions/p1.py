"""Problem 1: fuzzy sets.

A distance of 8 is partly low and partly medium. Say how much, and then which of the
learner's 27 states Pac-Man is in, and how much in each. The handout gives the details.

Try it:  python p1.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

# BEGIN SOLUTION
from itertools import product

# END SOLUTION
import grader

Peaks = tuple[float, float, float]


def memberships(x: float | None, peaks: Peaks) -> tuple[float, float, float]:
    """How far x is low, medium and high. The three add up to 1. None is wholly high."""
    # BEGIN SOLUTION
    a, b, c = peaks
    if x is None or x >= c:
        return 0, 0, 1
    if x <= a:
        return 1, 0, 0
    if x <= b:
        return (b - x) / (b - a), (x - a) / (b - a), 0
    return 0, (c - x) / (c - b), (x - b) / (c - b)
    # END SOLUTION


def active_states(distances: tuple[float | None, ...], peaks: Peaks) -> dict[int, float]:
    """{state number: mu} for the active states. `distances` is (ghost, pill, power pill)."""
    # BEGIN SOLUTION
    classes = [positive_classes(distance, peaks) for distance in distances]
    means = {
        1 + 9 * ghost + 3 * pill + power: (in_ghost + in_pill + in_power) / 3
        for (ghost, in_ghost), (pill, in_pill), (power, in_power) in product(*classes)
    }
    total = sum(means.values())
    return {state: mean / total for state, mean in means.items()}
    # END SOLUTION


# BEGIN SOLUTION
def positive_classes(x: float | None, peaks: Peaks) -> list[tuple[int, float]]:
    """(class, membership) for the one or two classes that x is in. Low is class 0."""
    return [(number, degree) for number, degree in enumerate(memberships(x, peaks)) if degree > 0]


# END SOLUTION
if __name__ == "__main__":
    grader.run_lab(__file__)
