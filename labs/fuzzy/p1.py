"""Problem 1: fuzzy sets.

A distance of 8 is partly low and partly medium. Say how much, and then which of the
learner's 27 states Pac-Man is in, and how much in each. The handout gives the details.

Try it:  python p1.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

import grader

Peaks = tuple[float, float, float]


def memberships(x: float | None, peaks: Peaks) -> tuple[float, float, float]:
    """How far x is low, medium and high. The three add up to 1. None is wholly high."""
    raise NotImplementedError


def active_states(distances: tuple[float | None, ...], peaks: Peaks) -> dict[int, float]:
    """{state number: mu} for the active states. `distances` is (ghost, pill, power pill)."""
    raise NotImplementedError


if __name__ == "__main__":
    grader.run_lab(__file__)
